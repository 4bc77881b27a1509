//! Settling the guesses: start from every candidate, and drop each that some flow does not prove.

use std::rc::Rc;

use indexmap::IndexMap;
use refrain_logic::Term;
use rustc_hash::{FxHashMap, FxHashSet};

use super::query::MANY_PREMISES;
use super::{Budget, Outcome, Prover};
use crate::symbolic::{Candidate, Executor, FactId, Flow, GuessId, Obligation};

/// The most candidates that one guess starts with.
const MOST_CANDIDATES: usize = 24;

/// Once long queries have read this many premises, a candidate has to follow from a slice.
const MOST_PREMISES_READ: usize = 20_000;

const BUDGET: Budget = Budget { rounds: 6, depth: 3, calls: 40, ..Budget::GLANCE };

pub struct Solution<'p> {
    candidates: Vec<Rc<Candidate<'p>>>,
    /// The candidates that each guess still has, by position.
    kept: FxHashMap<GuessId, Vec<usize>>,
    /// Until `settle_guesses` starts, no candidate is a fact.
    is_in_use: bool,
    pub flows: Rc<[Flow<'p>]>,
    /// The guesses that start with bounds.
    bounded: FxHashSet<GuessId>,
    facts: FxHashMap<(FactId, usize), Option<FactId>>,
    premises_read: usize,
}

impl<'p> Solution<'p> {
    /// Gives each guess the predicates that it meets, or that a guess linked with it meets.
    pub fn new(executor: &mut Executor<'p>) -> Self {
        let group_of = linked_groups(executor);
        let mut candidates = Vec::new();
        let mut by_group: FxHashMap<GuessId, IndexMap<_, usize>> = FxHashMap::default();
        for (guess, refined) in std::mem::take(&mut executor.guesses.meetings) {
            let known = by_group.entry(group_of.get(&guess).copied().unwrap_or(guess)).or_default();
            for candidate in executor.candidates_in(&refined) {
                known.entry(candidate.key()).or_insert_with(|| {
                    candidates.push(Rc::new(candidate));
                    candidates.len() - 1
                });
            }
        }
        let mut kept = FxHashMap::default();
        for (guess, _) in executor.guesses.all.iter().filter(|(_, guess)| guess.is_used) {
            if let Some(known) = by_group.get(group_of.get(&guess).unwrap_or(&guess)) {
                let in_scope = known
                    .values()
                    .filter(|&&index| executor.is_in_scope(&candidates[index], guess));
                kept.insert(guess, in_scope.copied().take(MOST_CANDIDATES).collect());
            }
        }
        let bounded =
            executor.guesses.all.iter().filter(|(_, guess)| !guess.bounds.open.is_empty());
        let bounded = bounded.map(|(id, _)| id).collect();
        Solution {
            flows: std::mem::take(&mut executor.guesses.flows).into(),
            bounded,
            candidates,
            kept,
            is_in_use: false,
            facts: FxHashMap::default(),
            premises_read: 0,
        }
    }

    pub fn is_open(&self, guess: GuessId) -> bool {
        !self.is_in_use && (!self.kept(guess).is_empty() || self.bounded.contains(&guess))
    }

    pub fn is_settled(&self) -> bool {
        self.is_in_use
    }

    fn kept(&self, guess: GuessId) -> Vec<usize> {
        self.kept.get(&guess).cloned().unwrap_or_default()
    }

    /// What the fact `id`, that a value satisfies a guess, amounts to for now.
    pub fn facts(
        &mut self,
        executor: &mut Executor<'p>,
        id: FactId,
        guess: GuessId,
        value: Term,
        path: Term,
    ) -> Vec<Option<FactId>> {
        if !self.is_in_use {
            return Vec::new();
        }
        let (kept, bounds) = (self.kept(guess), executor.bound_facts(guess, value, path));
        let facts = |index| {
            let candidate = &self.candidates[index];
            *self
                .facts
                .entry((id, index))
                .or_insert_with(|| executor.candidate_facts(candidate, value, path))
        };
        kept.into_iter().map(facts).chain([bounds]).collect()
    }
}

/// Maps each linked guess to the one that stands for all that it is linked with.
fn linked_groups(executor: &Executor) -> FxHashMap<GuessId, GuessId> {
    let mut neighbours: IndexMap<GuessId, Vec<GuessId>> = IndexMap::new();
    for &(a, b) in &executor.guesses.links {
        neighbours.entry(a).or_default().push(b);
        neighbours.entry(b).or_default().push(a);
    }
    let mut group_of = FxHashMap::default();
    for &first in neighbours.keys() {
        let mut pending = vec![first];
        while let Some(guess) = pending.pop() {
            if let std::collections::hash_map::Entry::Vacant(entry) = group_of.entry(guess) {
                entry.insert(first);
                pending.extend(&neighbours[&guess]);
            }
        }
    }
    group_of
}

impl<'p> Prover<'p> {
    fn holds(&mut self, obligation: &Obligation<'p>) -> bool {
        if self.follows_locally(obligation) {
            return true;
        }
        if self.premises.count() >= MANY_PREMISES {
            if self.guesses.premises_read >= MOST_PREMISES_READ {
                return false;
            }
            self.guesses.premises_read += self.premises.count();
        }
        let mut query = self.query(obligation);
        self.decide(&mut query, &[], BUDGET) == Outcome::Proved
    }

    /// Ends only after a whole pass has proved every candidate that is left, at every flow.
    pub(super) fn settle_guesses(&mut self) {
        self.guesses.is_in_use = true;
        let flows = self.guesses.flows.clone();
        let mut obligations: FxHashMap<(usize, usize), Vec<Obligation<'p>>> = FxHashMap::default();
        let mut has_dropped = true;
        while std::mem::take(&mut has_dropped) {
            for (number, flow) in flows.iter().enumerate() {
                has_dropped |= self.settle_bounds(flow);
                for index in self.guesses.kept(flow.guess) {
                    let candidate = self.guesses.candidates[index].clone();
                    let needed = obligations
                        .entry((number, index))
                        .or_insert_with(|| self.executor.candidate_obligations(&candidate, flow));
                    if !needed.iter().all(|it| {
                        self.holds(it) || self.holds_in_memory(it, BUDGET, &mut |_| false)
                    }) {
                        self.guesses
                            .kept
                            .entry(flow.guess)
                            .or_default()
                            .retain(|&other| other != index);
                        has_dropped = true;
                    }
                }
            }
        }
        self.close_bounds();
    }

    /// Settles the bounds that were put on trial after the other guesses had been settled.
    pub(super) fn settle_reopened(&mut self) {
        let flows = self.guesses.flows.clone();
        // The flows are visited in a circle, until each has passed since the last change.
        let mut waiting = flows.len();
        for flow in flows.iter().cycle() {
            waiting = if self.settle_bounds(flow) { flows.len() - 1 } else { waiting - 1 };
            if waiting == 0 {
                break;
            }
        }
        self.close_bounds();
    }

    fn close_bounds(&mut self) {
        for guess in self.executor.guesses.all.values_mut() {
            guess.bounds.proved.append(&mut guess.bounds.open);
        }
    }
}
