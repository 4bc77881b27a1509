//! Choosing the few facts and conditions that bear on a claim, at a cost that does not grow with
//! the definition. Any choice is sound, provided that it is among those of the obligation's scope.

use std::collections::BTreeSet;
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use refrain_logic::{Op, Reach, Sort, Term, Terms};
use refrain_solver::Ranges;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::symbolic::{Executor, Fact, FactId, Scope, Unfolding};

/// How far into a term its subjects are looked for.
const REACH: Reach = Reach { terms: 24, applications: 2 };

/// What is known at one point. Obligations come in the order of the code, so moving from each to
/// the next takes linear time in all.
#[derive(Default)]
pub struct Premises {
    facts: Trail<FactId>,
    /// The path, and each path that it extends by `&&`.
    paths: Trail<Term>,
    ranges: Ranges,
    /// For each assumption in `ranges`, how many facts and paths it and those before it rest on.
    assumed: Vec<(usize, usize)>,
    /// How many facts `ranges` has met. One that goes with its branch does not come back.
    facts_met: usize,
}

pub struct Slice {
    pub facts: Vec<FactId>,
    pub conditions: Vec<Term>,
}

impl Premises {
    pub fn move_to(&mut self, executor: &Executor, scope: &Scope) {
        let terms = &executor.terms;
        let path = Some(scope.path).filter(|&path| path != Term::TRUE);
        let kept_paths = self.paths.move_to(
            path,
            |path| last_condition(terms, path).0,
            |path| subjects(terms, &[last_condition(terms, path).1]),
        );
        let kept_facts = self.facts.move_to(
            scope.known,
            |id| executor.fact(id).1,
            |id| subjects(terms, &mentioned(executor, id)),
        );
        while self
            .assumed
            .pop_if(|(facts, paths)| *facts > kept_facts || *paths > kept_paths)
            .is_some()
        {
            self.ranges.take_back();
        }
        self.facts_met = self.facts_met.min(kept_facts);
    }

    /// Whether intervals alone show that `proposition` is false here.
    pub fn rule_out(&mut self, executor: &Executor, proposition: Term) -> bool {
        let terms = &executor.terms;
        while let Some((&id, _)) = self.facts.entries.get_index(self.facts_met) {
            self.facts_met += 1;
            if let Fact::Holds(fact) = executor.fact(id).0 {
                // It goes in before the branches that are newer, so as to outlast them.
                let paths = self.assume_paths(terms, fact);
                self.ranges.assume(terms, fact);
                self.assumed.push((self.facts_met, paths));
            }
        }
        self.assume_paths(terms, terms.newest());
        self.ranges.rule_out(terms, proposition)
    }

    /// Tells how many paths are assumed afterwards.
    fn assume_paths(&mut self, terms: &Terms, newest: Term) -> usize {
        let (facts, mut paths) = self.assumed.last().copied().unwrap_or_default();
        while let Some((&path, _)) = self.paths.entries.get_index(paths)
            && path <= newest
        {
            paths += 1;
            self.ranges.assume(terms, path);
            self.assumed.push((facts, paths));
        }
        paths
    }

    pub fn count(&self) -> usize {
        self.facts.entries.len() + self.paths.entries.len()
    }

    /// Whether `term` is a conjunction that the path starts with, and so holds.
    pub fn is_on_path(&self, term: Term) -> bool {
        self.paths.entries.get_index_of(&term).is_some_and(|position| position > 0)
    }

    /// About `size` premises: the first and the latest, and those that subjects link to the claim.
    pub fn slice(&self, terms: &Terms, claim: Term, size: usize) -> Slice {
        let mut pending: Subjects = subjects(terms, &[claim]).into_iter().collect();
        let (mut facts, mut paths) = (BTreeSet::new(), BTreeSet::new());
        let (mut visited, per_end) = (0, size / 6);
        while let Some(&subject) = pending.get_index(visited)
            && facts.len() + paths.len() < size
        {
            self.paths.choose(subject, per_end, &mut paths, &mut pending);
            self.facts.choose(subject, per_end, &mut facts, &mut pending);
            visited += 1;
        }
        let paths = self.paths.with_ends(paths, per_end);
        Slice {
            facts: self.facts.with_ends(facts, per_end).collect(),
            conditions: paths.map(|path| last_condition(terms, path).1).collect(),
        }
    }
}

