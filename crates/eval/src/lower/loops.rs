//! Loops. A monitored one tests its invariants on entry and after each iteration.

use refrain_ir::{ExprId, IntOp, LoopSpec, Primitive, VarId};

use super::Lowering;
use crate::blame::Fault;
use crate::term::{Name, Node, Term};
use crate::value::Value;

impl Lowering<'_> {
    pub(super) fn while_loop(&mut self, condition: ExprId, body: ExprId, spec: &LoopSpec) -> Term {
        let (condition, body) = (self.expr(condition), self.expr(body));
        let body = self.after_a_step(body);
        let Some([on_entry, after]) = self.invariant_tests(spec) else {
            return Node::While(condition, body).into();
        };
        Term::sequence([on_entry], Node::While(condition, Term::sequence([body], after)).into())
    }

    pub(super) fn for_loop(
        &mut self,
        index: VarId,
        parts: [ExprId; 3],
        upward: bool,
        spec: &LoopSpec,
    ) -> Term {
        let ([first, last, body], index) = (parts.map(|part| self.expr(part)), Name::Var(index));
        let body = self.after_a_step(body);
        let Some([on_entry, after]) = self.invariant_tests(spec) else {
            return Node::For { index, first, last, upward, body }.into();
        };
        // The invariants name the index, which is bound anew for each test.
        let [start, end, current] = self.fresh();
        let step = Term::constant(Value::Int(if upward { 1 } else { -1 }));
        let next = Term::primitive(Primitive::Int(IntOp::Add), [current.into(), step]);
        let body = Term::sequence(
            [Term::bind(index, current.into(), body)],
            Term::bind(index, next, after),
        );
        let repeated =
            Node::For { index: current, first: start.into(), last: end.into(), upward, body };
        let whole = Term::sequence([Term::bind(index, start.into(), on_entry)], repeated.into());
        Term::bind(start, first, Term::bind(end, last, whole))
    }

    /// The test on entry, and the one after an iteration.
    fn invariant_tests(&mut self, spec: &LoopSpec) -> Option<[Term; 2]> {
        if !self.is_monitored() || spec.invariants.is_empty() {
            return None;
        }
        Some([true, false].map(|on_entry| {
            let test = |&invariant: &ExprId| {
                let [blame, nothing] = self.fresh();
                let fault = self.blame(Fault::Invariant { on_entry }, self.program[invariant].span);
                let names = vec![(blame, fault), (nothing, Term::unit())];
                Term::bind_all(names, self.require(invariant, blame, nothing))
            };
            Term::sequence(spec.invariants.iter().map(test), Term::unit())
        }))
    }
}
