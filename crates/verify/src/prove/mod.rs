//! Proving a definition's obligations, one query each.

mod bounds;
mod ending;
mod heaps;
mod houdini;
mod induction;
mod instances;
mod lists;
mod matching;
mod query;
mod relevance;
mod second_guess;
mod sequences;
mod slice;

use refrain_ir::VarId;
use refrain_logic::Term;
use refrain_solver::Solver;

pub use induction::Induction;
pub use query::{Budget, Outcome, Query};

use crate::symbolic::{Executor, Gap, Goal, Obligation, Unfolding};

type IndexSet<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// Past this many, a definition's other obligations wait: it has most likely failed.
const MOST_FAILURES: usize = 8;
/// They also wait once the solver has spent this much on obligations that it did not prove.
const MOST_WASTED_WORK: u64 = 3_000_000;

/// With fewer premises, a glance at the whole query is a better bet than a slice of it.
const TOO_MANY_FOR_A_GLANCE: usize = 160;

/// Tells whether a few quick runs break the code around an obligation.
pub type Trial<'a, 'p> = &'a mut dyn FnMut(&Obligation<'p>) -> bool;

pub struct Prover<'p> {
    pub executor: Executor<'p>,
    pub solver: Solver,
    guesses: houdini::Solution<'p>,
    premises: slice::Premises,
    patterns: instances::Patterns,
    searches: induction::Searches,
    second_guesses: second_guess::Rounds,
    /// How many times the usual budgets it has.
    scale: usize,
    /// While this is set, queries know that real lists fit in memory.
    bounds_lists: bool,
    /// The first obligation that was proved only so, which makes the definition partial.
    pub needs_list_bound: Option<refrain_diagnostics::Span>,
}

/// An obligation with no proof, and what the attempt showed.
pub struct Failure<'p> {
    pub obligation: Obligation<'p>,
    pub outcome: Outcome,
    /// As far as it had grown.
    pub query: Query,
    /// The unknown value that is closest to the goal.
    pub gap: Option<Gap>,
    /// Why a variable that the goal or its path reads is not tracked.
    pub escape: Option<refrain_modes::Escape>,
    /// The recursive functions whose unfolding went on to the end of the budget.
    pub endless: Vec<VarId>,
    /// One of those that the search for inductions could not look into.
    pub unsearched: Option<VarId>,
    /// The terms of the claim.
    pub in_goal: Vec<Term>,
    /// It turns on a call of a definition that has an error, and so is not unfolded.
    pub needs_failed_definition: bool,
}

impl<'p> Prover<'p> {
    pub fn new(mut executor: Executor<'p>) -> Self {
        executor.run();
        let guesses = houdini::Solution::new(&mut executor);
        let (solver, premises) = Default::default();
        let scale = executor.budget();
        let searches = induction::Searches::new(scale);
        Prover {
            bounds_lists: false,
            needs_list_bound: None,
            executor,
            solver,
            guesses,
            patterns: Default::default(),
            premises,
            searches,
            second_guesses: Default::default(),

            scale,
        }
    }

    /// The obligations, of those that are `wanted`, that have no proof.
    pub fn failures(&mut self, wanted: impl Fn(&Goal) -> bool) -> Vec<Failure<'p>> {
        self.failures_on_trial(wanted, &mut |_| false)
    }

    /// Like `failures`, but spends no long proof on an obligation that fails its trial.
    pub fn failures_on_trial(
        &mut self,
        wanted: impl Fn(&Goal) -> bool,
        is_broken: Trial<'_, 'p>,
    ) -> Vec<Failure<'p>> {
        let mut obligations = std::mem::take(&mut self.executor.obligations).into_iter();
        let (mut failures, mut wasted, budget) = (Vec::new(), 0, Budget::PROOF.times(self.scale));
        while failures.len() < MOST_FAILURES
            && wasted < MOST_WASTED_WORK
            && let Some(obligation) = obligations.find(|it| wanted(&it.goal))
        {
            let before = self.solver.work();
            if let Some(failure) = self.prove(obligation, is_broken)
                && !self.holds_in_memory(&failure.obligation, budget, is_broken)
            {
                failures.push(failure);
                wasted += self.solver.work() - before;
            }
        }
        self.executor.obligations.extend(obligations);
        failures
    }

    fn prove(
        &mut self,
        obligation: Obligation<'p>,
        is_broken: Trial<'_, 'p>,
    ) -> Option<Failure<'p>> {
        if let Goal::Ends(recursion) = &obligation.goal {
            return self.prove_end(recursion, &obligation);
        }
        self.premises.move_to(&self.executor, &obligation.scope);
        let premises = self.premises.count();
        if premises >= TOO_MANY_FOR_A_GLANCE && self.follows_locally(&obligation) {
            return None;
        }
        let mut query = self.query(&obligation);
        if query.awaits_guesses {
            if self.decide(&mut query, &[], Budget::GLANCE) == Outcome::Proved {
                return None;
            }
            self.settle_guesses();
            return self.prove(obligation, is_broken);
        }
        if self.may_guess_again(&obligation) {
            if self.decide(&mut query, &[], Budget::GLANCE) == Outcome::Proved
                || self.follows_from_second_guess(&obligation, is_broken)
            {
                return None;
            }
            query = self.query(&obligation);
        }
        let is_recursive = query.calls().any(|call| self.executor.calls.all[call].is_recursive);
        let awaits_slice = (query::MANY_PREMISES..TOO_MANY_FOR_A_GLANCE).contains(&premises);
        if (is_recursive || awaits_slice)
            && self.decide(&mut query, &[], Budget::GLANCE) == Outcome::Proved
            || awaits_slice && self.follows_locally(&obligation)
        {
            return None;
        }
        if is_recursive {
            if self.follows_quickly(&obligation) {
                return None;
            }
            if is_broken(&obligation) {
                return Some(self.failure(obligation, &query, Outcome::Unknown));
            }
        }
        let outcome = self.decide(&mut query, &[], Budget::PROOF.times(self.scale));
        (outcome != Outcome::Proved).then(|| self.failure(obligation, &query, outcome))
    }

    fn failure(
        &mut self,
        obligation: Obligation<'p>,
        query: &Query,
        outcome: Outcome,
    ) -> Failure<'p> {
        let folded = self.folded_calls(query, outcome != Outcome::Unknown);
        let Executor { calls, gaps, escapes, terms, .. } = &self.executor;
        let folded = || folded.iter().map(|&call| &calls.all[call]);
        let mut endless: Vec<_> = folded()
            .filter(|call| call.is_recursive && call.depth > 0)
            .filter_map(|call| call.function)
            .collect();
        endless.sort_unstable();
        endless.dedup();
        let gap_in = |root: Term| {
            terms.subterms(&[root]).iter().rev().find_map(|term| gaps.get(term).copied())
        };
        let read = terms.subterms(&[obligation.scope.path, obligation.claim]);
        Failure {
            escape: read.iter().rev().find_map(|term| escapes.get(term).copied()),
            gap: gap_in(obligation.claim).or_else(|| gap_in(obligation.scope.path)),
            needs_failed_definition: folded()
                .any(|call| matches!(call.unfolding, Unfolding::Withheld)),
            endless,
            unsearched: None,
            in_goal: terms.subterms(&[obligation.claim]),
            query: query.clone(),
            obligation,
            outcome,
        }
    }
}
