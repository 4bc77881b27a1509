//! A definition that grew too large while it was being checked.

use refrain_diagnostics::{Code, Diagnostic, Kind};

use super::Reporter;

const TOO_LARGE: Code = Code(Kind::Limit, 30);

impl Reporter<'_> {
    pub fn too_large(&self, reason: &str) -> Diagnostic {
        let definition = &self.program[self.definition];
        let span = definition.names.first().map_or(definition.span, |&(_, span)| span);
        let message = format!("{} is too large to check: {reason}", self.subject(span));
        let error = Diagnostic::error(TOO_LARGE, span, message);
        Diagnostic { definition: definition.name().map(String::from), ..error }
    }
}
