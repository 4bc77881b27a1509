//! Strings and immutable arrays: opaque values that have a length and elements.
//!
//! The length of one that is built is a fact at once. Its elements would need a quantifier, so
//! they are stated one index at a time, for the reads that a model shows to matter.

use std::sync::Arc;

use refrain_ir::{IarrayOp, MAX_LENGTH, Scalar, StringOp};
use refrain_logic::{Arith, Sort, Term};
use rustc_hash::FxHashMap;

use super::sorts::{Meaning, SortKey};
use super::{Executor, FactId, Scope, Val};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SequenceOp {
    Length,
    Get,
    Append,
    Sub,
    Make,
}

macro_rules! same_operations {
    ($($family:ident),*) => {$(
        impl From<$family> for SequenceOp {
            fn from(op: $family) -> SequenceOp {
                match op {
                    $family::Length => SequenceOp::Length,
                    $family::Get => SequenceOp::Get,
                    $family::Append => SequenceOp::Append,
                    $family::Sub => SequenceOp::Sub,
                    $family::Make => SequenceOp::Make,
                }
            }
        }
    )*};
}

same_operations!(IarrayOp, StringOp);

#[derive(Clone)]
enum Recipe {
    Bytes(Arc<[u8]>),
    Append(Term, Term),
    Sub { of: Term, position: Term },
    Repeat(Term),
}

#[derive(Default)]
pub struct Sequences {
    /// How each one was built, with the condition for that to have returned.
    built: FxHashMap<Term, (Recipe, Term)>,
    /// Each term that is an element, with its sequence and its index.
    reads: FxHashMap<Term, (Term, Term)>,
}

impl Sequences {
    pub fn is_empty(&self) -> bool {
        self.built.is_empty() || self.reads.is_empty()
    }

    pub fn is_built(&self, term: Term) -> bool {
        self.built.contains_key(&term)
    }

    /// The sequence and the index, if the term is an element.
    pub fn read(&self, term: Term) -> Option<(Term, Term)> {
        self.reads.get(&term).copied()
    }

    /// Every string literal, in the order that they were met.
    pub fn literals(&self) -> Vec<(Term, Arc<[u8]>)> {
        let literal = |(&term, (recipe, _)): (&Term, &(Recipe, Term))| match recipe {
            Recipe::Bytes(bytes) => Some((term, bytes.clone())),
            _ => None,
        };
        let mut literals: Vec<_> = self.built.iter().filter_map(literal).collect();
        literals.sort();
        literals
    }
}

impl<'p> Executor<'p> {
    pub fn length(&mut self, sequence: Term) -> Term {
        let length =
            self.uninterpreted(Meaning::Sequence(SequenceOp::Length), &[sequence], Sort::INT);
        let is_possible = self.between(0, length, MAX_LENGTH);
        self.learn(is_possible);
        length
    }

    pub fn element(&mut self, sequence: Term, index: Term, sort: Sort) -> Term {
        let element =
            self.uninterpreted(Meaning::Sequence(SequenceOp::Get), &[sequence, index], sort);
        self.sequences.reads.insert(element, (sequence, index));
        element
    }

    fn learn_length(&mut self, sequence: Term, length: Term) {
        let found = self.length(sequence);
        let same = self.terms.eq(found, length);
        self.learn(same);
    }

    pub(super) fn string_literal(&mut self, bytes: &Arc<[u8]>) -> Term {
        let sort = self.sort(SortKey::Scalar(Scalar::String));
        let term = self.uninterpreted(Meaning::String(bytes.clone()), &[], sort);
        self.sequences.built.insert(term, (Recipe::Bytes(bytes.clone()), Term::TRUE));
        let length = self.terms.int(bytes.len() as i64);
        self.learn_length(term, length);
        let number = self.uninterpreted(Meaning::StringNumber, &[term], Sort::INT);
        let own = self.terms.int(term.index() as i64);
        let numbered = self.terms.eq(number, own);
        self.learn(numbered);
        term
    }

    pub(super) fn iarray_literal(
        &mut self,
        elements: impl Iterator<Item = Val<'p>>,
        sort: Sort,
    ) -> Term {
        let elements: Vec<_> = elements.map(|element| element.term).collect();
        let term = self.uninterpreted(Meaning::Elements, &elements, sort);
        let length = self.terms.int(elements.len() as i64);
        self.learn_length(term, length);
        self.learn_elements(term, &elements);
        term
    }

