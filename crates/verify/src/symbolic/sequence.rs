//! Strings and immutable arrays: opaque values that have a length and elements.
//!
//! The length of one that is built is a fact at once. Its elements would need a quantifier, so its
//! recipe is kept, and `elements.rs` states them one index at a time.

use std::sync::Arc;

use refrain_diagnostics::deep;
use refrain_ir::{IarrayOp, MAX_LENGTH, Scalar, StringOp, VarId};
use refrain_logic::{Arith, Op, Sort, Term};
use rustc_hash::FxHashMap;

use super::sorts::{Meaning, SortKey};
use super::{Executor, Fact, Stance, Val};

/// The library's functions whose result holds what their argument gives at each index.
const TABULATORS: [&str; 2] = ["String.init", "Iarray.init"];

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

/// What is written over a range.
#[derive(Clone, Copy)]
pub enum Patch {
    Element(Term),
    Copy { source: Term, from: Term },
}

#[derive(Clone)]
pub(super) enum Recipe<'p> {
    Bytes(Arc<[u8]>),
    Append(Term, Term),
    Sub {
        of: Term,
        position: Term,
    },
    Repeat(Term),
    /// As long as `of` whatever the range, of which any part outside is ignored.
    Overwrite {
        of: Term,
        position: Term,
        count: Term,
        patch: Patch,
    },
    Table(Val<'p>, Stance),
}

/// An element that a term stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Read {
    pub sequence: Term,
    pub index: Term,
    pub sort: Sort,
}

#[derive(Default)]
pub struct Sequences<'p> {
    /// How each one was built, with the condition under which that gives its elements.
    pub(super) built: FxHashMap<Term, (Recipe<'p>, Term)>,
    reads: FxHashMap<Term, Read>,
    /// Every read that is made while this is set.
    pub(super) watched: Option<Vec<Read>>,
    /// The sequence that each one has its length from, through writes and branches.
    origins: FxHashMap<Term, Term>,
    pub(super) element_sorts: FxHashMap<Sort, Option<Sort>>,
    /// Whether anything has been said of any sequence.
    pub is_used: bool,
}

impl Sequences<'_> {
    pub fn is_built(&self, term: Term) -> bool {
        self.built.contains_key(&term)
    }

    pub fn read(&self, term: Term) -> Option<Read> {
        self.reads.get(&term).copied()
    }

    pub fn literal(&self, term: Term) -> Option<&Arc<[u8]>> {
        match self.built.get(&term)? {
            (Recipe::Bytes(bytes), _) => Some(bytes),
            _ => None,
        }
    }

    /// Every string literal, in the order that they were met.
    pub fn literals(&self) -> Vec<(Term, Arc<[u8]>)> {
        let literal = |&term: &Term| Some((term, self.literal(term)?.clone()));
        let mut literals: Vec<_> = self.built.keys().filter_map(literal).collect();
        literals.sort();
        literals
    }
}

impl<'p> Executor<'p> {
    pub fn length(&mut self, sequence: Term) -> Term {
        let origin = self.origin(sequence);
        self.own_length(origin)
    }

    fn own_length(&mut self, sequence: Term) -> Term {
        let length =
            self.uninterpreted(Meaning::Sequence(SequenceOp::Length), &[sequence], Sort::INT);
        let is_possible = self.between(0, length, MAX_LENGTH);
        self.learn_everywhere(is_possible);
        length
    }

    /// A run of writes has one term for its length, so no proof has to walk along it.
    fn origin(&mut self, sequence: Term) -> Term {
        if let Some(&origin) = self.sequences.origins.get(&sequence) {
            return origin;
        }
        let (Op::Ite, &[_, a, b]) = (self.terms.op(sequence), self.terms.args(sequence)) else {
            return sequence;
        };
        let [a, b] = [a, b].map(|branch| deep(|| self.origin(branch)));
        *self.sequences.origins.entry(sequence).or_insert(if a == b { a } else { sequence })
    }

    /// Out of range it is some value of the sort, and in a string still a byte.
    pub fn element(&mut self, sequence: Term, index: Term, sort: Sort) -> Term {
        let element =
            self.uninterpreted(Meaning::Sequence(SequenceOp::Get), &[sequence, index], sort);
        let read = Read { sequence, index, sort };
        self.sequences.reads.insert(element, read);
        self.sequences.watched.iter_mut().for_each(|watched| watched.push(read));
        let fits = self.may_be_element(sequence, element);
        self.learn_everywhere(fits);
        element
    }

    /// For a fact that rests on no path. Without one, the solver can use it as an interval.
    pub(super) fn learn_everywhere(&mut self, fact: Term) {
        self.sequences.is_used = true;
        if fact != Term::TRUE {
            self.record(Fact::Holds(fact));
        }
    }

