//! The order in which the threads of a counterexample ran.

use refrain_diagnostics::Diagnostic;
use refrain_eval::{Access, Switch, Turn, Violation};
use refrain_ir::ThreadOp;

use super::Reporter;

/// A longer schedule is shown by this many turns at each end.
const TURNS_AT_EACH_END: usize = 6;

const HEADING: &str = "Schedule, with switches at ";

/// The switches that a refutation needs, as text.
pub fn failing_switches(error: &Diagnostic) -> Option<&str> {
    error.notes.iter().find_map(|note| Some(note.strip_prefix(HEADING)?.split_once(':')?.0))
}

impl Reporter<'_> {
    pub(super) fn with_schedule(&self, error: Diagnostic, violation: &Violation) -> Diagnostic {
        let Violation { switches, turns, .. } = violation;
        if turns.is_empty() && switches.is_empty() {
            return error;
        }
        let (early, rest) = turns.split_at(turns.len().min(TURNS_AT_EACH_END));
        let (hidden, late) = rest.split_at(rest.len().saturating_sub(TURNS_AT_EACH_END));
        let gap = (!hidden.is_empty()).then(|| format!("… {} more turns …", hidden.len()));
        let shown = |turn| self.turn(turn);
        let lines = early.iter().map(shown).chain(gap).chain(late.iter().map(shown));
        let heading = match &switches[..] {
            [] => "Schedule:".to_owned(),
            _ => format!("{HEADING}{}:", Switch::show_all(switches)),
        };
        error.note(lines.fold(heading, |text, line| text + "\n  " + &line))
    }

    fn turn(&self, Turn { thread, accesses, last }: &Turn) -> String {
        let Access { op, site, before, after } = last;
        let deed = match op {
            ThreadOp::Load => format!("reads {before}"),
            _ if before == after => format!("leaves {before} as it is"),
            _ => format!("changes {before} to {after}"),
        };
        let line = site.map(|it| format!(" on line {}", self.sources.start(it).line));
        let deed = deed + &line.unwrap_or_default();
        match accesses {
            1 => format!("thread {thread} {deed}"),
            _ => format!("thread {thread} makes {accesses} accesses; the last {deed}"),
        }
    }
}
