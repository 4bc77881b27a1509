//! `[@@cost]`: the steps so far are a sum, with one term for each charge on its path. After each
//! charge the sum must be within the bound, so a call that raises is within it too.

mod calls;
mod loops;

use refrain_diagnostics::Span;
use refrain_ir::{Binding, Cost, ExprId, Primitive, VarId, Work};
use refrain_logic::{Arith, Term};
use refrain_modes::FixedCosts;
use rustc_hash::FxHashMap;

use super::{Env, Executor, Goal, Obligation, Val};

#[derive(Default)]
pub struct Costs<'p> {
    /// Present in the real code of a function that makes a claim.
    meter: Option<Meter>,
    /// The claim on the body of each stand-in.
    stand_ins: FxHashMap<ExprId, &'p Cost>,
    fixed: FixedCosts,
}

struct Meter {
    claim: Span,
    bound: Term,
    spent: Term,
    /// How many times the code at hand is repeated, at most, if it is in a loop.
    times: Option<Term>,
    /// The parts of the path that say that some code returns. Its steps count if it raises, too.
    returns: Vec<Term>,
    /// The body of a stand-in, which is no call of its own.
    free_call: Option<ExprId>,
    /// The calls whose functions' bodies are being run, outermost first, and how many were.
    inside: Vec<Span>,
    bodies_run: usize,
}

/// What is to be shown of a claim.
#[derive(Clone, Copy)]
pub struct Excess {
    pub claim: Span,
    pub doubt: Doubt,
}

#[derive(Clone, Copy)]
pub enum Doubt {
    Negative,
    TooMany,
    UnknownCall(Option<VarId>),
    UnknownWork,
    UncountedLoop,
}

impl Doubt {
    /// Whether it is there however few steps a run takes.
    pub fn is_lack_of_knowledge(self) -> bool {
        !matches!(self, Doubt::Negative | Doubt::TooMany)
    }
}

impl<'p> Executor<'p> {
    /// Proves the claim of a function that is not written with its parameters.
    pub(super) fn check_stand_in(&mut self, binding: &'p Binding, env: &Env<'p>) {
        if let Some(cost) = binding.cost.as_deref().filter(|_| self.is_checking())
            && let Some(stand_in) = cost.stand_in
        {
            self.costs.stand_ins.insert(self.program.spine(stand_in).1, cost);
            self.expr(stand_in, env, None);
        }
    }

    /// Runs the body of a lambda, under its own claim if it has one.
    pub(super) fn metered(&mut self, body: ExprId, env: &Env<'p>, run: impl FnOnce(&mut Self)) {
        let (program, outer) = (self.program, self.costs.meter.take());
        let own = self.innermost_function().filter(|it| program.spine(it.value).1 == body);
        let own = own.and_then(|it| it.cost.as_deref()).filter(|it| it.stand_in.is_none());
        let claim = own.or(self.costs.stand_ins.get(&body).copied());
        if let Some(cost) = claim.filter(|it| !it.is_exchange && self.on_trial.is_none()) {
            let bound = self.totally(|this| this.expr(cost.bound, env, None).term);
            let (spent, free_call) = (self.terms.big(0.into()), cost.stand_in.map(|_| body));
            let (times, returns, inside, bodies_run) = Default::default();
            let claim = cost.span;
            self.costs.meter =
                Some(Meter { claim, bound, spent, times, returns, free_call, inside, bodies_run });
            let is_natural = self.terms.le(spent, bound);
            // A claim from another file is wrong only of this code.
            let (written, code) = (self.span(cost.bound), self.span(body));
            let site = if written.file == code.file { written } else { code };
            self.demand(is_natural, Doubt::Negative, site);
        }
        run(self);
        self.costs.meter = outer;
    }

    /// Runs code that is no part of the run at hand, such as a predicate or an unfolding.
    pub(super) fn unmetered<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let meter = self.costs.meter.take();
        let result = run(self);
        self.costs.meter = meter;
        result
    }

    /// Runs code on the path where `returned` says that it does not raise.
    pub(super) fn if_it_returns<T>(
        &mut self,
        returned: Term,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.costs.meter.iter_mut().for_each(|meter| meter.returns.push(returned));
        let result = run(self);
        self.costs.meter.iter_mut().for_each(|meter| _ = meter.returns.pop());
        result
    }

    pub(super) fn charge_primitive(
        &mut self,
        id: ExprId,
        op: Primitive,
        args: &[ExprId],
        values: &[Val<'p>],
    ) {
        if self.costs.meter.is_none() {
            return;
        }
        let sizes = match self.program.work(op, args) {
            Work::Free => return,
            Work::Unknown => return self.charge_unknown(Doubt::UnknownWork, self.span(id)),
            Work::Lengths(all) => all.iter().map(|&at| self.length(values[at].term)).collect(),
            Work::Count(at) => vec![values[at].term],
        };
        for size in sizes {
            let size = self.terms.widen(size);
            let steps = self.at_least_zero(size);
            self.charge(steps, self.span(id));
        }
    }

    pub(super) fn charge_unknown(&mut self, doubt: Doubt, site: Span) {
        self.demand(Term::FALSE, doubt, site);
    }

    fn charge(&mut self, mut steps: Term, site: Span) {
        let Some(meter) = &self.costs.meter else { return };
        let (spent, bound, times) = (meter.spent, meter.bound, meter.times);
        let returns = meter.returns.clone();
        let mut path = self.scope.path;
        if !returns.is_empty() {
            // Past the point where it raised, nothing says that an argument has its type.
            steps = self.at_least_zero(steps);
            path = self.terms.substitute(path, &returns, &vec![Term::TRUE; returns.len()]);
        }
        let steps = times.map_or(steps, |times| self.terms.arith(Arith::Mul, times, steps));
        let zero = self.terms.big(0.into());
        let steps = self.terms.ite(path, steps, zero);
        let spent = self.terms.arith(Arith::Add, spent, steps);
        self.costs.meter.iter_mut().for_each(|meter| meter.spent = spent);
        let is_within = self.terms.le(spent, bound);
        self.demand(is_within, Doubt::TooMany, site);
    }

    /// An obligation that teaches nothing. It is due even in a callee's body, where no other is.
    fn demand(&mut self, claim: Term, doubt: Doubt, site: Span) {
        let Some(meter) = &self.costs.meter else { return };
        let (goal, site) = (
            Goal::Cost(Excess { claim: meter.claim, doubt }),
            *meter.inside.first().unwrap_or(&site),
        );
        if claim != Term::TRUE && self.scope.path != Term::FALSE {
            self.obligations.push(Obligation { scope: self.scope.clone(), claim, goal, site });
        }
    }

    pub(super) fn at_least_zero(&mut self, number: Term) -> Term {
        let zero = self.terms.big(0.into());
        let is_natural = self.terms.le(zero, number);
        self.terms.ite(is_natural, number, zero)
    }
}
