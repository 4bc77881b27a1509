//! Choosing the instances of quantifiers and lemmas that a model is missing.
//!
//! Each term has a generation: how many instances it took to bring it about. Only early generations
//! are used as arguments, so a statement that matches its own instances soon runs dry.

use std::rc::Rc;

use indexmap::IndexMap;
use refrain_ir::Constant;
use refrain_logic::{Arith, Sort, SortKind, Term, Terms};
use refrain_solver::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::matching::{Match, Matcher, Pattern};
use super::{Budget, IndexSet, Prover, Query};
use crate::symbolic::{Fact, FactId, InHand, LawId, QuantifierId};

/// The latest generation of a term that is given to a quantifier, and to a lemma.
const QUANTIFIER_GENERATIONS: usize = 3;
const LEMMA_GENERATIONS: usize = 2;
/// The most instances of either kind in one round, and the most tuples for one quantifier.
const MOST_PER_ROUND: usize = 32;
const MOST_TUPLES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Statement {
    Quantifier(QuantifierId),
    Law(LawId),
}

pub type Patterns = FxHashMap<Statement, Rc<Pattern>>;

/// What one query has of quantifiers and lemmas.
#[derive(Clone, Default)]
pub struct Instances {
    /// By atom and path.
    pub quantifiers: IndexMap<(Term, Term), QuantifierId>,
    pub in_hand: InHand,
    witnessed: FxHashSet<QuantifierId>,
    witnesses: IndexSet<Term>,
    made: FxHashMap<Statement, IndexSet<Vec<Term>>>,
    /// Of quantifiers, and of lemmas.
    counts: [usize; 2],
    generations: FxHashMap<Term, usize>,
}

struct Proposal {
    statement: Statement,
    arguments: Vec<Term>,
    generation: usize,
}

impl Instances {
    /// A term that matching made up is one later than its parts.
    fn generation(&self, terms: &Terms, term: Term) -> usize {
        self.generations.get(&term).copied().unwrap_or_else(|| {
            let parts = terms.args(term).iter().filter_map(|part| self.generations.get(part));
            parts.max().map_or(0, |latest| latest + 1)
        })
    }

    fn latest(&self, terms: &Terms, all: &[Term]) -> usize {
        all.iter().map(|&term| self.generation(terms, term)).max().unwrap_or(0)
    }

    /// Gives a generation to each term that has none: that of its parts, but at least `earliest`.
    fn date(&mut self, terms: &Terms, oldest_first: &[Term], earliest: usize) {
        for &term in oldest_first {
            let of_parts = self.latest(terms, terms.args(term));
            self.generations.entry(term).or_insert(of_parts.max(earliest));
        }
    }
}

