//! The laws of heaps as wholes. Each is true of all finite maps, and has no quantifier.

use refrain_ir::{HeapOp, Primitive};
use refrain_logic::{Op, Sort, Term};

use super::Executor;
use super::sorts::Meaning;

/// A claim about two heaps that holds if it holds at every pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pointwise {
    Equal,
    Disjoint,
    SameDomain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HeapLaw {
    /// Whether a built heap has a pointer follows from its parts.
    Member { heap: Term, at: Term },
    /// So does the value there.
    Value { heap: Term, at: Term },
    /// A claim that is true holds at this pointer.
    Holds(Pointwise, [Term; 2], Term),
    /// A claim that is false fails at its witness.
    Fails(Pointwise, [Term; 2]),
}

impl Executor<'_> {
    pub fn heap_operation(&self, term: Term) -> Option<HeapOp> {
        let Op::Apply(symbol) = self.terms.op(term) else { return None };
        let &Meaning::Primitive(Primitive::Heap(op)) = self.sorts.meanings.get(symbol)? else {
            return None;
        };
        Some(op)
    }

    pub fn is_heap_symbol(&self, term: Term) -> bool {
        let Op::Apply(symbol) = self.terms.op(term) else { return false };
        let meaning = self.sorts.meanings.get(symbol);
        matches!(meaning, Some(Meaning::Primitive(Primitive::Heap(_)) | Meaning::HeapWitness(_)))
    }

    /// If this is a sort of heaps: that of their pointers.
    pub fn pointer_sort(&self, heap: Sort) -> Option<Sort> {
        self.heaps.sorts.get(&heap).map(|&(pointer, _)| pointer)
    }

    pub fn is_built_heap(&self, heap: Term) -> bool {
        self.built_heap(heap).is_some()
    }

    /// A pointer at which the claim fails, if there is one.
    pub fn heap_witness(&mut self, claim: Pointwise, heaps: [Term; 2]) -> Term {
        let (pointer, _) = self.heap_parts(self.terms.sort(heaps[0]));
        self.uninterpreted(Meaning::HeapWitness(claim), &heaps, pointer)
    }

    pub fn heap_law(&mut self, law: HeapLaw) -> Term {
        match law {
            HeapLaw::Member { heap, at } => {
                let folded = self.heap_symbol(HeapOp::Mem, &[heap, at], Sort::BOOL);
                let by_parts = self.has_cell_by_parts(heap, at);
                self.terms.eq(folded, by_parts)
            }
            HeapLaw::Value { heap, at } => {
                let (folded, by_parts) = (self.folded_cell(heap, at), self.cell(heap, at));
                let (is_there, same) = (self.has_cell(heap, at), self.terms.eq(folded, by_parts));
                self.terms.implies(is_there, same)
            }
            HeapLaw::Holds(claim, heaps, at) => {
                let (everywhere, here) =
                    (self.of_heaps(claim, heaps), self.at_cell(claim, heaps, at));
                self.terms.implies(everywhere, here)
            }
            HeapLaw::Fails(claim, heaps) => {
                let at = self.heap_witness(claim, heaps);
                let (everywhere, here) =
                    (self.of_heaps(claim, heaps), self.at_cell(claim, heaps, at));
                self.terms.implies(here, everywhere)
            }
        }
    }

    fn of_heaps(&mut self, claim: Pointwise, heaps: [Term; 2]) -> Term {
        match claim {
            Pointwise::Equal => self.terms.eq(heaps[0], heaps[1]),
            Pointwise::Disjoint => self.heap_symbol(HeapOp::Disjoint, &heaps, Sort::BOOL),
            Pointwise::SameDomain => self.heap_symbol(HeapOp::SameDomain, &heaps, Sort::BOOL),
        }
    }

    fn at_cell(&mut self, claim: Pointwise, heaps: [Term; 2], at: Term) -> Term {
        let [in_a, in_b] = heaps.map(|heap| self.has_cell(heap, at));
        match claim {
            Pointwise::SameDomain => self.terms.eq(in_a, in_b),
            Pointwise::Disjoint => {
                let in_both = self.terms.and(in_a, in_b);
                self.terms.not(in_both)
            }
            Pointwise::Equal => {
                let [a, b] = heaps.map(|heap| self.cell(heap, at));
                let (same_domain, same_value) = (self.terms.eq(in_a, in_b), self.terms.eq(a, b));
                let agree = self.terms.implies(in_a, same_value);
                self.terms.and(same_domain, agree)
            }
        }
    }
}
