//! The order in which encodings are tried, and the budget of each.
//!
//! `Unsat` is believed of any encoding of any subset of the facts, but under a pin only when all
//! its cases are covered. `Sat` is believed only of a model that satisfies the assertions.

mod pins;

use std::ops::ControlFlow::{self, Break, Continue};

use refrain_logic::{Arith, Op, Sort, Term, Terms};
use rustc_hash::FxHashSet;

use crate::Effort;
use crate::backend::{Backend, Outcome};
use crate::bounds::Bounds;
use crate::encode::{Encoding, definitions};
use crate::model::Model;
use crate::z3::Limit;

/// Budgets, in Z3's `rlimit` units.
const QUICK_WORK: u32 = 100_000;
const FULL_WORK: u32 = 8_000_000;
/// Reading a query is work too, and a long one should not be starved by its length.
const WORK_PER_TERM: u32 = 100;
/// The clock allows this little work a millisecond, far less than any machine does.
const SLOWEST_PACE: u32 = 1_000;
const GRACE_MILLISECONDS: u32 = 500;
/// A linear query with more terms than this ran out of budget by its length, not its difficulty.
const SMALL_QUERY: usize = 200;

pub enum Verdict {
    Unsat,
    Sat(Model),
    /// With a model of the linear encoding, if there was one.
    Unknown(Option<Model>),
}

type Step<T = ()> = ControlFlow<Verdict, T>;

pub fn decide(
    backend: &mut Option<Backend>,
    terms: &Terms,
    assertions: &[Term],
    effort: Effort,
) -> Verdict {
    let Some(bounds) = Bounds::infer(terms, assertions, &[]) else { return Verdict::Unsat };
    if let Some(mut guess) = Model::guess(terms, &bounds)
        && guess.satisfies(terms, assertions)
    {
        return Verdict::Sat(guess);
    }
    if bounds.has_strict_cycle() {
        return Verdict::Unsat;
    }
    if backend.is_none() {
        *backend = Backend::new();
    }
    let facts: Vec<Term> = bounds.constrained().collect();
    let Some(backend) = backend else { return Verdict::Unknown(None) };
    let mut search =
        Search { backend, terms, assertions, bounds: &bounds, facts: &facts, hard: Vec::new() };
    match search.run(effort) {
        Break(verdict) => verdict,
        Continue(near_miss) => Verdict::Unknown(near_miss),
    }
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
    fn run(&mut self, effort: Effort) -> Step<Option<Model>> {
        let untimed = Limit { milliseconds: None, ..self.limit(QUICK_WORK) };
        let (outcome, hard) =
            self.backend.attempt(self.terms, self.bounds, self.facts, Encoding::Linear, untimed);
        self.hard = hard;
        let mut near_miss = self.judge(outcome)?;
        let linear_is_open = near_miss.is_none();
        if let Some(near_miss) = &mut near_miss {
            self.try_pins(near_miss)?;
        }
        let focus = self.focus();
        let parts: Vec<&[Term]> = focus.as_deref().into_iter().chain([self.facts]).collect();
        for facts in &parts {
            self.try_exactly(facts, Effort::Quick, QUICK_WORK / parts.len() as u32)?;
        }
        self.try_cases()?;
        if effort == Effort::Full {
            let share = FULL_WORK / (parts.len() as u32 + u32::from(linear_is_open));
            if linear_is_open {
                self.attempt(self.facts, Encoding::Linear, share)?;
            }
            parts.iter().try_for_each(|facts| self.try_exactly(facts, Effort::Full, share))?;
        }
        Continue(near_miss)
    }

    fn limit(&self, work: u32) -> Limit {
        let work = work.saturating_add(WORK_PER_TERM.saturating_mul(self.bounds.size() as u32));
        Limit { work, milliseconds: Some(GRACE_MILLISECONDS + work / SLOWEST_PACE) }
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

    fn attempt(&mut self, facts: &[Term], encoding: Encoding, work: u32) -> Step {
        let limit = self.limit(work);
        let (outcome, _) = self.backend.attempt(self.terms, self.bounds, facts, encoding, limit);
        self.judge(outcome).map_continue(drop)
    }

    /// Shares `work` among the encodings that suit the hard operations in `facts`.
    fn try_exactly(&mut self, facts: &[Term], effort: Effort, work: u32) -> Step {
        let mut hard = self.terms.subterms(facts);
        hard.retain(|&term| self.is_hard(term));
        let (products, bits): (Vec<Term>, Vec<Term>) = hard.into_iter().partition(|&term| {
            matches!(self.terms.op(term), Op::Arith(Arith::Mul | Arith::Div | Arith::Rem))
        });
        let on_ints = products.iter().any(|&term| self.terms.sort(term) == Sort::INT);
        let encodings: &[Encoding] = match (products.is_empty(), bits.is_empty()) {
            (true, true) if effort == Effort::Quick && self.bounds.size() > SMALL_QUERY => &[],
            (true, _) => &[Encoding::Vectors],
            (false, false) => &[Encoding::Nonlinear, Encoding::Vectors],
            // Merely building a 63-bit multiplier would use up a quick check.
            _ if on_ints && effort == Effort::Full => &[Encoding::Nonlinear, Encoding::Vectors],
            _ => &[Encoding::Nonlinear],
        };
        let share = work / encodings.len().max(1) as u32;
        encodings.iter().try_for_each(|&encoding| self.attempt(facts, encoding, share))
    }

    fn is_hard(&self, term: Term) -> bool {
        self.hard.binary_search(&term).is_ok()
    }

    /// The facts without those whose hard operations the goal does not share, if that may help.
    fn focus(&self) -> Option<Vec<Term>> {
        let definitions = definitions(self.terms, self.bounds, self.facts);
        let (mut in_goal, mut pending) = (FxHashSet::default(), vec![*self.assertions.last()?]);
        while let Some(term) = pending.pop() {
            if in_goal.insert(term) {
                pending.extend(self.terms.args(term).iter().chain(definitions.get(&term)));
            }
        }
        let mut foreign = FxHashSet::default();
        for term in self.terms.subterms(self.facts) {
            if (self.is_hard(term) && !in_goal.contains(&term))
                || self.terms.args(term).iter().any(|arg| foreign.contains(arg))
            {
                foreign.insert(term);
            }
        }
        let goal_is_hard = self.hard.iter().any(|term| in_goal.contains(term));
        let kept = self.facts.iter().copied().filter(|fact| !foreign.contains(fact));
        (goal_is_hard && !foreign.is_empty()).then(|| kept.collect())
    }
}
