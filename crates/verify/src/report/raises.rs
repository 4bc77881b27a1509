//! A claim about exceptions that has no proof: what may raise which exception, and why.

use refrain_diagnostics::{Code, Diagnostic, Kind};
use refrain_ir::{ExprId, ExprKind, IarrayOp, OpaqueOp, Primitive, StringOp, VarId};

use super::Reporter;
use super::unproved::danger;
use crate::symbolic::{Allowed, Cause};

const ESCAPES: Code = Code(Kind::Unproved, 30);
const UNKNOWN_CALL: Code = Code(Kind::Unproved, 31);

impl Reporter<'_> {
    pub(super) fn unproved_claim(&self, goal: &Allowed) -> Diagnostic {
        let program = self.program;
        let Allowed { claim, exception, origin, condition, .. } = *goal;
        let exception = exception.map(|it| format!("`{}`", program[it].name));
        let what = exception.as_deref().unwrap_or("any exception");
        let (code, deed) = match origin.cause {
            Cause::Operation(id) => match program[id].kind {
                ExprKind::Primitive { op: Primitive::Raise(_), .. } if exception.is_some() => {
                    (ESCAPES, format!("raises {what}"))
                }
                ExprKind::Primitive { op: Primitive::Raise(_), .. } => {
                    (ESCAPES, "raises an exception that is not known".to_owned())
                }
                ExprKind::Apply { .. } => (ESCAPES, format!("may raise {what}")),
                _ => match danger(program, id) {
                    "may raise an exception" => (ESCAPES, format!("may raise {what}")),
                    danger => (ESCAPES, format!("{danger}, which raises {what}")),
                },
            },
            Cause::Early => (ESCAPES, format!("may raise {what} before it has all its arguments")),
            Cause::Comparison => (ESCAPES, format!("may compare functions, which raises {what}")),
            Cause::Declared(callee) | Cause::Inferred(callee) => {
                (ESCAPES, format!("calls {}, which may raise {what}", self.name(Some(callee))))
            }
            Cause::Unknown(callee) => {
                (UNKNOWN_CALL, format!("calls {}, which may raise anything", self.name(callee)))
            }
            Cause::Returned(callee) => {
                let callee = self.name(callee);
                (UNKNOWN_CALL, format!("calls the result of {callee}, which may raise anything"))
            }
        };
        let subject = self.subject(origin.site);
        let error = Diagnostic::error(code, origin.site, format!("{subject} may raise {what}"));
        let error = match origin.inside {
            Some((callee, place)) if place != origin.site => error
                .label(origin.site, format!("in this call of {}", self.name(callee)))
                .label(place, format!("this {deed}")),
            Some((callee, _)) => error.label(origin.site, format!("{} {deed}", self.name(callee))),
            None => error.label(origin.site, format!("this {deed}")),
        };
        match condition {
            Some(condition) => {
                error.label(program[condition].span, "this is not shown to hold then")
            }
            None => error.label(claim, "this does not allow it"),
        }
    }

    /// What would help, if a fact about values would not.
    pub(super) fn claim_advice(&self, goal: &Allowed) -> Option<String> {
        Some(match goal.origin.cause {
            Cause::Unknown(Some(callee)) => self.unknown_callee_advice(callee),
            Cause::Unknown(None) | Cause::Returned(_) => {
                "a function that is computed, or taken out of data such as a `Seq.t`, has no claim; catch what it raises, or give it a type that says `@ total`".to_owned()
            }
            Cause::Early => "a claim allows an exception only in a full call; write the function with all its parameters".to_owned(),
Cause::Operation(id) if self.makes_sequence(id) => "a length must lie in 0 to `Sys.max_array_length`, which another length may already be; bound it by a precondition, such as `Array.length a < Sys.max_array_length`".to_owned(),
Cause::Comparison => { "a type variable, an abstract type or an exception may hide a function; annotate the type of what is compared".to_owned()
            }
            Cause::Inferred(callee) if !self.program.is_library_var(callee) => format!(
                "the arguments are not followed into {}; give it a `[@@raises]` of its own",
                self.name(Some(callee))
            ),
            Cause::Inferred(_) => "catch the exception, or allow it in `[@@raises]`".to_owned(),
            Cause::Operation(_) | Cause::Declared(_) if goal.is_unconditional => {
                "unless this code cannot be reached, catch the exception, or allow it in `[@@raises]`".to_owned()
            }
            Cause::Operation(_) | Cause::Declared(_) => return None,
        })
    }

    fn unknown_callee_advice(&self, callee: VarId) -> String {
        let (program, name) = (self.program, self.name(Some(callee)));
        match program[callee].definition {
            None => format!(
                "nothing says what {name} raises; mark it `@ total`, catch what it raises, or leave the claim to the callers, which know their arguments"
            ),
            Some(_) if self.program.is_library_var(callee) => {
                format!("{name} calls functions that it takes out of data; catch what it raises")
            }
            Some(_) if program.is_hidden(callee) => {
                format!(
                    "only the signature of {name} is known; add `[@@raises]` or `@@ total` to its `val`"
                )
            }
            Some(_) => format!(
                "what {name} raises is inferred only in its own module, and only from code; give it a `[@@raises]`"
            ),
        }
    }

    fn makes_sequence(&self, id: ExprId) -> bool {
        matches!(self.program[id].kind, ExprKind::Primitive { op, .. }
            if matches!(op, Primitive::Opaque(OpaqueOp::ArrayMake) | Primitive::Iarray(IarrayOp::Make) | Primitive::String(StringOp::Make)))
    }
}
