//! Settling guessed bounds. They are many and cheap, so one query tries them all, and its model
//! weakens all that it breaks.

use num_traits::ToPrimitive;
use refrain_logic::Term;
use refrain_solver::Value;

use super::{Budget, Outcome, Prover};
use crate::symbolic::{Flow, Goal, Obligation, Relation, rebalanced};

/// A bound seldom rests on what a recursive function computes, and most queries have a model.
const BUDGET: Budget = Budget { rounds: 1, ..Budget::GLANCE };

/// With more, a bound has to follow from a slice, so that each loop of a long function costs the same.
const MOST_PREMISES: usize = 128;

/// How many times the solver may give up on one flow, before its other bounds are dropped untried.
const MOST_UNKNOWNS: usize = 6;

impl<'p> Prover<'p> {
    /// Weakens the bounds of a flow's guess until it proves them. Tells whether any changed.
    pub(super) fn settle_bounds(&mut self, flow: &Flow<'p>) -> bool {
        let mut has_changed = false;
        loop {
            let bounds = self.executor.guesses.all[flow.guess].bounds.open.clone();
            let kept = match self.try_bounds(flow, &bounds) {
                Outcome::Proved => return has_changed,
                Outcome::Model => self.true_in_model(flow, &bounds),
                Outcome::Unknown => bounds.clone(),
            };
            let kept = if kept == bounds { self.proved_singly(flow, &bounds) } else { kept };
            if kept == bounds {
                return has_changed;
            }
            self.executor.guesses.all[flow.guess].bounds.open = kept;
            has_changed = true;
        }
    }

    fn try_bounds(&mut self, flow: &Flow<'p>, bounds: &[Relation]) -> Outcome {
        if bounds.is_empty() {
            return Outcome::Proved;
        }
        let claim = self.executor.satisfies(flow.guess, flow.value, bounds);
        if claim == Term::TRUE {
            return Outcome::Proved;
        }
        let (scope, site) = (flow.scope.clone(), flow.site);
        self.premises.move_to(&self.executor, &scope);
        let mut query = match self.premises.count() > MOST_PREMISES {
            true => self.sliced_query(claim, MOST_PREMISES / 2),
            false => self.query(&Obligation { scope, claim, goal: Goal::Unreachable, site }),
        };
        self.decide(&mut query, &[], BUDGET)
    }

    fn true_in_model(&mut self, flow: &Flow<'p>, bounds: &[Relation]) -> Vec<Relation> {
        let mut kept = self.strongest(bounds, |this, bound| {
            let holds = this.executor.satisfies(flow.guess, flow.value, &[bound]);
            this.solver.value(&this.executor.terms, holds) != Some(Value::Bool(false))
        });
        let numbers = self.executor.bounded_numbers(flow.value);
        let Prover { executor, solver, .. } = self;
        let broken = bounds.iter().filter(|bound| !kept.contains(bound)).filter_map(|bound| {
            let &Relation::Balance(weights) = bound else { return None };
            let sum = executor.guesses.all[flow.guess].bounds.weighed(
                &mut executor.terms,
                &numbers,
                weights,
            );
            let Value::Big(excess) = solver.value(&executor.terms, sum)? else { return None };
            Some((weights, excess.to_i64()?))
        });
        kept.extend(rebalanced(broken.collect()));
        kept
    }

    fn proved_singly(&mut self, flow: &Flow<'p>, bounds: &[Relation]) -> Vec<Relation> {
        let mut unknowns = 0;
        self.strongest(bounds, |this, bound| {
            let outcome = (unknowns < MOST_UNKNOWNS).then(|| this.try_bounds(flow, &[bound]));
            unknowns += usize::from(outcome == Some(Outcome::Unknown));
            outcome == Some(Outcome::Proved)
        })
    }

    /// The strongest form of each bound that passes a test.
    fn strongest(
        &mut self,
        bounds: &[Relation],
        mut passes: impl FnMut(&mut Self, Relation) -> bool,
    ) -> Vec<Relation> {
        let forms = |&bound| std::iter::successors(Some(bound), |last: &Relation| last.weakened());
        bounds.iter().filter_map(|bound| forms(bound).find(|&form| passes(self, form))).collect()
    }
}
