//! One obligation as a quantifier-free query, which grows as models show what is missing.

use indexmap::IndexMap;
use refrain_diagnostics::deep;
use refrain_logic::{Reach, Term};
use refrain_solver::{Answer, Effort, Value};
use rustc_hash::FxBuildHasher;

use super::{IndexSet, Prover};
use crate::symbolic::{CallId, Fact, FactId, InHand, Obligation, Unfolding};

/// With fewer, a query is cheap enough whole.
pub(super) const MANY_PREMISES: usize = 64;
/// The size of each slice that is tried, and how many premises make it worth trying.
const SLICES: [(usize, usize); 2] = [(24, MANY_PREMISES), (192, 4096)];
/// How much of its terms a slice keeps.
const TERMS_PER_ASSERTION: usize = 8;
const NESTED_APPLICATIONS: usize = 3;

#[derive(Clone, Copy)]
pub struct Budget {
    /// How many times the query may grow.
    pub rounds: usize,
    /// How deep a recursive function is unfolded.
    pub depth: usize,
    /// How many calls are unfolded in all.
    pub calls: usize,
    /// Whether there are rounds enough to unfold the most promising calls first.
    pub ranks_calls: bool,
    /// How many instances of `[@@auto]` lemmas are made.
    pub lemmas: usize,
    pub effort: Effort,
    /// The query stops growing once the solver has done this much work on it.
    pub work: u64,
}

impl Budget {
    pub fn times(self, scale: usize) -> Budget {
        let [rounds, depth, calls, lemmas] =
            [self.rounds, self.depth, self.calls, self.lemmas].map(|limit| limit * scale);
        Budget { rounds, depth, calls, lemmas, work: self.work * scale as u64, ..self }
    }

    pub const GLANCE: Budget = Budget {
        rounds: 2,
        depth: 1,
        calls: 20,
        ranks_calls: false,
        lemmas: 12,
        effort: Effort::Quick,
        work: 1_000_000,
    };
    pub const PROOF: Budget = Budget {
        rounds: 40,
        depth: 6,
        calls: 160,
        ranks_calls: true,
        lemmas: 64,
        effort: Effort::Full,
        work: 1_500_000,
    };
    /// For inputs whose constructors are fixed, where unfolding ends by itself.
    pub const MODEL: Budget = Budget {
        rounds: 40,
        depth: 24,
        calls: 400,
        ranks_calls: false,
        lemmas: 0,
        effort: Effort::Quick,
        work: 500_000,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Proved,
    /// The solver holds a model in which the claim is false.
    Model,
    Unknown,
}

#[derive(Clone)]
pub struct Query {
    facts: IndexSet<Term>,
    path: Term,
    claim: Term,
    /// It has only some of the `premises`, and only the tops of its terms are read.
    is_slice: bool,
    /// Each call in it, and whether its unfolding is among the facts.
    calls: IndexMap<CallId, bool, FxBuildHasher>,
    unfolded: usize,
    pub(super) sequences: super::sequences::Stated,
    pub(super) heaps: super::heaps::Stated,
    pub(super) instances: super::instances::Instances,
    /// It could know more if the guesses were settled.
    pub awaits_guesses: bool,
}

impl Query {
    pub fn calls(&self) -> impl Iterator<Item = CallId> {
        self.calls.keys().copied()
    }

    pub fn facts(&self) -> Vec<Term> {
        self.facts.iter().copied().collect()
    }

    pub fn in_hand(&self) -> &InHand {
        &self.instances.in_hand
    }

    /// Tells whether the fact is new.
    pub(super) fn add(&mut self, fact: Term) -> bool {
        self.facts.insert(fact)
    }

    fn new(path: Term, claim: Term, is_slice: bool) -> Query {
        Query {
            facts: IndexSet::default(),
            path,
            claim,
            is_slice,
            calls: IndexMap::default(),
            unfolded: 0,
            sequences: Default::default(),
            heaps: Default::default(),
            instances: Default::default(),
            awaits_guesses: false,
        }
    }
}

impl<'p> Prover<'p> {
    pub fn query(&mut self, obligation: &Obligation<'p>) -> Query {
        let mut query = Query::new(obligation.scope.path, obligation.claim, false);
        self.include(&mut query, obligation.scope.known);
        query
    }

