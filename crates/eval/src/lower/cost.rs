//! The monitor of `[@@cost]`, which counts the steps of real code as the checker does.

use refrain_ir::{BigintOp, Binding, CompareOp, Cost, ExprId, Primitive, Work};

use super::Lowering;
use super::raises::pass_on;
use crate::blame::Fault;
use crate::term::{MonitorOp, Name, Node, Term};
use crate::value::{Kind, Value};

fn steps() -> Term {
    Term::monitor(MonitorOp::Steps, [])
}

fn bigint(op: BigintOp, left: Term, right: Term) -> Term {
    Term::primitive(Primitive::Bigint(op), [left, right])
}

impl Lowering<'_> {
    fn counts_steps(&self) -> bool {
        self.program.has_costs && self.is_monitored()
    }

    /// A call, or the body of a loop.
    pub(super) fn after_a_step(&self, code: Term) -> Term {
        if !self.counts_steps() {
            return code;
        }
        Term::sequence([Term::monitor(MonitorOp::Charge, [Term::constant(Value::Int(1))])], code)
    }

    pub(super) fn after_its_work(
        &self,
        op: Primitive,
        args: &[ExprId],
        names: &[Name],
        code: Term,
    ) -> Term {
        let charge = |op, at: usize| Term::monitor(op, [names[at].into()]);
        match self.counts_steps().then(|| self.program.work(op, args)) {
            None | Some(Work::Free | Work::Unknown) => code,
            Some(Work::Count(at)) => Term::sequence([charge(MonitorOp::Charge, at)], code),
            Some(Work::Lengths(all)) => {
                Term::sequence(all.iter().map(|&at| charge(MonitorOp::ChargeLength, at)), code)
            }
        }
    }

    /// Ghost code, or a predicate.
    pub(super) fn uncounted(&mut self, code: Term) -> Term {
        if !self.counts_steps() {
            return code;
        }
        let [start, result] = self.fresh();
        let restore = Term::monitor(MonitorOp::SetSteps, [start.into()]);
        Term::bind_all(
            vec![(start, steps()), (result, code)],
            Term::sequence([restore], result.into()),
        )
    }

    /// Notes the claim of a binding whose code is about to be lowered.
    pub(super) fn expect_cost(&mut self, binding: &Binding) {
        let is_judged = |cost: &&Cost| cost.is_exchange || !self.trusts_library();
        let own = binding.cost.as_deref().filter(|it| it.stand_in.is_none());
        if let Some(cost) =
            own.filter(|it| self.counts_steps() && !self.skips(it.bound)).filter(is_judged)
        {
            self.costs.insert(self.program.spine(binding.value).1, cost.clone());
        }
    }

    /// The code of an expression, under the claim that was noted for it, if any.
    pub(super) fn under_noted_cost(&mut self, id: ExprId, code: Term) -> Term {
        let Some(cost) = self.costs.remove(&id) else { return code };
        let [bound, start, taken, outcome] = self.fresh();
        let names = vec![(bound, self.truth(cost.bound)), (start, steps())];
        if cost.is_exchange {
            let after = bigint(BigintOp::Add, start.into(), bound.into());
            let settled =
                Term::sequence([Term::monitor(MonitorOp::SetSteps, [after])], outcome.into());
            return Term::bind_all(names, Term::bind(outcome, code, settled));
        }
        let mut judged = |rest| {
            let both = Node::Make(Kind::Tuple, vec![taken.into(), bound.into()]).into();
            let failure = self.fail(Fault::Cost, self.program[id].span, both);
            let is_over = Primitive::Compare(CompareOp::Greater);
            let verdict =
                Term::primitive(is_over, [taken.into(), bound.into()]).choose(failure, rest);
            Term::bind(taken, bigint(BigintOp::Sub, steps(), start.into()), verdict)
        };
        let (returned, raised) = (judged(outcome.into()), judged(pass_on(outcome)));
        self.unless_deep(code, |body| {
            Term::bind_all(names, Node::Try { body, outcome, returned, raised }.into())
        })
    }
}