    fn learn_elements(&mut self, sequence: Term, elements: &[Term]) {
        for (index, &element) in elements.iter().enumerate() {
            let index = self.terms.int(index as i64);
            let found = self.element(sequence, index, self.terms.sort(element));
            let same = self.terms.eq(found, element);
            self.learn(same);
        }
    }

    fn is_index(&mut self, sequence: Term, index: Term) -> Term {
        let (zero, length) = (self.terms.int(0), self.length(sequence));
        let (above, below) = (self.terms.le(zero, index), self.terms.lt(index, length));
        self.terms.and(above, below)
    }

    pub(super) fn sequence_domain(&mut self, op: SequenceOp, args: &[Term]) -> Term {
        match op {
            SequenceOp::Length => Term::TRUE,
            SequenceOp::Get => self.is_index(args[0], args[1]),
            SequenceOp::Append => {
                let length = self.built_length(op, args);
                self.between(0, length, MAX_LENGTH)
            }
            SequenceOp::Make => self.between(0, args[0], MAX_LENGTH),
            SequenceOp::Sub => {
                // Both are bounded first, so that their sum cannot wrap.
                let [position, count] = [args[1], args[2]].map(|n| self.between(0, n, MAX_LENGTH));
                let (end, length) =
                    (self.terms.arith(Arith::Add, args[1], args[2]), self.length(args[0]));
                let (bounded, fits) = (self.terms.and(position, count), self.terms.le(end, length));
                self.terms.and(bounded, fits)
            }
        }
    }

    fn built_length(&mut self, op: SequenceOp, args: &[Term]) -> Term {
        match op {
            SequenceOp::Append => {
                let (left, right) = (self.length(args[0]), self.length(args[1]));
                self.terms.arith(Arith::Add, left, right)
            }
            SequenceOp::Sub => args[2],
            SequenceOp::Make => args[0],
            SequenceOp::Length | SequenceOp::Get => unreachable!("these build nothing"),
        }
    }

    pub(super) fn sequence_meaning(&mut self, op: SequenceOp, args: &[Term], sort: Sort) -> Term {
        let recipe = match op {
            SequenceOp::Length => return self.length(args[0]),
            SequenceOp::Get => return self.element(args[0], args[1], sort),
            SequenceOp::Append => Recipe::Append(args[0], args[1]),
            SequenceOp::Sub => Recipe::Sub { of: args[0], position: args[1] },
            SequenceOp::Make => Recipe::Repeat(args[1]),
        };
        let term = self.uninterpreted(Meaning::Sequence(op), args, sort);
        let (domain, length) = (self.sequence_domain(op, args), self.built_length(op, args));
        self.sequences.built.insert(term, (recipe, domain));
        self.learn_length(term, length);
        term
    }

    /// The facts that give the element of a `built` sequence at an index. They hold on every path.
    pub fn element_facts(&mut self, built: Term, index: Term, sort: Sort) -> Option<FactId> {
        let (recipe, domain) = self.sequences.built[&built].clone();
        self.within(Scope { path: domain, ..Scope::default() }, |this| {
            let value = match recipe {
                Recipe::Bytes(bytes) => {
                    let codes: Vec<_> =
                        bytes.iter().map(|&byte| this.terms.int(i64::from(byte))).collect();
                    this.learn_elements(built, &codes);
                    return this.scope.known;
                }
                Recipe::Repeat(element) => element,
                Recipe::Sub { of, position } => {
                    let index = this.terms.arith(Arith::Add, position, index);
                    this.element(of, index, sort)
                }
                Recipe::Append(left, right) => {
                    let middle = this.length(left);
                    let (is_left, rest) =
                        (this.terms.lt(index, middle), this.terms.arith(Arith::Sub, index, middle));
                    let (left, right) =
                        (this.element(left, index, sort), this.element(right, rest, sort));
                    this.terms.ite(is_left, left, right)
                }
            };
            let (exists, found) = (this.is_index(built, index), this.element(built, index, sort));
            let same = this.terms.eq(found, value);
            this.under(exists, |this| this.learn(same));
            this.scope.known
        })
    }
}
