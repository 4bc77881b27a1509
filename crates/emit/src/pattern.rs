//! Patterns.

use refrain_diagnostics::deep;
use refrain_syntax::ast::{Name, Path, Pattern, PatternKind};
use refrain_typing::Namespace;

use crate::code::{Code, Doc, Level, character, docs, parenthesized, spelled};
use crate::printer::Printer;

impl<'a> Printer<'a> {
    pub fn pattern(&mut self, pattern: &'a Pattern) -> Code {
        use PatternKind::*;
        deep(|| match &pattern.kind {
            Error | Wildcard => Code::word("_"),
            Variable(name) => Code::word(&spelled(&name.text)),
            Literal(literal) => self.literal(literal, pattern.span),
            CharRange(first, last) => range(*first, *last),
            Construct(path, argument) => {
                let arguments = match argument.as_deref() {
                    Some(Pattern { kind: Tuple(parts), .. }) => self.patterns(parts),
                    argument => Vec::from_iter(argument.map(|it| self.pattern(it))),
                };
                let code =
                    Code::word(&self.path(Namespace::Constructor, path)).construct(arguments);
                self.disambiguated(code, Namespace::Constructor, &path.name)
            }
            Tuple(parts) => Code::tuple(self.patterns(parts)),
            List(parts) => elements("[", self.patterns(parts), "]"),
            Array(parts) => elements("[|", self.patterns(parts), "|]"),
            Iarray(parts) => {
                let array = elements("[|", self.patterns(parts), "|]");
                self.frozen(array)
            }
            Record { fields, open } => self.record_pattern(fields, *open),
            Or(alternatives) => either(self.patterns(alternatives)),
            Alias(inner, name) => alias(self.pattern(inner), &spelled(&name.text)),
            Annotated(inner, Some(ty), modes) if !is_ghost(modes) => {
                self.pattern(inner).annotated(self.ty(ty))
            }
            Annotated(inner, ..) => self.pattern(inner),
            Open(module, inner) => {
                let module = self.path(Namespace::Module, module);
                Code::new(
                    Level::Application,
                    docs![module, ".", parenthesized(self.pattern(inner).doc)],
                )
            }
            Exception(inner) => Code::word("exception").call([self.pattern(inner)]),
        })
    }

    fn patterns(&mut self, patterns: &'a [Pattern]) -> Vec<Code> {
        patterns.iter().map(|pattern| self.pattern(pattern)).collect()
    }

    fn record_pattern(&mut self, fields: &'a [(Path, Pattern)], is_open: bool) -> Code {
        let (first, mut entries) = (&fields[0].0, Vec::new());
        for (field, pattern) in fields {
            if !self.facts.is_ghost_field(&field.name) {
                let pattern = self.pattern(pattern);
                entries.push(self.field_entry(field, first, pattern));
            }
        }
        if entries.is_empty() {
            return Code::word("_");
        }
        entries.extend(is_open.then(|| docs!["_"]));
        self.disambiguated(Code::bracketed("{", entries, "}"), Namespace::Field, &first.name)
    }
}

pub fn is_ghost(modes: &[Name]) -> bool {
    modes.iter().any(|mode| mode.text == "ghost")
}

pub fn range(first: u8, last: u8) -> Code {
    Code::new(Level::Application, docs![character(first), " .. ", character(last)])
}

pub fn elements(open: &str, parts: Vec<Code>, close: &str) -> Code {
    Code::bracketed(open, parts.into_iter().map(|part| part.at(Level::Or)), close)
}

pub fn either(alternatives: Vec<Code>) -> Code {
    let alternatives = alternatives.into_iter().map(|it| it.at(Level::Or));
    Code::new(Level::If, Doc::intersperse(alternatives, docs![Doc::line(), "| "]).group())
}

pub fn alias(inner: Code, name: &str) -> Code {
    Code::new(Level::Open, docs![inner.at(Level::Or), " as ", name])
}

/// The variables that a pattern binds, left to right.
pub fn variables(pattern: &Pattern) -> Vec<&Name> {
    use PatternKind::*;
    let (mut found, mut pending) = (Vec::new(), vec![pattern]);
    while let Some(pattern) = pending.pop() {
        match &pattern.kind {
            Error | Wildcard | Literal(_) | CharRange(..) => {}
            Variable(name) => found.push(name),
            Alias(inner, name) => {
                found.push(name);
                pending.push(inner);
            }
            Construct(_, inner) => pending.extend(inner.as_deref()),
            Tuple(parts) | List(parts) | Array(parts) | Iarray(parts) => {
                pending.extend(parts.iter().rev());
            }
            Or(alternatives) => pending.extend(alternatives.first()),
            Record { fields, .. } => pending.extend(fields.iter().rev().map(|(_, it)| it)),
            Annotated(inner, ..) | Open(_, inner) | Exception(inner) => pending.push(inner),
        }
    }
    found
}
