//! What is said of loops: an invariant fails on entry, or is broken by a run, or is too weak.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_eval::{Sample, show};
use refrain_ir::{ExprId, ExprKind, Node, VarId};

use super::{Reporter, clipped};
use crate::symbolic::Goal;

const FALSE_ON_ENTRY: Code = Code(Kind::Refuted, 6);
const BROKEN: Code = Code(Kind::Refuted, 7);
const UNPROVED_ON_ENTRY: Code = Code(Kind::Unproved, 20);
const NOT_KEPT: Code = Code(Kind::Unproved, 21);
const ENDLESS: Code = Code(Kind::Termination, 20);

/// The code, the message and the label for a run in which an invariant is false.
pub fn broken_invariant(on_entry: bool) -> (Code, String, Option<String>) {
    let (code, message) = match on_entry {
        true => (FALSE_ON_ENTRY, "enters a loop whose invariant is false"),
        false => (BROKEN, "breaks its loop invariant in an iteration"),
    };
    (code, message.to_owned(), None)
}

impl Reporter<'_> {
    pub(super) fn unproved_invariant(&self, site: Span, on_entry: bool) -> Diagnostic {
        let (code, label) = match on_entry {
            true => (UNPROVED_ON_ENTRY, "this invariant is not shown to hold on entry"),
            false => (NOT_KEPT, "an iteration is not shown to keep this invariant"),
        };
        Diagnostic::error(code, site, format!("{} is not proved", self.subject(site)))
            .label(site, label)
    }

    pub(super) fn endless_loop(&self, site: Span, measure: Option<Span>) -> Diagnostic {
        let message = format!("{} is not shown to end", self.subject(site));
        let error = Diagnostic::error(ENDLESS, site, message).label(site, "this may stay true");
        match measure {
            Some(measure) => error.label(measure, "an iteration is not shown to lower this"),
            None => error,
        }
    }

    /// The advice for a goal that is a loop's own.
    pub(super) fn loop_advice(&self, goal: &Goal) -> Option<&'static str> {
        Some(match goal {
            Goal::Turn(None) => "say what each iteration lowers, as in `while[@decreases n - !i]`",
            Goal::Turn(Some(_)) => {
                "an `int` measure must fall even where it wraps, and a `Bigint.t` one must also stay at or above `0Z`; an invariant can supply what that needs"
            }
            Goal::Invariant { on_entry: false } => {
                "it held in every run that was tried, so it may be true but too weak; an iteration knows only the invariants, so add what else stays true"
            }
            _ => return None,
        })
    }

    /// The advice for a goal that turns on a variable which the loop at `site` assigns.
    pub(super) fn weak_invariant(&self, error: Diagnostic, site: Span, var: VarId) -> Diagnostic {
        let name = self.name(Some(var));
        let keyword = if self.sources.text(site).starts_with("for") { "for" } else { "while" };
        let keyword = Span { end: site.end.min(site.start + keyword.len() as u32), ..site };
        let error = match self.program[self.definition].span.contains(site) {
            true => error.label(keyword, format!("this loop assigns {name}")),
            false => error,
        };
        error.help(format!(
            "no run that was tried breaks this, so the loop's invariant may be too weak; say more of {name} in an `[@invariant]`"
        ))
    }

    /// `x = 1`, in the words that `conjunct` has for the variable.
    pub(super) fn valuation(&self, conjunct: ExprId, var: VarId, value: &Sample) -> String {
        let program = self.program;
        let reads_field = |node| {
            let Node::Expr(id) = node else { return false };
            matches!(program[id].kind, ExprKind::Field { record, .. }
                if matches!(&program[record].kind, ExprKind::Var(used) if used.var == var))
        };
        let (bang, value) = match value {
            Sample::Construct(cell, contents) if *cell == program.builtins.cell => {
                let is_mutable = program.descendants(Node::Expr(conjunct)).any(reads_field);
                (if is_mutable { "" } else { "!" }, &contents[0])
            }
            _ => ("", value),
        };
        format!("{bang}{} = {}", program[var].name, clipped(show(program, value)))
    }
}