impl Prover<'_> {
    /// The facts of new witnesses and instances, each with its generation. If `is_stuck`, nothing else
    /// is left to add, so terms that the model passes by are tried, and some that no trigger suggests.
    pub(super) fn instantiate(
        &mut self,
        query: &mut Query,
        assertions: &[Term],
        is_stuck: bool,
        budget: Budget,
    ) -> Vec<(Option<FactId>, usize)> {
        let state = &mut query.instances;
        let wants_laws = state.counts[1] < budget.lemmas;
        let laws = if wants_laws { Vec::from_iter(self.executor.laws()) } else { Vec::new() };
        if state.quantifiers.is_empty() && laws.is_empty() {
            return Vec::new();
        }
        let present = self.executor.terms.subterms(assertions);
        state.date(&self.executor.terms, &present, 0);

        let (mut added, mut statements) = (Vec::new(), Vec::new());
        for ((everywhere, path), id) in state.quantifiers.clone() {
            let generation = state.generation(&self.executor.terms, everywhere);
            let somewhere_not = self.executor.terms.not(everywhere);
            if self.may_hold(path) && self.may_hold(everywhere) {
                statements.push((Statement::Quantifier(id), generation));
            }
            if self.may_hold(path) && self.may_hold(somewhere_not) && state.witnessed.insert(id) {
                let facts = self.executor.witness_facts(id);
                // An instance is made only once, so a witness must have its type in this round.
                for (_, fact) in self.executor.facts_until(facts) {
                    if let Fact::InHand { value, ty, path } = fact {
                        state.in_hand.entry(value).or_default().push((ty, path));
                    }
                }
                added.push((facts, generation));
                let witnesses = &self.executor.quantifiers.witnesses[&everywhere];
                state.generations.extend(witnesses.iter().map(|&witness| (witness, generation)));
                state.witnesses.extend(witnesses);
            }
        }
        statements.extend(laws.into_iter().map(|law| (Statement::Law(law), 0)));

        let live = self.live_terms(assertions);
        let mut proposals = self.proposals(state, &statements, &live, false);
        if is_stuck && added.is_empty() && proposals.is_empty() {
            proposals = self.proposals(state, &statements, &present, true);
        }
        let limits = [2 * budget.calls, budget.lemmas];
        let limits = [0, 1].map(|kind| limits[kind].min(state.counts[kind] + MOST_PER_ROUND));
        for Proposal { statement, arguments, generation } in proposals {
            let kind = usize::from(matches!(statement, Statement::Law(_)));
            if state.counts[kind] >= limits[kind] {
                continue;
            }
            state.counts[kind] += 1;
            // A lemma is there to spare unfolding, so the calls that it brings count as deep.
            let facts = self.executor.at_depth(generation + 3 * kind, |executor| match statement {
                Statement::Quantifier(id) => {
                    executor.instance_facts(id, &arguments, &state.in_hand)
                }
                Statement::Law(law) => executor.law_facts(law, &arguments, &state.in_hand),
            });
            state.made.entry(statement).or_default().insert(arguments);
            added.push((facts, generation + 1));
        }
        added
    }

    /// Notes that the terms of these facts, if they are new, are of this generation.
    pub(super) fn date(&mut self, state: &mut Instances, facts: &[Term], generation: usize) {
        let terms = &self.executor.terms;
        state.date(terms, &terms.subterms(facts), generation);
    }

    fn may_hold(&mut self, condition: Term) -> bool {
        self.solver.value(&self.executor.terms, condition) != Some(Value::Bool(false))
    }

    fn pattern(&mut self, statement: Statement) -> Rc<Pattern> {
        let executor = &mut self.executor;
        let make = || match statement {
            Statement::Quantifier(id) => {
                let template = executor.quantifier_template(id);
                Rc::new(Pattern::of_quantifier(executor, template))
            }
            Statement::Law(law) => {
                let template = executor.law_template(law);
                Rc::new(Pattern::of_lemma(executor, template))
            }
        };
        self.patterns.entry(statement).or_insert_with(make).clone()
    }

    /// The instances that are not made yet, earliest generation first.
    fn proposals(
        &mut self,
        state: &Instances,
        statements: &[(Statement, usize)],
        present: &[Term],
        is_stuck: bool,
    ) -> Vec<Proposal> {
        let patterns: Vec<_> = statements.iter().map(|&(it, _)| self.pattern(it)).collect();
        let mut matcher = Matcher::new(&mut self.executor.terms, &mut self.solver, present);
        matcher.is_stuck = is_stuck;
        let (mut proposals, none) = (Vec::new(), IndexSet::default());
        for (&(statement, earliest), pattern) in statements.iter().zip(patterns) {
            let made = state.made.get(&statement).unwrap_or(&none);
            let (tuples, latest) = match statement {
                Statement::Quantifier(_) => (
                    quantifier_tuples(&mut matcher, &pattern, state, is_stuck),
                    QUANTIFIER_GENERATIONS,
                ),
                Statement::Law(_) => (lemma_tuples(&mut matcher, &pattern), LEMMA_GENERATIONS),
            };
            for arguments in distinct(&mut matcher, tuples, state, made) {
                let generation = state.latest(matcher.terms, &arguments).max(earliest);
                if generation <= latest {
                    proposals.push(Proposal { statement, arguments, generation });
                }
            }
        }
        // An older term is nearer to what the user wrote.
        proposals.sort_by_key(|it| (it.generation, it.arguments.iter().max().copied()));
        proposals
    }

    /// The numbers at which the model has some quantifier of the query fail.
    pub fn witnesses(&mut self, query: &Query) -> Vec<Constant> {
        let constant = |&witness: &Term| match self.solver.value(&self.executor.terms, witness)? {
            Value::Int(number) => Some(Constant::Int(number)),
            Value::Big(number) => Some(Constant::Bigint(number)),
            _ => None,
        };
        query.instances.witnesses.iter().filter_map(constant).collect()
    }
}

