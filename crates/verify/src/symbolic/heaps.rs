//! The meaning of heaps and tokens. To the logic a token is its heap.
//!
//! A heap is known by two functions: whether it has a pointer, and the value there. A lookup in a
//! heap that was built is rewritten at once into lookups in its parts, so code that only reads and
//! writes needs no law. `heap_laws.rs` has what equations between heaps need besides.

use std::collections::BTreeSet;

use refrain_diagnostics::deep;
use refrain_ir::{HeapOp, HeapType, PrefOp, Primitive};
use refrain_logic::{Op, Sort, Term};
use rpds::HashTrieSet;
use rustc_hash::FxHashMap;

use super::Executor;
use super::sorts::{Meaning, SortKey};

/// A heap in terms of others.
#[derive(Clone, Copy)]
pub(super) enum Built {
    Empty,
    Put { heap: Term, pointer: Term, value: Term },
    Union(Term, Term),
    Restrict(Term, Term),
    Exclude(Term, Term),
    Choice(Term, Term, Term),
}

#[derive(Default)]
pub struct Heaps {
    /// The sorts of the pointers and the values of each sort of heaps.
    pub(super) sorts: FxHashMap<Sort, (Sort, Sort)>,
    built: FxHashMap<Term, Built>,
    /// The pointers that a heap has on its face, because they were put there.
    shown: FxHashMap<Term, HashTrieSet<Term>>,
    /// For a pointer that `alloc` gave: a heap that does not have it.
    outside: FxHashMap<Term, Term>,
    members: FxHashMap<(Term, Term), Term>,
    values: FxHashMap<(Term, Term), Term>,
}

impl Heaps {
    pub fn are_used(&self) -> bool {
        !self.sorts.is_empty()
    }

    fn shows(&self, heap: Term, pointer: Term) -> bool {
        self.shown.get(&heap).is_some_and(|shown| shown.contains(&pointer))
    }

    fn are_apart(&self, p: Term, q: Term) -> bool {
        let is_newer = |p, q| self.outside.get(&p).is_some_and(|&heap| self.shows(heap, q));
        is_newer(p, q) || is_newer(q, p)
    }
}