    /// What would become of an obligation if more were known. Only for advice.
    pub fn ask(
        &mut self,
        obligation: &Obligation<'p>,
        given: &[Term],
        facts: &[Option<FactId>],
        budget: Budget,
    ) -> Outcome {
        let mut query = self.query(obligation);
        if query.awaits_guesses {
            self.settle_guesses();
            query = self.query(obligation);
        }
        facts.iter().for_each(|&last| self.include(&mut query, last));
        self.decide(&mut query, given, budget)
    }

    /// Tries to prove an obligation that has many premises, without reading them all.
    pub(super) fn follows_locally(&mut self, obligation: &Obligation<'p>) -> bool {
        self.premises.move_to(&self.executor, &obligation.scope);
        let count = self.premises.count();
        if count < MANY_PREMISES {
            return false;
        }
        let opposite = self.executor.terms.not(obligation.claim);
        if self.premises.rule_out(&self.executor, opposite) {
            self.solver.note(Answer::Unsat, || {
                let facts = self.executor.facts_until(obligation.scope.known).into_iter();
                let plain = facts.filter_map(|(_, fact)| match fact {
                    Fact::Holds(term) => Some(term),
                    _ => None,
                });
                plain.chain([obligation.scope.path, opposite]).collect()
            });
            return true;
        }
        SLICES.iter().any(|&(size, fewest_premises)| {
            count >= fewest_premises && self.follows_from_slice(obligation.claim, size)
        })
    }

    fn follows_from_slice(&mut self, claim: Term, size: usize) -> bool {
        let mut query = self.sliced_query(claim, size);
        self.decide(&mut query, &[], Budget::GLANCE) == Outcome::Proved
    }

    /// A query with about `size` of the premises at hand.
    pub(super) fn sliced_query(&mut self, claim: Term, size: usize) -> Query {
        let slice = self.premises.slice(&self.executor.terms, claim, size);
        let mut query = Query::new(Term::TRUE, claim, true);
        for id in slice.facts {
            self.include_one(&mut query, id, self.executor.fact(id).0);
        }
        query.facts.extend(slice.conditions);
        query
    }

    pub(super) fn include(&mut self, query: &mut Query, last: Option<FactId>) {
        for (id, fact) in self.executor.facts_until(last) {
            self.include_one(query, id, fact);
        }
    }

    fn include_one(&mut self, query: &mut Query, id: FactId, fact: Fact) {
        match fact {
            Fact::Holds(term) => _ = query.facts.insert(term),
            Fact::InMemory(term) => query.facts.extend(self.bounds_lists.then_some(term)),
            Fact::Reaches { call, path, open } => {
                let reached = self.executor.calls.all[call].reached;
                query.facts.insert(self.executor.terms.implies(path, reached));
                query.calls.entry(call).or_insert(false);
                if open {
                    self.open(query, call);
                }
            }
            Fact::Quantifies(id) => {
                let it = &self.executor.quantifiers[id];
                query.instances.quantifiers.entry((it.everywhere, it.path)).or_insert(id);
            }
            Fact::InHand { value, ty, path } => {
                query.instances.in_hand.entry(value).or_default().push((ty, path))
            }
            Fact::Guessed { guess, value, path } => {
                query.awaits_guesses |= self.guesses.is_open(guess);
                for facts in self.guesses.facts(&mut self.executor, id, guess, value, path) {
                    self.include(query, facts);
                }
            }
        }
    }

    fn open(&mut self, query: &mut Query, call: CallId) {
        if let Unfolding::Done { facts, .. } = self.executor.calls.all[call].unfolding
            && query.calls.insert(call, true) != Some(true)
        {
            deep(|| self.include(query, facts));
        }
    }