fn complete(pattern: &Pattern, found: &Match) -> Option<Vec<Term>> {
    found[..pattern.arity].iter().copied().collect()
}

fn lemma_tuples(matcher: &mut Matcher, pattern: &Pattern) -> IndexSet<Vec<Term>> {
    matcher.find(pattern).iter().filter_map(|it| complete(pattern, it)).collect()
}

/// One tuple for each class that the model tells apart from the others, and from those `made`.
fn distinct(
    matcher: &mut Matcher,
    mut tuples: IndexSet<Vec<Term>>,
    state: &Instances,
    made: &IndexSet<Vec<Term>>,
) -> IndexSet<Vec<Term>> {
    tuples.retain(|tuple| !made.contains(tuple));
    tuples.sort_by_cached_key(|tuple| state.latest(matcher.terms, tuple));
    let mut kept = IndexSet::default();
    for tuple in tuples.into_iter().take(MOST_TUPLES) {
        let is_alike =
            |other: &Vec<Term>| tuple.iter().zip(other).all(|(&a, &b)| matcher.same(a, b));
        if !made.iter().chain(&kept).any(is_alike) {
            kept.insert(tuple);
        }
    }
    kept
}

/// The whole matches, and then every combination of what is suggested for each variable.
fn quantifier_tuples(
    matcher: &mut Matcher,
    pattern: &Pattern,
    state: &Instances,
    is_stuck: bool,
) -> IndexSet<Vec<Term>> {
    let mut found = matcher.find(pattern);
    let blank = pattern.blank(matcher.terms);
    for &(open, bound) in pattern.comparisons.iter().filter(|_| is_stuck) {
        for near in neighbours(matcher.terms, bound) {
            found.extend(matcher.matches(pattern, open, near, &blank));
        }
    }
    let each = (MOST_TUPLES as f64).powf(1.0 / pattern.arity as f64) as usize;
    let mut combinations = vec![Vec::new()];
    for (position, sort) in pattern.sorts(matcher.terms).into_iter().enumerate() {
        let mut choices: IndexSet<_> = blank[position].into_iter().collect();
        choices.extend(state.witnesses.iter().filter(|&&it| matcher.terms.sort(it) == sort));
        choices.extend(found.iter().filter_map(|it| it[position]));
        if is_stuck {
            choices.extend(plain_values(matcher, sort));
            choices.extend(state.in_hand.keys().filter(|&&it| matcher.terms.sort(it) == sort));
        }
        choices.sort_by_cached_key(|&choice| state.generation(matcher.terms, choice));
        choices.truncate(each);
        let longer = |start: &Vec<Term>| {
            choices.iter().map(|&choice| [&start[..], &[choice]].concat()).collect::<Vec<_>>()
        };
        combinations = combinations.iter().flat_map(longer).collect();
    }
    found.iter().filter_map(|it| complete(pattern, it)).chain(combinations).collect()
}

fn number(terms: &mut Terms, sort: Sort, value: i64) -> Term {
    if sort == Sort::INT { terms.int(value) } else { terms.big(value.into()) }
}

/// A bound, and for a number the values on either side of it.
fn neighbours(terms: &mut Terms, bound: Term) -> Vec<Term> {
    let sort = terms.sort(bound);
    if !sort.is_number() {
        return vec![bound];
    }
    let one = number(terms, sort, 1);
    vec![bound, terms.arith(Arith::Add, bound, one), terms.arith(Arith::Sub, bound, one)]
}

/// The constants of a sort, and the query's own terms of that sort, but for computed numbers.
fn plain_values(matcher: &mut Matcher, sort: Sort) -> Vec<Term> {
    let terms = &mut *matcher.terms;
    let mut found = match terms.kind(sort).clone() {
        SortKind::Bool => return vec![Term::FALSE, Term::TRUE],
        SortKind::Int | SortKind::Big => vec![number(terms, sort, 0)],
        SortKind::Opaque => Vec::new(),
        SortKind::Data(constructors) => {
            let constant = (0..constructors.len()).filter(|&tag| constructors[tag].is_empty());
            constant.map(|tag| terms.construct(sort, tag, &[])).collect()
        }
    };
    let is_plain = |&&term: &&Term| {
        terms.sort(term) == sort
            && !(sort.is_number() && (terms.is_value(term) || !terms.args(term).is_empty()))
    };
    found.extend(matcher.present.iter().filter(is_plain));
    found
}