impl Executor<'_> {
    /// Each pointer that the definition looks up in an unknown heap of this one's sort.
    pub fn pointers_for(&self, heap: Term) -> Vec<Term> {
        let is_alike = |other| self.terms.sort(other) == self.terms.sort(heap);
        let looked_up = self.heaps.members.keys().filter(|(other, _)| is_alike(*other));
        let allocated = |pointer: &Term| self.heaps.outside.contains_key(pointer);
        let pointers = BTreeSet::from_iter(looked_up.map(|&(_, pointer)| pointer));
        pointers.into_iter().filter(|pointer| !allocated(pointer)).collect()
    }

    /// A token has the sort of heaps.
    pub(super) fn heap_sort(&mut self, payload: Sort) -> Sort {
        let [heap, pointer] = [HeapType::Heap, HeapType::Pointer].map(|wanted| {
            let decl = self.program.heap_decl(wanted).expect("`Pref` declares all three types");
            self.sort(SortKey::Named(decl, vec![payload]))
        });
        self.heaps.sorts.insert(heap, (pointer, payload));
        heap
    }

    /// The sorts of the pointers and the values of a heap.
    pub(super) fn heap_parts(&mut self, heap: Sort) -> (Sort, Sort) {
        if !self.heaps.sorts.contains_key(&heap) {
            let Some(SortKey::Named(_, payload)) = self.sorts.key(heap) else {
                unreachable!("only the library names these primitives, at their own types")
            };
            self.heap_sort(payload[0]);
        }
        self.heaps.sorts[&heap]
    }

    pub(super) fn heap_meaning(&mut self, op: HeapOp, args: &[Term], sort: Sort) -> Term {
        self.heap_parts(if op == HeapOp::Empty { sort } else { self.terms.sort(args[0]) });
        let built = match op {
            HeapOp::Empty => Built::Empty,
            HeapOp::Put => Built::Put { heap: args[0], pointer: args[1], value: args[2] },
            HeapOp::Union => Built::Union(args[0], args[1]),
            HeapOp::Restrict => Built::Restrict(args[0], args[1]),
            HeapOp::Exclude => Built::Exclude(args[0], args[1]),
            HeapOp::Mem => return self.has_cell(args[0], args[1]),
            HeapOp::At => {
                let (is_there, value) =
                    (self.has_cell(args[0], args[1]), self.cell(args[0], args[1]));
                let (some, none) =
                    (self.terms.construct(sort, 1, &[value]), self.terms.construct(sort, 0, &[]));
                return self.terms.ite(is_there, some, none);
            }
            HeapOp::Disjoint | HeapOp::SameDomain => return self.heap_symbol(op, args, sort),
        };
        let heap = self.heap_symbol(op, if op == HeapOp::Empty { &[] } else { args }, sort);
        self.heaps.built.insert(heap, built);
        if let Built::Put { heap: old, pointer, .. } = built {
            let shown = self.heaps.shown.get(&old).cloned().unwrap_or_default();
            self.heaps.shown.insert(heap, shown.insert(pointer));
        }
        heap
    }

    /// Each is the value that the contract of the operation describes.
    pub(super) fn pref_meaning(&mut self, op: PrefOp, args: &[Term], sort: Sort) -> Term {
        match op {
            PrefOp::Own => {
                self.heap_parts(sort);
                args[0]
            }
            PrefOp::Empty => self.heap_meaning(HeapOp::Empty, &[], sort),
            PrefOp::Read => self.cell(args[1], args[0]),
            PrefOp::Write => self.heap_meaning(HeapOp::Put, &[args[2], args[0], args[1]], sort),
            PrefOp::Keep => self.heap_meaning(HeapOp::Put, &[args[3], args[0], args[2]], sort),
            PrefOp::Join => self.heap_meaning(HeapOp::Union, args, sort),
            PrefOp::Equal => self.terms.eq(args[0], args[1]),
            PrefOp::Split => {
                let heap = self.terms.sort(args[1]);
                let halves = [HeapOp::Restrict, HeapOp::Exclude]
                    .map(|half| self.heap_meaning(half, &[args[1], args[0]], heap));
                self.terms.construct(sort, 0, &halves)
            }
            PrefOp::Alloc => {
                let (value, old) = (args[0], args[1]);
                let heap = self.terms.sort(old);
                let (pointer, _) = self.heap_parts(heap);
                let pointer = self.terms.fresh(pointer);
                self.heaps.outside.insert(pointer, old);
                // Written out, each allocation would take as long as all those before it.
                let folded = self.heap_symbol(HeapOp::Mem, &[old, pointer], Sort::BOOL);
                self.heaps.members.insert((old, pointer), folded);
                let new = self.heap_meaning(HeapOp::Put, &[old, pointer, value], heap);
                self.terms.construct(sort, 0, &[pointer, new])
            }
            PrefOp::Fetch | PrefOp::Numbered | PrefOp::Adopt => self.fresh(sort),
        }
    }

    pub(super) fn heap_symbol(&mut self, op: HeapOp, args: &[Term], sort: Sort) -> Term {
        self.uninterpreted(Meaning::Primitive(Primitive::Heap(op)), args, sort)
    }

    pub(super) fn built_heap(&self, heap: Term) -> Option<Built> {
        match (self.terms.op(heap), self.terms.args(heap)) {
            (Op::Ite, &[condition, a, b]) => Some(Built::Choice(condition, a, b)),
            _ => self.heaps.built.get(&heap).copied(),
        }
    }

    /// Whether a heap has a pointer.
    pub fn has_cell(&mut self, heap: Term, pointer: Term) -> Term {
        if let Some(&known) = self.heaps.members.get(&(heap, pointer)) {
            return known;
        }
        let found = deep(|| self.has_cell_by_parts(heap, pointer));
        self.heaps.members.insert((heap, pointer), found);
        found
    }

    pub(super) fn has_cell_by_parts(&mut self, whole: Term, at: Term) -> Term {
        match self.built_heap(whole) {
            None => self.heap_symbol(HeapOp::Mem, &[whole, at], Sort::BOOL),
            Some(_) if self.heaps.shows(whole, at) => Term::TRUE,
            Some(Built::Empty) => Term::FALSE,
            Some(Built::Put { heap, pointer, .. }) if self.heaps.shows(heap, pointer) => {
                self.has_cell(heap, at)
            }
            Some(Built::Put { heap, pointer, .. }) => {
                let (is_it, was_there) = (self.terms.eq(pointer, at), self.has_cell(heap, at));
                self.terms.or(is_it, was_there)
            }
            Some(Built::Union(a, b)) => {
                let [a, b] = [a, b].map(|it| self.has_cell(it, at));
                self.terms.or(a, b)
            }
            Some(Built::Restrict(a, b)) => {
                let [a, b] = [a, b].map(|it| self.has_cell(it, at));
                self.terms.and(a, b)
            }
            Some(Built::Exclude(a, b)) => {
                let [a, b] = [a, b].map(|it| self.has_cell(it, at));
                let is_outside = self.terms.not(b);
                self.terms.and(a, is_outside)
            }
            Some(Built::Choice(condition, a, b)) => {
                let [a, b] = [a, b].map(|it| self.has_cell(it, at));
                self.terms.ite(condition, a, b)
            }
        }
    }

    /// The value at a pointer. It means nothing unless the heap has that pointer.
    pub fn cell(&mut self, whole: Term, at: Term) -> Term {
        if let Some(&known) = self.heaps.values.get(&(whole, at)) {
            return known;
        }
        let found = deep(|| match self.built_heap(whole) {
            None | Some(Built::Empty) => self.folded_cell(whole, at),
            Some(Built::Put { pointer, value, .. }) if pointer == at => value,
            Some(Built::Put { heap, pointer, .. }) if self.heaps.are_apart(pointer, at) => {
                self.cell(heap, at)
            }
            Some(Built::Put { heap, pointer, value }) => {
                let (is_it, old) = (self.terms.eq(pointer, at), self.cell(heap, at));
                self.terms.ite(is_it, value, old)
            }
            Some(Built::Restrict(heap, _) | Built::Exclude(heap, _)) => self.cell(heap, at),
            Some(Built::Union(a, b)) => {
                let is_first = self.has_cell(a, at);
                self.either_cell(is_first, [a, b], at)
            }
            Some(Built::Choice(condition, a, b)) => self.either_cell(condition, [a, b], at),
        });
        self.heaps.values.insert((whole, at), found);
        found
    }

    fn either_cell(&mut self, is_first: Term, heaps: [Term; 2], at: Term) -> Term {
        let [a, b] = heaps.map(|heap| self.cell(heap, at));
        self.terms.ite(is_first, a, b)
    }

    pub(super) fn folded_cell(&mut self, heap: Term, at: Term) -> Term {
        let (_, payload) = self.heap_parts(self.terms.sort(heap));
        self.heap_symbol(HeapOp::At, &[heap, at], payload)
    }
}