    /// Looks for a model of the facts, the path, `extra` and the opposite of the claim.
    pub fn decide(&mut self, query: &mut Query, extra: &[Term], budget: Budget) -> Outcome {
        let terms = &mut self.executor.terms;
        if query.facts.contains(&query.claim)
            || query.facts.contains(&terms.implies(query.path, query.claim))
        {
            return Outcome::Proved;
        }
        let tail = [query.path, terms.not(query.claim)];
        if self.executor.heaps.are_used() && !query.is_slice {
            self.state_heap_laws(query, &[&query.facts(), extra, &tail].concat(), false);
        }
        let (mut rounds, mut has_guessed_blindly) = (0, false);
        let most_work = self.solver.work() + budget.work;
        loop {
            let mut assertions: Vec<_> =
                query.facts.iter().chain(extra).chain(&tail).copied().collect();
            if query.is_slice {
                let terms = TERMS_PER_ASSERTION * assertions.len();
                let reach = Reach { terms, applications: NESTED_APPLICATIONS };
                let is_true = |term| self.premises.is_on_path(term);
                assertions = self.executor.terms.outline(&assertions, reach, is_true);
            }
            let outcome = match self.solver.check(&self.executor.terms, &assertions, budget.effort)
            {
                Answer::Unsat => return Outcome::Proved,
                Answer::Sat => Outcome::Model,
                Answer::Unknown if has_guessed_blindly => return Outcome::Unknown,
                Answer::Unknown => Outcome::Unknown,
            };
            has_guessed_blindly |= outcome == Outcome::Unknown;
            rounds += 1;
            if rounds > budget.rounds
                || self.solver.work() > most_work
                || !self.grow(query, &assertions, outcome == Outcome::Model, budget)
            {
                return outcome;
            }
        }
    }

    /// Adds what the model has got wrong for want of it. Tells whether there was anything.
    fn grow(
        &mut self,
        query: &mut Query,
        assertions: &[Term],
        has_model: bool,
        budget: Budget,
    ) -> bool {
        let mut calls = self.folded_calls(query, has_model);
        let all = &self.executor.calls;
        calls.retain(|&id| {
            let call = &all.all[id];
            !matches!(call.unfolding, Unfolding::Withheld)
                && !all.is_opaque(id)
                && call.depth < budget.depth
        });
        calls.sort_by_key(|&id| all.all[id].depth);
        if budget.ranks_calls && has_model && query.unfolded < budget.calls {
            self.keep_due(&mut calls, query, assertions);
        }
        calls.truncate(budget.calls.saturating_sub(query.unfolded));
        let survey = self.survey(if has_model { assertions } else { &[] });
        let mut laws = self.missing_laws(&query.sequences, &survey);
        let is_stuck = calls.is_empty() && laws.is_empty();
        let instances = self.instantiate(query, assertions, is_stuck, budget);
        if is_stuck && instances.is_empty() {
            laws = self.further_laws(&mut query.sequences, &survey);
        }
        let has_grown = !(calls.is_empty() && laws.is_empty() && instances.is_empty());

        let has_pairs = !has_grown && has_model && self.compare_heaps(query, assertions);
        let before = query.facts.len();

        let known = query.facts.len();
        query.unfolded += calls.len();
        for &call in &calls {
            let deeper = usize::from(self.executor.calls.all[call].is_recursive);
            self.executor.unfold(call, deeper);
            self.open(query, call);
        }
        self.state(query, laws);
        let unfolded = Vec::from_iter(query.facts.iter().skip(known).copied());
        if !instances.is_empty() {
            self.date(&mut query.instances, &unfolded, 0);
        }
        for &(facts, generation) in &instances {
            let known = query.facts.len();
            self.include(query, facts);
            let new = Vec::from_iter(query.facts.iter().skip(known).copied());
            self.date(&mut query.instances, &new, generation);
        }
        let roots = assertions.iter().chain(query.facts.iter().skip(before));
        let roots = Vec::from_iter(roots.copied().filter(|_| self.executor.heaps.are_used()));
        self.state_heap_laws(query, &roots, has_model) || has_pairs || has_grown
    }

    /// The calls that are not unfolded in the query; with a model, only those that it reaches.
    pub(super) fn folded_calls(&mut self, query: &Query, has_model: bool) -> Vec<CallId> {
        let Prover { executor, solver, .. } = self;
        let folded = query.calls.iter().filter(|(_, is_open)| !**is_open).map(|(&call, _)| call);
        let mut is_reached = |call: CallId| {
            solver.value(&executor.terms, executor.calls.all[call].reached)
                == Some(Value::Bool(true))
        };
        folded.filter(|&call| !has_model || is_reached(call)).collect()
    }
}
