//! Choosing the laws of strings and immutable arrays that a model is missing. Any choice is sound.
//!
//! A read is followed down into the parts of what it reads. A sequence is *exposed* if it is used
//! as a whole, as in an equation; only then can it matter what it equals.

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::deep;
use refrain_logic::{Arith, Op, Sort, Term};
use refrain_solver::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Prover, Query};
use crate::symbolic::{Part, Read, SequenceLaw};

/// How many laws one round may state, since each doubling of a string doubles its reads.
const MOST_PER_ROUND: usize = 4096;
/// How many pairs of sequences are told apart or ordered in one round, and in one query.
const PAIRS_PER_ROUND: usize = 8;
const MOST_PAIRS: usize = 64;
/// How many calls of one function are compared, and how far into data a sequence is looked for.
const MOST_CALLS: usize = 24;
const DEEPEST_FIELD: usize = 6;
/// How many times reads are carried up into larger sequences, and how many into each.
const MOST_LIFTS: usize = 10;
const MOST_INDICES: usize = 64;

/// What one query has of these laws.
#[derive(Clone, Default)]
pub struct Stated {
    laws: FxHashSet<SequenceLaw>,
    pairs: usize,
    lifts: usize,
}

/// A sequence's value in the model.
type Class = (Sort, u32);

/// The sequences of a query, as one model has them.
#[derive(Default)]
pub struct Survey {
    present: Vec<Term>,
    reads: IndexMap<Class, Vec<Read>>,
    /// The built ones that are exposed.
    exposed: IndexMap<Class, Vec<Term>>,
}

