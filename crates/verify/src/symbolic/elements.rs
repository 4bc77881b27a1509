//! The laws of strings and immutable arrays, one instance at a time. Each is true by itself, on
//! every path, so the prover may ask for any that it likes.

use refrain_diagnostics::Span;
use refrain_ir::{DeclKind, Scalar};
use refrain_logic::{Arith, Op, Sort, Term, Terms};

use super::sequence::{Patch, Read, Recipe};
use super::sorts::{Meaning, SortKey};
use super::{Executor, FactId, Scope, Val};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SequenceLaw {
    /// What is at this index of a sequence that is built, or chosen by a condition.
    Element(Read),
    /// Two sequences of one length are equal, or differ at some index.
    Difference(Term, Term),
    /// Two strings are in the order of their first difference.
    Order(Term, Term),
    /// Two strings agree at this index, if it is before their first difference.
    Prefix(Term, Term, Term),
}

/// A sequence that another takes elements from: index `i` of it is index `i + shift` of the other.
pub struct Part {
    pub sequence: Term,
    pub shift: Term,
}

impl<'p> Executor<'p> {
    /// The facts of a law, and the reads that they make.
    pub fn sequence_facts(&mut self, law: SequenceLaw) -> (Option<FactId>, Vec<Read>) {
        self.sequences.watched = Some(Vec::new());
        let facts = self.within(Scope::default(), |this| {
            match law {
                SequenceLaw::Element(read) => this.learn_element(read),
                SequenceLaw::Difference(a, b) => this.learn_difference(a, b),
                SequenceLaw::Order(a, b) => this.learn_order(a, b),
                SequenceLaw::Prefix(a, b, index) => this.learn_prefix(a, b, index),
            }
            this.scope.known
        });
        (facts, self.sequences.watched.take().unwrap_or_default())
    }

    /// The sort of the elements, if a value of this sort is nothing but its elements. An `array` is more.
    pub fn element_sort(&mut self, sort: Sort) -> Option<Sort> {
        let program = self.program;
        let sorts = &self.sorts;
        *self.sequences.element_sorts.entry(sort).or_insert_with(|| match sorts.key(sort)? {
            SortKey::Scalar(Scalar::String) => Some(Sort::INT),
            SortKey::Named(decl, parts) if matches!(program[*decl].kind, DeclKind::Iarray) => {
                Some(parts[0])
            }
            _ => None,
        })
    }

    /// Whether the laws here say all that there is to say of the head of this term.
    pub fn is_sequence_operation(&self, term: Term) -> bool {
        use Meaning::{Overwrite, Ranked, Sequence, StringNumber};
        matches!(self.meaning_of(term), Some(Sequence(_) | Overwrite | StringNumber | Ranked))
    }

    /// The two strings, if the term compares them.
    pub fn compared_strings(&self, term: Term) -> Option<(Term, Term)> {
        let (Op::Le, &[a, b]) = (self.terms.op(term), self.terms.args(term)) else { return None };
        let string =
            |it| (self.meaning_of(it) == Some(&Meaning::Rank)).then(|| self.terms.args(it)[0]);
        string(a).zip(string(b)).map(|(a, b)| (a.min(b), a.max(b)))
    }

    fn meaning_of(&self, term: Term) -> Option<&Meaning> {
        let Op::Apply(symbol) = self.terms.op(term) else { return None };
        self.sorts.meanings.get(symbol)
    }

