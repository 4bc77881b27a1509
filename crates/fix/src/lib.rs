//! Edits that mend a program. Each is offered only once the edited text has been checked.
//!
//! The verifier's `Adviser` proposes, the modules here turn a proposal into text, and `trial` checks it.

mod assume;
mod cases;
mod help;
mod layout;
mod outline;
mod precondition;
mod steps;
mod stub;
mod trial;
mod uncovered;

use std::path::PathBuf;

use refrain_diagnostics::{Cancel, Diagnostic, Kind, Span};
use refrain_driver::Analysis;
use refrain_ir::DefId;

pub use help::add_help;
pub use refrain_ide::Edit;
pub use trial::edited;

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub kind: FixKind,
    /// In order. They may be in several files, and never overlap.
    pub edits: Vec<Edit>,
    pub new_file: Option<NewFile>,
    /// The position of the diagnostic that it answers, if there is one.
    pub solves: Option<usize>,
}

/// In order of merit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FixKind {
    Stub,
    Lemma,
    Precondition,
    Cases,
    Proof,
    Assume,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NewFile {
    pub path: PathBuf,
    pub text: String,
}

/// The fixes for a range of text, best first. `diagnostics` are all those of the finished check.
pub fn fixes(
    analysis: &Analysis,
    diagnostics: &[Diagnostic],
    at: Span,
    cancel: &Cancel,
) -> Vec<Fix> {
    let context = Context { analysis, diagnostics, cancel };
    let mut found = cancel.run(|| context.fixes(at)).unwrap_or_default();
    found.sort_by_key(|fix| fix.kind);
    found
}

/// A checked program.
#[derive(Clone, Copy)]
struct Context<'a> {
    analysis: &'a Analysis,
    diagnostics: &'a [Diagnostic],
    cancel: &'a Cancel,
}

/// An obligation that does not hold, as the report has it.
#[derive(Clone, Copy)]
struct Fault {
    /// The position of its diagnostic.
    index: usize,
    site: Span,
    definition: DefId,
}

/// Code to suggest, and the edits that add it.
struct Suggestion {
    code: String,
    edits: Vec<Edit>,
}

impl Context<'_> {
    fn fixes(self, at: Span) -> Vec<Fix> {
        if self.analysis.is_library(at.file) {
            return Vec::new();
        }
        let mut found = Vec::from_iter(self.stub(at).into_iter().chain(self.missing_cases(at)));
        let Some(definition) = self.definition_at(at) else { return found };
        let faults = self.faults(definition);
        if faults.is_empty() {
            found.extend(self.written_proof(definition));
        }
        // Away from every error, such as on the definition's name, each is meant.
        let is_marked = |fault: &&Fault| {
            let labels = self.diagnostics[fault.index].labels.iter().map(|label| label.span);
            labels.chain([fault.site]).any(|span| span.touches(at))
        };
        let mut meant: Vec<_> = faults.iter().filter(is_marked).collect();
        if meant.is_empty() {
            meant = faults.iter().collect();
        }
        if let Some(first) = meant.first()
            && let Some(Suggestion { code, edits }) = self.precondition(&faults)
        {
            let title = format!("Add the precondition `{code}`");
            found.push(Fix::new(FixKind::Precondition, title, edits, Some(first.index)));
        }
        for &fault in meant {
            let call = |Suggestion { code, edits }| {
                Fix::new(FixKind::Lemma, format!("Call `{code}`"), edits, Some(fault.index))
            };
            found.extend(self.lemma_calls(fault).map(call));
            found.extend(self.assumption(fault));
        }
        found
    }

    fn definition_at(self, span: Span) -> Option<DefId> {
        refrain_ide::definition_at(self.analysis, span)
    }

    fn faults(self, definition: DefId) -> Vec<Fault> {
        let whole = self.analysis.program[definition].span;
        let errors = self.diagnostics.iter().enumerate();
        let errors = errors.filter(|(_, it)| is_of_proof(it) && whole.contains(it.span));
        errors.map(|(index, it)| Fault { index, site: it.span, definition }).collect()
    }
}

impl Fix {
    fn new(kind: FixKind, title: String, mut edits: Vec<Edit>, solves: Option<usize>) -> Fix {
        edits.sort_by_key(|edit| edit.span);
        Fix { title, kind, edits, new_file: None, solves }
    }
}

fn is_of_proof(diagnostic: &Diagnostic) -> bool {
    diagnostic.is_error()
        && matches!(diagnostic.kind(), Kind::Refuted | Kind::Unproved | Kind::Termination)
}
