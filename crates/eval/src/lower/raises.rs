//! The monitor of `[@@raises]`: a handler that judges each exception, and then lets it go on.

use refrain_diagnostics::Span;
use refrain_ir::{Binding, ExprId, Raises, RaisesCase};

use super::Lowering;
use crate::blame::Fault;
use crate::term::{Arm, MonitorOp, Name, Node, Term};

impl Lowering<'_> {
    /// The library's claims are proved once and for all, and its calls are many.
    fn monitored_claim<'b>(&self, binding: &'b Binding) -> Option<&'b Raises> {
        let is_wanted = self.is_monitored() && !self.program[self.current].library;
        binding.raises.as_deref().filter(|_| is_wanted)
    }

    /// Notes the claim of a binding whose code is about to be lowered.
    pub(super) fn expect_claim(&mut self, binding: &Binding) {
        self.expect_cost(binding);
        if let Some(raises) = self.monitored_claim(binding).filter(|it| it.stand_in.is_none()) {
            let (_, body) = self.program.spine(binding.value);
            self.claims.insert(body, raises.clone());
        }
    }

    /// The code of an expression, under the claim that was noted for it, if any.
    pub(super) fn under_noted_claim(&mut self, id: ExprId, code: Term) -> Term {
        match self.claims.remove(&id) {
            Some(raises) => self.under_claim(&raises, self.program[id].span, code),
            None => code,
        }
    }

    /// Wraps a function that is only named. It is given each argument as soon as the wrapper is.
    pub(super) fn wrapped_in_claim(&mut self, binding: &Binding, function: Term) -> Term {
        let program = self.program;
        let is_visible = !matches!(program[binding.value].kind, refrain_ir::ExprKind::Hidden(_));
        let claim = self.monitored_claim(binding).filter(|it| it.stand_in.is_some() && is_visible);
        let Some(raises) = claim else { return function };
        let rest = self.temporary();
        let mut wrapper: Option<Term> = None;
        for parameter in program.claim_parameters(binding).into_iter().rev().map(Name::Var) {
            let blame = self.temporary();
            let call = Term::from(rest).apply([blame.into(), parameter.into()]);
            let body = match wrapper {
                Some(later) => Term::bind(rest, call, later),
                None => self.under_claim(raises, program[binding.value].span, call),
            };
            let lambda = Term::lambda([blame, parameter], body);
            wrapper = Some(Term::monitor(MonitorOp::Disguise, [rest.into(), lambda]));
        }
        Term::bind(rest, function, wrapper.unwrap_or_else(|| rest.into()))
    }

    fn under_claim(&mut self, raises: &Raises, span: Span, code: Term) -> Term {
        let [exception, blame] = self.fresh();
        let forbidden = Term::monitor(MonitorOp::Fail(None), [blame.into(), exception.into()]);
        let verdict =
            self.by_cases(raises, exception, forbidden, |this, case| match case.condition {
                Some(condition) => this.require(condition, blame, exception),
                None => Term::unit(),
            });
        let fault = Fault::Escaped { claim: raises.span };
        let judged = Term::bind(blame, self.blame(fault, span), verdict);
        let is_exempt = Term::monitor(MonitorOp::IsExhaustion, [exception.into()]);
        let handler = Term::sequence([is_exempt.choose(Term::unit(), judged)], pass_on(exception));
        self.unless_deep(code, |code| code.or_catch(exception, handler))
    }

    /// Whether a claim lets an exception escape.
    pub(super) fn allows(&mut self, raises: &Raises, exception: Name) -> Term {
        self.by_cases(raises, exception, Term::constant(false), |this, case| {
            case.condition.map_or(Term::constant(true), |condition| this.truth(condition))
        })
    }

    fn by_cases(
        &mut self,
        raises: &Raises,
        exception: Name,
        otherwise: Term,
        body: impl Fn(&mut Self, &RaisesCase) -> Term,
    ) -> Term {
        let arm =
            |case: &RaisesCase| Arm { pattern: case.pattern, guard: None, body: body(self, case) };
        let arms = raises.cases.iter().map(arm).collect();
        Node::Match { subject: exception.into(), arms, otherwise }.into()
    }
}

/// Raises an exception that was caught, as if it had not been.
pub fn pass_on(exception: Name) -> Term {
    Term::monitor(MonitorOp::PassOn, [exception.into()])
}