    /// What a sequence is made of, and the index at which elements of its own start, if it has any.
    pub fn parts_of(&mut self, sequence: Term) -> (Vec<Part>, Option<Term>) {
        let zero = self.terms.int(0);
        let part = |sequence, shift| Part { sequence, shift };
        if let (Op::Ite, &[_, a, b]) = (self.terms.op(sequence), self.terms.args(sequence)) {
            return (vec![part(a, zero), part(b, zero)], None);
        }
        match self.sequences.built.get(&sequence).map(|(recipe, _)| recipe.clone()) {
            None => (Vec::new(), None),
            Some(Recipe::Bytes(_) | Recipe::Repeat(_) | Recipe::Table(..)) => {
                (Vec::new(), Some(zero))
            }
            Some(Recipe::Append(left, right)) => {
                let middle = self.isolated(|this| this.length(left));
                (vec![part(left, zero), part(right, middle)], None)
            }
            Some(Recipe::Sub { of, position }) => {
                (vec![part(of, self.terms.arith(Arith::Sub, zero, position))], None)
            }
            Some(Recipe::Overwrite { of, position, patch, .. }) => match patch {
                Patch::Element(_) => (vec![part(of, zero)], Some(position)),
                Patch::Copy { source, from } => {
                    let shift = self.terms.arith(Arith::Sub, position, from);
                    (vec![part(of, zero), part(source, shift)], None)
                }
            },
        }
    }

    fn learn_element(&mut self, Read { sequence, index, sort }: Read) {
        let found = self.element(sequence, index, sort);
        let value = match (self.terms.op(sequence), self.terms.args(sequence)) {
            (Op::Ite, &[condition, a, b]) => {
                let [a, b] = [a, b].map(|branch| self.element(branch, index, sort));
                self.terms.ite(condition, a, b)
            }
            _ => {
                let Some((recipe, domain)) = self.sequences.built.get(&sequence).cloned() else {
                    return;
                };
                let exists = self.is_index(sequence, index);
                self.scope.path = self.terms.and(domain, exists);
                self.element_by(recipe, index, sort)
            }
        };
        let same = self.terms.eq(found, value);
        self.learn(same);
    }

    fn element_by(&mut self, recipe: Recipe<'p>, index: Term, sort: Sort) -> Term {
        match recipe {
            Recipe::Bytes(bytes) => look_up(&mut self.terms, &runs(&bytes), index),
            Recipe::Repeat(element) => element,
            Recipe::Sub { of, position } => {
                let index = self.terms.arith(Arith::Add, position, index);
                self.element(of, index, sort)
            }
            Recipe::Append(left, right) => {
                let middle = self.length(left);
                let (is_left, rest) =
                    (self.terms.lt(index, middle), self.terms.arith(Arith::Sub, index, middle));
                let (left, right) =
                    (self.element(left, index, sort), self.element(right, rest, sort));
                self.terms.ite(is_left, left, right)
            }
            Recipe::Overwrite { of, position, count, patch } => {
                let is_written = self.is_within(index, position, count);
                let new = match patch {
                    Patch::Element(element) => element,
                    Patch::Copy { source, from } => {
                        let offset = self.terms.arith(Arith::Sub, index, position);
                        let index = self.terms.arith(Arith::Add, from, offset);
                        self.element(source, index, sort)
                    }
                };
                if is_written == Term::TRUE {
                    return new;
                }
                let of = self.last_to_touch(of, index);
                let old = self.element(of, index, sort);
                self.terms.ite(is_written, new, old)
            }
            Recipe::Table(function, stance) => self.with_stance(stance, true, |this| {
                let (ty, source) = (this.parameter_ty(&function.ty), Span::default());
                let index = Val { term: index, ty, source };
                let result = this.apply_once(&function, &index, true, false, source);
                this.assumed(result).term
            }),
        }
    }

    fn is_within(&mut self, index: Term, position: Term, count: Term) -> Term {
        if self.terms.as_int(count) == Some(1) {
            return self.terms.eq(index, position);
        }
        let end = self.terms.arith(Arith::Add, position, count);
        let (above, below) = (self.terms.le(position, index), self.terms.lt(index, end));
        self.terms.and(above, below)
    }

    /// Passes over the writes that plainly miss an index.
    fn last_to_touch(&mut self, mut sequence: Term, index: Term) -> Term {
        while let Some(&(Recipe::Overwrite { of, position, count, .. }, _)) =
            self.sequences.built.get(&sequence)
            && self.is_within(index, position, count) == Term::FALSE
        {
            sequence = of;
        }
        sequence
    }

