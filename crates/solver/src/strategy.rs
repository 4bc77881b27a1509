//! The order in which encodings are tried, and the budget of each.
//!
//! `Unsat` is believed of any encoding of any subset of the facts, but never under a pin. `Sat` is
//! believed only of a model in which the assertions evaluate to true.

use std::ops::ControlFlow::{self, Break, Continue};

use refrain_logic::{Arith, Op, Sort, Term, Terms};
use rustc_hash::FxHashSet;

use crate::Effort;
use crate::backend::{Backend, Outcome};
use crate::bounds::Bounds;
use crate::encode::Encoding;
use crate::interval::INFINITY;
use crate::model::Model;
use crate::z3::Limit;

/// Budgets, in Z3's `rlimit` units.
const QUICK_WORK: u32 = 60_000;
const FULL_WORK: u32 = 2_000_000;
/// Reading a query is work too, and a long one should not be starved by its length.
const WORK_PER_TERM: u32 = 100;
/// The clock allows this little work a millisecond, far less than any machine does.
const SLOWEST_PACE: u32 = 200;

pub enum Verdict {
    Unsat,
    Sat(Model),
}

type Step<T = ()> = ControlFlow<Verdict, T>;
type Pins = Vec<(Term, i128)>;

pub fn decide(
    backend: &mut Option<Backend>,
    terms: &Terms,
    assertions: &[Term],
    effort: Effort,
) -> Option<Verdict> {
    let Some(bounds) = Bounds::infer(terms, assertions, &[]) else { return Some(Verdict::Unsat) };
    if let Some(mut guess) = Model::guess(terms, &bounds)
        && guess.satisfies(terms, assertions)
    {
        return Some(Verdict::Sat(guess));
    }
    if backend.is_none() {
        *backend = Backend::new();
    }
    let facts: Vec<Term> = bounds.constrained().collect();
    let backend = backend.as_mut()?;
    let mut search =
        Search { backend, terms, assertions, bounds: &bounds, facts: &facts, hard: Vec::new() };
    search.run(effort).break_value()
}

struct Search<'a> {
    backend: &'a mut Backend,
    terms: &'a Terms,
    assertions: &'a [Term],
    bounds: &'a Bounds<'a>,
    facts: &'a [Term],
    /// The operations that the linear encoding leaves uninterpreted.
    hard: Vec<Term>,
}