impl Prover<'_> {
    pub(super) fn survey(&mut self, assertions: &[Term]) -> Survey {
        if !self.executor.sequences.is_used {
            return Survey::default();
        }
        let mut survey = Survey::default();
        let (present, mut whole) = (self.executor.terms.subterms(assertions), FxHashSet::default());
        for &term in present.iter().rev() {
            let executor = &self.executor;
            let exposes = match executor.terms.op(term) {
                Op::Ite => whole.contains(&term),
                _ => !executor.is_sequence_operation(term),
            };
            whole.extend(executor.terms.args(term).iter().copied().filter(|_| exposes));
            if let Some(read) = executor.sequences.read(term) {
                let class = self.class(read.sequence);
                class.into_iter().for_each(|it| survey.reads.entry(it).or_default().push(read));
            } else if whole.contains(&term) && executor.sequences.is_built(term) {
                let class = self.class(term);
                class.into_iter().for_each(|it| survey.exposed.entry(it).or_default().push(term));
            }
        }
        Survey { present, ..survey }
    }

    fn value(&mut self, term: Term) -> Option<Value> {
        self.solver.value(&self.executor.terms, term)
    }

    fn class(&mut self, sequence: Term) -> Option<Class> {
        let Value::Opaque(number) = self.value(sequence)? else { return None };
        Some((self.executor.terms.sort(sequence), number))
    }

    fn int(&mut self, term: Term) -> Option<i64> {
        let Value::Int(number) = self.value(term)? else { return None };
        Some(number)
    }

    fn length(&mut self, sequence: Term) -> Option<i64> {
        let (length, _) = self.executor.aside(|executor| executor.length(sequence));
        self.int(length)
    }

    fn has_element_law(&self, sequence: Term) -> bool {
        self.executor.sequences.is_built(sequence) || *self.executor.terms.op(sequence) == Op::Ite
    }

    /// The elements that are read and not stated, and the sequences that differ for no reason.
    pub(super) fn missing_laws(&mut self, stated: &Stated, survey: &Survey) -> Vec<SequenceLaw> {
        let mut laws = IndexSet::new();
        for (class, reads) in &survey.reads {
            for &read in reads {
                let own = self.has_element_law(read.sequence).then_some(&read.sequence);
                let equals = own.into_iter().chain(survey.exposed.get(class).into_iter().flatten());
                laws.extend(
                    equals.map(|&sequence| SequenceLaw::Element(Read { sequence, ..read })),
                );
            }
        }
        laws.retain(|law| !stated.laws.contains(law));
        let pairs = if stated.pairs < MOST_PAIRS { self.unequal(survey) } else { IndexSet::new() };
        let differences = pairs.into_iter().map(|(a, b)| SequenceLaw::Difference(a, b));
        let new = differences.filter(|law| !stated.laws.contains(law)).take(PAIRS_PER_ROUND);
        new.chain(laws).collect()
    }

    /// The pairs of sequences, latest first, that keep an equation false or two calls apart.
    fn unequal(&mut self, survey: &Survey) -> IndexSet<(Term, Term)> {
        let (mut found, mut calls) = (IndexSet::new(), FxHashMap::<Op, Vec<Term>>::default());
        let mut holders = FxHashMap::default();
        for &term in survey.present.iter().rev() {
            let terms = &self.executor.terms;
            let (op, args) = (terms.op(term).clone(), terms.args(term).to_vec());
            if !matches!(op, Op::Eq | Op::Apply(_))
                || self.executor.is_sequence_operation(term)
                || !args.iter().any(|&arg| {
                    let sort = self.executor.terms.sort(arg);
                    *holders.entry(sort).or_insert_with(|| self.holds_sequence(sort))
                })
            {
                continue;
            }
            if op == Op::Eq {
                found.extend(self.reasons(&[(args[0], args[1])], 0).unwrap_or_default());
                continue;
            }
            let others = calls.entry(op).or_default();
            for &other in others.iter() {
                if self.value(other) != self.value(term) {
                    let theirs = self.executor.terms.args(other).iter().copied();
                    let pairs: Vec<_> = args.iter().copied().zip(theirs).collect();
                    found.extend(self.reasons(&pairs, 0).unwrap_or_default());
                }
            }
            others.extend((others.len() < MOST_CALLS).then_some(term));
        }
        found
    }

    fn holds_sequence(&mut self, sort: Sort) -> bool {
        let (mut reached, mut visited) = (IndexSet::from([sort]), 0);
        while let Some(&next) = reached.get_index(visited) {
            reached.extend(self.executor.terms.constructors(next).iter().flatten());
            visited += 1;
        }
        reached.into_iter().any(|sort| self.executor.element_sort(sort).is_some())
    }

    /// The sequences of one length in which these pairs differ, unless they differ in more.
    fn reasons(&mut self, pairs: &[(Term, Term)], depth: usize) -> Option<Vec<(Term, Term)>> {
        let mut found = Vec::new();
        for &(a, b) in pairs {
            match (self.value(a)?, self.value(b)?) {
                (x, y) if x == y => {}
                (Value::Construct(tag, fields), Value::Construct(other, _))
                    if tag == other && depth < DEEPEST_FIELD =>
                {
                    let terms = &mut self.executor.terms;
                    let field = |index| (terms.select(tag, index, a), terms.select(tag, index, b));
                    let fields: Vec<_> = (0..fields.len()).map(field).collect();
                    found.extend(self.reasons(&fields, depth + 1)?);
                }
                _ => {
                    self.executor.element_sort(self.executor.terms.sort(a))?;
                    let is_literal = |it| self.executor.sequences.literal(it).is_some();
                    if is_literal(a) && is_literal(b) || self.length(a) != self.length(b) {
                        return None;
                    }
                    found.push((a.min(b), a.max(b)));
                }
            }
        }
        Some(found)
    }

    /// For when nothing else is left: the order of strings, and what an exposed sequence holds where
    /// its parts are read. So `a ^ b = a ^ c` tells of `b` and `c`.
    pub(super) fn further_laws(
        &mut self,
        stated: &mut Stated,
        survey: &Survey,
    ) -> Vec<SequenceLaw> {
        if stated.lifts == MOST_LIFTS {
            return Vec::new();
        }
        let (mut laws, mut indices) = (Vec::new(), FxHashMap::default());
        for (class, exposed) in &survey.exposed {
            let reads = survey.reads.get(class).into_iter().flatten();
            let mut seen: FxHashSet<_> = reads.filter_map(|read| self.int(read.index)).collect();
            for &sequence in exposed {
                let Some(sort) = self.executor.element_sort(class.0) else { continue };
                for (at, index) in self.indices(sequence, survey, &mut indices) {
                    let law = SequenceLaw::Element(Read { sequence, index, sort });
                    laws.extend(seen.insert(at).then_some(law));
                }
            }
        }
        let compared = survey.present.iter().filter_map(|&it| self.executor.compared_strings(it));
        let mut room = PAIRS_PER_ROUND;
        for (a, b) in compared.rev().collect::<IndexSet<_>>() {
            if self.class(a) == self.class(b) {
                continue;
            }
            let end = self.executor.first_difference(a, b);
            let end = if stated.laws.contains(&SequenceLaw::Order(a, b)) {
                self.int(end).unwrap_or(0)
            } else if room > 0 && stated.pairs < MOST_PAIRS {
                room -= 1;
                laws.push(SequenceLaw::Order(a, b));
                1
            } else {
                continue;
            };
            let known = [a, b].map(|it| self.indices(it, survey, &mut indices));
            let before = known.into_iter().flatten().filter(|&(at, _)| at < end);
            laws.extend(before.map(|(_, index)| SequenceLaw::Prefix(a, b, index)));
        }
        laws.retain(|law| !stated.laws.contains(law));
        stated.lifts += usize::from(!laws.is_empty());
        laws
    }

    /// The indices at which something is known of a sequence, by their values in the model.
    fn indices(
        &mut self,
        sequence: Term,
        survey: &Survey,
        known: &mut FxHashMap<Term, IndexMap<i64, Term>>,
    ) -> IndexMap<i64, Term> {
        if let Some(found) = known.get(&sequence) {
            return found.clone();
        }
        let reads = self.class(sequence).and_then(|class| survey.reads.get(&class));
        let mut candidates = Vec::from_iter(reads.into_iter().flatten().map(|read| read.index));
        let (parts, start) = self.executor.parts_of(sequence);
        for Part { sequence, shift } in parts {
            let inner = deep(|| self.indices(sequence, survey, known)).into_values();
            candidates.extend(inner.map(|it| self.executor.terms.arith(Arith::Add, it, shift)));
        }
        let written = self.executor.sequences.literal(sequence).map_or(0, |bytes| bytes.len());
        let written = (0..written.min(MOST_INDICES)).map(|it| self.executor.terms.int(it as i64));
        candidates.extend(start.into_iter().chain(written));

        let (mut found, length) = (IndexMap::new(), self.length(sequence).unwrap_or(0));
        for index in candidates {
            let at = self.int(index).filter(|at| (0..length).contains(at));
            if let Some(at) = at.filter(|_| found.len() < MOST_INDICES) {
                found.entry(at).or_insert(index);
            }
        }
        known.insert(sequence, found.clone());
        found
    }

    /// Adds these laws to a query, and follows their reads down to sequences that are not built.
    pub(super) fn state(&mut self, query: &mut Query, laws: Vec<SequenceLaw>) {
        let (mut pending, mut done) = (IndexSet::<SequenceLaw>::from_iter(laws), 0);
        while let Some(&law) = pending.get_index(done).filter(|_| done < MOST_PER_ROUND) {
            done += 1;
            let stated = &mut query.sequences;
            if !stated.laws.insert(law) {
                continue;
            }
            stated.pairs +=
                usize::from(matches!(law, SequenceLaw::Difference(..) | SequenceLaw::Order(..)));
            let (facts, mut reads) = self.executor.sequence_facts(law);
            self.include(query, facts);
            reads.retain(|read| self.has_element_law(read.sequence));
            pending.extend(reads.into_iter().map(SequenceLaw::Element));
        }
    }
}