    /// Where two sequences first differ, or else where the shorter ends.
    pub fn first_difference(&mut self, a: Term, b: Term) -> Term {
        self.uninterpreted(Meaning::FirstDifference, &[a, b], Sort::INT)
    }

    /// Goes on where the two are not equal, and gives their elements at an index.
    fn elements_of_unequal(&mut self, a: Term, b: Term, index: Term) -> [Term; 2] {
        let sort = self.element_sort(self.terms.sort(a)).expect("only sequences have these laws");
        let equal = self.terms.eq(a, b);
        self.scope.path = self.terms.not(equal);
        [a, b].map(|sequence| self.element(sequence, index, sort))
    }

    fn learn_difference(&mut self, a: Term, b: Term) {
        let index = self.first_difference(a, b);
        let [x, y] = self.elements_of_unequal(a, b, index);
        let (m, n, exists) = (self.length(a), self.length(b), self.is_index(a, index));
        let (same_length, same) = (self.terms.eq(m, n), self.terms.eq(x, y));
        let differ = self.terms.not(same);
        self.restrict(same_length);
        self.learn(exists);
        self.learn(differ);
    }

    fn learn_order(&mut self, a: Term, b: Term) {
        let (index, precedes) = (self.first_difference(a, b), self.string_precedes(a, b));
        let [x, y] = self.elements_of_unequal(a, b, index);
        let (zero, m, n) = (self.terms.int(0), self.length(a), self.length(b));
        for (low, high) in [(zero, index), (index, m), (index, n)] {
            let is_bounded = self.terms.le(low, high);
            self.learn(is_bounded);
        }
        let terms = &mut self.terms;
        let [in_a, in_b] = [m, n].map(|length| terms.lt(index, length));
        let in_both = terms.and(in_a, in_b);
        let (left, right) = (terms.ite(in_both, x, m), terms.ite(in_both, y, n));
        let (less, greater) = (terms.lt(left, right), terms.lt(right, left));
        let decides = terms.ite(precedes, less, greater);
        self.learn(decides);
    }

    fn learn_prefix(&mut self, a: Term, b: Term, index: Term) {
        let (zero, end) = (self.terms.int(0), self.first_difference(a, b));
        let [x, y] = self.elements_of_unequal(a, b, index);
        let (is_before, same) = (self.is_within(index, zero, end), self.terms.eq(x, y));
        self.restrict(is_before);
        self.learn(same);
    }
}

/// From `start` on, each byte is the one before it, or if it `rises` the next code.
struct Run {
    start: i64,
    first: i64,
    rises: bool,
}

/// An alphabet is a few runs, so a lookup in it is a few cases and not one for each byte.
fn runs(bytes: &[u8]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (start, first) in (0..).zip(bytes.iter().map(|&byte| i64::from(byte))) {
        match runs.last_mut() {
            Some(run) if first == run.first + i64::from(run.rises) * (start - run.start) => {}
            Some(run) if start == run.start + 1 && first == run.first + 1 => run.rises = true,
            _ => runs.push(Run { start, first, rises: false }),
        }
    }
    runs
}

/// The byte at an index that is in range.
fn look_up(terms: &mut Terms, runs: &[Run], index: Term) -> Term {
    match *runs {
        [] => terms.int(0),
        [Run { first, rises: false, .. }] => terms.int(first),
        [Run { start, first, rises: true }] => {
            let offset = terms.int(first - start);
            terms.arith(Arith::Add, index, offset)
        }
        _ => {
            let (early, late) = runs.split_at(runs.len() / 2);
            let middle = terms.int(late[0].start);
            match terms.lt(index, middle) {
                Term::TRUE => look_up(terms, early, index),
                Term::FALSE => look_up(terms, late, index),
                is_early => {
                    let [early, late] = [early, late].map(|half| look_up(terms, half, index));
                    terms.ite(is_early, early, late)
                }
            }
        }
    }
}