impl Search<'_> {
    fn run(&mut self, effort: Effort) -> Step {
        let untimed = Limit { milliseconds: None, ..self.limit(QUICK_WORK) };
        let (outcome, hard) =
            self.backend.attempt(self.terms, self.bounds, self.facts, Encoding::Linear, untimed);
        self.hard = hard;
        let linear_is_open = matches!(outcome, Outcome::Unknown);
        if let Some(near_miss) = self.judge(outcome)? {
            self.try_pins(near_miss)?;
        }
        let mut encodings = self.encodings();
        let focus = self.focus();
        if focus.len() < self.facts.len() {
            self.try_each(&focus, &encodings, QUICK_WORK)?;
        }
        self.try_each(self.facts, &encodings, QUICK_WORK)?;
        if effort == Effort::Full {
            if linear_is_open && !self.hard.is_empty() {
                encodings.insert(0, Encoding::Linear);
            }
            self.try_each(self.facts, &encodings, FULL_WORK)?;
        }
        Continue(())
    }

    fn limit(&self, work: u32) -> Limit {
        let work = work.saturating_add(WORK_PER_TERM.saturating_mul(self.bounds.size() as u32));
        Limit { work, milliseconds: Some(work / SLOWEST_PACE) }
    }

    /// Continues with the model, if there was one and it is not good enough.
    fn judge(&self, outcome: Outcome) -> Step<Option<Model>> {
        match outcome {
            Outcome::Unsat => Break(Verdict::Unsat),
            Outcome::Candidate(model) => self.test(model).map_continue(Some),
            Outcome::Unknown => Continue(None),
        }
    }

    fn test(&self, mut model: Model) -> Step<Model> {
        if model.satisfies(self.terms, self.assertions) {
            return Break(Verdict::Sat(model));
        }
        Continue(model)
    }

    fn try_each(&mut self, facts: &[Term], encodings: &[Encoding], work: u32) -> Step {
        for &encoding in encodings {
            let limit = self.limit(work / encodings.len() as u32);
            let (outcome, _) =
                self.backend.attempt(self.terms, self.bounds, facts, encoding, limit);
            self.judge(outcome)?;
        }
        Continue(())
    }

    /// The exact encodings, the likelier first.
    fn encodings(&self) -> Vec<Encoding> {
        let is_bitwise = |&term: &Term| {
            !matches!(self.terms.op(term), Op::Arith(Arith::Mul | Arith::Div | Arith::Rem))
        };
        if self.hard.iter().any(is_bitwise) {
            vec![Encoding::Vectors, Encoding::Nonlinear]
        } else if !self.hard.is_empty()
            && self.hard.iter().all(|&it| self.terms.sort(it) == Sort::BIG)
        {
            vec![Encoding::Nonlinear]
        } else {
            vec![Encoding::Nonlinear, Encoding::Vectors]
        }
    }

    /// The facts but for those with a hard operation on something that the goal does not mention.
    fn focus(&self) -> Vec<Term> {
        let goal = &self.assertions[self.assertions.len().saturating_sub(1)..];
        let in_goal: FxHashSet<Term> = self.terms.subterms(goal).into_iter().collect();
        let mut foreign = FxHashSet::default();
        for term in self.terms.subterms(self.facts) {
            let is_hard = self.hard.binary_search(&term).is_ok();
            if (is_hard && !in_goal.contains(&term))
                || self.terms.args(term).iter().any(|arg| foreign.contains(arg))
            {
                foreign.insert(term);
            }
        }
        self.facts.iter().copied().filter(|fact| !foreign.contains(fact)).collect()
    }

    /// Looks for a model by fixing one operand of each hard operation, which makes it linear.
    fn try_pins(&mut self, mut near_miss: Model) -> Step {
        let pins = self.pins_from(&mut near_miss, &self.hard);
        let Some(&(operand, _)) = pins.last() else { return Continue(()) };
        self.try_pinned(pins)?;
        let bounds = self.bounds.of(operand);
        let mut values = vec![bounds.nearest(2), bounds.high, bounds.low];
        values.retain(|value| value.abs() != INFINITY);
        values.dedup();
        values.into_iter().try_for_each(|value| self.try_pinned(vec![(operand, value)]))
    }

    fn try_pinned(&mut self, mut pins: Pins) -> Step {
        for _ in 0..2 {
            let Some(bounds) = Bounds::infer(self.terms, self.assertions, &pins) else { break };
            let facts: Vec<Term> = bounds.constrained().collect();
            let limit = self.limit(QUICK_WORK / 8);
            let attempt =
                self.backend.attempt(self.terms, &bounds, &facts, Encoding::Linear, limit);
            let (Outcome::Candidate(model), hard) = attempt else { break };
            let mut near_miss = self.test(model)?;
            pins.extend(self.pins_from(&mut near_miss, &hard));
        }
        Continue(())
    }

    fn pins_from(&self, model: &mut Model, hard: &[Term]) -> Pins {
        let pin = |&term: &Term| {
            let either = matches!(self.terms.op(term), Op::Arith(op) if op.is_commutative());
            let operands = &self.terms.args(term)[if either { 0 } else { 1 }..];
            let free = operands.iter().filter(|&&operand| !self.terms.is_value(operand));
            free.filter_map(|&operand| Some((operand, model.number(self.terms, operand)?)))
                .min_by_key(|(_, value)| value.unsigned_abs())
        };
        hard.iter().filter_map(pin).collect()
    }
}
