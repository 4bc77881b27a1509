//! A recursion that is not shown to end: which call, and what was tried.

use indexmap::IndexSet;
use refrain_diagnostics::{Code, Diagnostic, Kind, Span};
use refrain_ir::Shape;

use super::Reporter;
use crate::symbolic::{Endless, Proposal, Trend};

const ENDLESS: Code = Code(Kind::Termination, 3);

impl Reporter<'_> {
    pub(super) fn endless(&self, endless: &Endless, site: Span) -> Diagnostic {
        let program = self.program;
        let name = self.name(program.bound_var(endless.caller));
        let label = match endless.is_passed_on {
            true => "this is passed on, and may be called with arguments that are no smaller",
            false => "this call is not shown to be smaller",
        };
        let mut error = Diagnostic::error(ENDLESS, site, format!("{name} is not shown to end"))
            .label(site, label);
        let others: IndexSet<_> = endless.cycle.iter().filter(|&&call| call != site).collect();
        for &call in others {
            error = error.label(call, "the cycle of calls goes on here");
        }
        if let Some(reliance) = endless.reliance {
            error = error.label(reliance.used_at, "it must be total, since it is used here");
        }
        error.note(match &self.tried(endless)[..] {
            [] => "Tried: nothing, since no argument is data, or a number that changes.".to_owned(),
            tried => format!("Tried: {}.", tried.join("; ")),
        })
    }

    fn tried(&self, endless: &Endless) -> Vec<String> {
        let program = self.program;
        let parameters = program.spine(endless.caller.value).0;
        let name = |index: usize| match program[parameters[index]].name.as_str() {
            "" => format!("argument {}", index + 1),
            name => format!("`{name}`"),
        };
        let is_data = |&index: &usize| {
            matches!(program[program[parameters[index]].shape], Shape::Named(..) | Shape::Tuple(_))
                && !endless.tried.contains(&Proposal::Written)
        };
        let structures = (0..parameters.len()).filter(is_data);
        let measures = endless.tried.iter().map(|proposal| match proposal {
            Proposal::Written => "the measures in `[@@decreases]`".to_owned(),
            Proposal::Number { parameter, fields, trend } => {
                let within = if fields.is_empty() { "" } else { "a number in " };
                let trend = match trend {
                    Trend::Falls => "falling",
                    Trend::Rises => "rising",
                    Trend::NearsZero => "nearing zero",
                    Trend::LosesBits => "losing bits",
                };
                format!("{within}{} {trend}", name(*parameter))
            }
            Proposal::Distance { .. } => "the distance between numbers that it compares".to_owned(),
            Proposal::Size { parameter, function } => {
                format!("{} of {}", self.name(Some(*function)), name(*parameter))
            }
        });
        let all = structures.map(|index| format!("the parts of {}", name(index))).chain(measures);
        all.collect::<IndexSet<_>>().into_iter().collect()
    }
}

pub(super) fn advice(endless: &Endless) -> &'static str {
    if endless.tried.contains(&Proposal::Written) {
        "give each function of the group a measure with the same types; none may grow at a call, and each cycle of calls must make it fall"
    } else if endless.is_passed_on {
        "wrap it in a `fun` that calls it, or pass it to a generic function together with a part of its argument"
    } else if endless.tried.is_empty() {
        "pass a part of an argument, or name a measure, as in `[@@decreases List.size xs]`"
    } else {
        "an `int` must not wrap, and a `Bigint.t` needs a bound: test or require that, or name a measure, as in `[@@decreases hi - lo]`"
    }
}