type Subjects = IndexSet<Term, FxBuildHasher>;

/// A stack of premises, indexed by their subjects.
struct Trail<K> {
    entries: IndexMap<K, Vec<Term>, FxBuildHasher>,
    about: FxHashMap<Term, Vec<usize>>,
}

impl<K> Default for Trail<K> {
    fn default() -> Self {
        Trail { entries: IndexMap::default(), about: FxHashMap::default() }
    }
}

impl<K: Copy + Eq + Hash> Trail<K> {
    /// Leaves it holding exactly `last` and all that comes `before` it. Tells how many stayed.
    fn move_to(
        &mut self,
        mut last: Option<K>,
        before: impl Fn(K) -> Option<K>,
        subjects: impl Fn(K) -> Vec<Term>,
    ) -> usize {
        let mut new = Vec::new();
        while let Some(key) = last.filter(|key| !self.entries.contains_key(key)) {
            new.push(key);
            last = before(key);
        }
        let shared = last.and_then(|key| self.entries.get_index_of(&key)).map_or(0, |at| at + 1);
        for subject in self.entries.drain(shared..).flat_map(|(_, subjects)| subjects) {
            self.about.entry(subject).or_default().pop();
        }
        for key in new.into_iter().rev() {
            let (position, _) = self.entries.insert_full(key, subjects(key));
            for &subject in &self.entries[position] {
                self.about.entry(subject).or_default().push(position);
            }
        }
        shared
    }

    /// Adds the first and the latest premises about `subject`.
    fn choose(
        &self,
        subject: Term,
        per_end: usize,
        chosen: &mut BTreeSet<usize>,
        pending: &mut Subjects,
    ) {
        let about = self.about.get(&subject).map_or(&[][..], Vec::as_slice);
        for position in ends(about.len(), per_end).map(|index| about[index]) {
            if chosen.insert(position) {
                pending.extend(&self.entries[position]);
            }
        }
    }

    fn with_ends(&self, mut chosen: BTreeSet<usize>, per_end: usize) -> impl Iterator<Item = K> {
        chosen.extend(ends(self.entries.len(), per_end));
        chosen.into_iter().filter_map(|position| Some(*self.entries.get_index(position)?.0))
    }
}

/// The first and the last `count` numbers below `length`.
fn ends(length: usize, count: usize) -> impl Iterator<Item = usize> {
    (0..count.min(length)).chain(length.saturating_sub(count).max(count)..length)
}

/// Splits a path into the path before it, if there is one, and its last condition.
fn last_condition(terms: &Terms, path: Term) -> (Option<Term>, Term) {
    match (terms.op(path), terms.args(path)) {
        (Op::And, &[before, condition]) => (Some(before), condition),
        _ => (None, path),
    }
}

fn mentioned(executor: &Executor, id: FactId) -> Vec<Term> {
    match executor.fact(id).0 {
        Fact::Holds(term) | Fact::Guessed { value: term, .. } => vec![term],
        Fact::InHand { value, .. } => vec![value],
        Fact::InMemory(_) => Vec::new(),
        Fact::Quantifies(id) => vec![executor.quantifiers[id].everywhere],
        Fact::Reaches { call, .. } => match executor.calls.all[call].unfolding {
            Unfolding::Done { value, .. } => vec![executor.calls.all[call].term, value],
            _ => vec![executor.calls.all[call].term],
        },
    }
}

/// The values that the top of `roots` speaks of.
fn subjects(terms: &Terms, roots: &[Term]) -> Vec<Term> {
    let mut found = terms.nearest_subterms(roots, REACH, |term| terms.is_value(term));
    found.retain(|&term| {
        terms.sort(term) != Sort::BOOL || matches!(terms.op(term), Op::Apply(_) | Op::Select(..))
    });
    found
}
