//! The wording of the verifier's diagnostics.

mod brackets;
mod cost;
mod endless;
mod forgotten;
mod limit;
mod loops;
mod raises;
mod refuted;
mod schedule;
mod source;
mod tested;
mod unproved;
mod unreached;

use refrain_diagnostics::{Sources, Span};
use refrain_ir::{DefId, Program, VarId};

pub use brackets::operand;
pub use schedule::failing_switches;
pub use source::{Level, Names, Printer};
pub use tested::{broken_contract, failing_call};
pub use unproved::may_raise;

/// The most characters of source that are quoted in one piece.
const LONGEST_QUOTE: usize = 100;

#[derive(Clone, Copy)]
pub struct Reporter<'p> {
    pub program: &'p Program,
    pub sources: &'p Sources,
    pub definition: DefId,
}

impl Reporter<'_> {
    fn name(&self, var: Option<VarId>) -> String {
        match var.map(|var| self.program[var].name.as_str()) {
            None | Some("") => "a function".to_owned(),
            Some(name) => format!("`{name}`"),
        }
    }

    /// As in "`a`, `b` and `c`".
    fn names(&self, vars: &[VarId]) -> String {
        let mut names: Vec<_> = vars.iter().map(|&var| self.name(Some(var))).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
    }

    /// What to call the part of this definition that holds `site`.
    fn subject(&self, site: Span) -> String {
        let definition = &self.program[self.program.first_original(self.definition)];
        definition.name_at(site).map_or("this code".to_owned(), |name| format!("`{name}`"))
    }

    fn quote(&self, span: Span) -> String {
        clipped(self.sources.quote(span))
    }
}

fn clipped(text: String) -> String {
    clipped_to(LONGEST_QUOTE, text)
}

fn clipped_to(length: usize, text: String) -> String {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{} …", text[..end].trim_end()),
        None => text,
    }
}
