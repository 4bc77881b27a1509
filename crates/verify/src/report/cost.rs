//! A `[@@cost]` claim that is not proved.

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};

use super::Reporter;
use crate::symbolic::{Doubt, Excess};

pub(super) const EXCEEDED: Code = Code(Kind::Refuted, 40);
const TOO_MANY: Code = Code(Kind::Unproved, 40);
const UNKNOWN_COST: Code = Code(Kind::Unproved, 41);

impl Reporter<'_> {
    pub(super) fn unproved_cost(&self, Excess { claim, doubt }: Excess, site: Span) -> Diagnostic {
        let (code, label, help) = match doubt {
            Doubt::Negative => (TOO_MANY, "this may be negative".to_owned(), None),
            Doubt::TooMany => (TOO_MANY, "the steps up to here may be too many".to_owned(), None),
            Doubt::UnknownCall(callee) => (
                UNKNOWN_COST,
                format!("nothing says how many steps {} takes", self.name(callee)),
                Some(
                    "a function that is recursive, or behind a signature, needs a `[@@cost]` of its own",
                ),
            ),
            Doubt::UnknownWork => {
                (UNKNOWN_COST, "nothing bounds the work of this".to_owned(), None)
            }
            Doubt::UncountedLoop => (
                UNKNOWN_COST,
                "the iterations of this loop are not counted".to_owned(),
                Some("give it a `[@decreases]` that is never negative in an iteration"),
            ),
        };
        let message = format!("{} is not shown to keep to its `[@@cost]`", self.subject(site));
        let mut error = Diagnostic::error(code, site, message).label(site, label);
        if !claim.contains(site) {
            error = error.label(claim, "under this claim");
        }
        help.into_iter().fold(error, Diagnostic::help)
    }
}