    /// A term of type `char` is a byte only on the path where the code holds it.
    fn may_be_element(&mut self, sequence: Term, value: Term) -> Term {
        let is_string = self.terms.sort(sequence) == self.sort(SortKey::Scalar(Scalar::String));
        if is_string { self.between(0, value, 255) } else { Term::TRUE }
    }

    pub(super) fn learn_length(&mut self, sequence: Term, length: Term) {
        let found = self.own_length(sequence);
        let same = self.terms.eq(found, length);
        self.learn(same);
    }

    pub(super) fn string_literal(&mut self, bytes: &Arc<[u8]>) -> Term {
        let sort = self.sort(SortKey::Scalar(Scalar::String));
        let term = self.uninterpreted(Meaning::String(bytes.clone()), &[], sort);
        self.sequences.built.insert(term, (Recipe::Bytes(bytes.clone()), Term::TRUE));
        let number = self.uninterpreted(Meaning::StringNumber, &[term], Sort::INT);
        for (found, known) in [(self.own_length(term), bytes.len()), (number, term.index())] {
            let known = self.terms.int(known as i64);
            let same = self.terms.eq(found, known);
            self.learn_everywhere(same);
        }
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
        for (index, &element) in elements.iter().enumerate() {
            let index = self.terms.int(index as i64);
            let found = self.element(term, index, self.terms.sort(element));
            let same = self.terms.eq(found, element);
            self.learn(same);
        }
        term
    }

    pub(super) fn is_index(&mut self, sequence: Term, index: Term) -> Term {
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

    pub(super) fn built_length(&mut self, op: SequenceOp, args: &[Term]) -> Term {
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
        let (mut domain, length) = (self.sequence_domain(op, args), self.built_length(op, args));
        if let Recipe::Repeat(element) = recipe {
            let fits = self.may_be_element(term, element);
            domain = self.terms.and(domain, fits);
        }
        self.sequences.built.insert(term, (recipe, domain));
        self.learn_length(term, length);
        term
    }

    /// `of` with `count` elements replaced, from `position` on.
    pub(super) fn overwritten(
        &mut self,
        of: Term,
        position: Term,
        count: Term,
        patch: Patch,
    ) -> Term {
        let (args, fits) = match patch {
            Patch::Element(it) => (vec![of, position, count, it], self.may_be_element(of, it)),
            Patch::Copy { source, from } => (vec![of, position, count, source, from], Term::TRUE),
        };
        let term = self.uninterpreted(Meaning::Overwrite, &args, self.terms.sort(of));
        self.sequences.built.insert(term, (Recipe::Overwrite { of, position, count, patch }, fits));
        self.keep_length(term, of);
        term
    }

    /// Defines a new term to be as long as `of`.
    pub(super) fn keep_length(&mut self, term: Term, of: Term) {
        let origin = self.origin(of);
        self.sequences.origins.insert(term, origin);
        let [own, before] = [term, origin].map(|it| self.own_length(it));
        let same = self.terms.eq(own, before);
        self.learn_everywhere(same);
    }

    pub(super) fn updated(&mut self, of: Term, index: Term, value: Term) -> Term {
        let one = self.terms.int(1);
        self.overwritten(of, index, one, Patch::Element(value))
    }

    /// The results of a total function, which on this path has returned at every index.
    pub(super) fn tabulated(&mut self, length: Term, function: &Val<'p>, sort: Sort) -> Term {
        let (term, stance) = (self.fresh(sort), self.trusting(|this| this.stance));
        let function = Val { ty: self.seen(&function.ty), ..function.clone() };
        self.sequences.built.insert(term, (Recipe::Table(function, stance), self.scope.path));
        self.learn_length(term, length);
        term
    }

    /// Whether a call of it is `tabulated`, which no contract can say of a function that may be partial.
    pub(super) fn is_tabulator(&self, function: VarId) -> bool {
        TABULATORS.contains(&self.program[function].name.as_str())
            && self.program.is_library_var(function)
    }

    /// There are finitely many strings, so their order is that of their places in a list of all.
    pub(super) fn string_precedes(&mut self, a: Term, b: Term) -> Term {
        if let Some((a, b)) = self.sequences.literal(a).zip(self.sequences.literal(b)) {
            return self.terms.bool(a < b);
        }
        let [a, b] = [a, b].map(|string| {
            let rank = self.uninterpreted(Meaning::Rank, &[string], Sort::BIG);
            let ranked = self.uninterpreted(Meaning::Ranked, &[rank], self.terms.sort(string));
            let is_unique = self.terms.eq(ranked, string);
            self.learn_everywhere(is_unique);
            rank
        });
        self.terms.lt(a, b)
    }
}
