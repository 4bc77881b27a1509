//! Arrays that are not tracked. The length of one never changes, so it is a function of the array.
//! Anything may write its elements, so each is known by its type alone.

use refrain_diagnostics::Span;
use refrain_ir::OpaqueOp;
use refrain_logic::{Sort, Term};

use super::sequence::SequenceOp;
use super::{Executor, Val};

/// What a model needs to give an array its elements.
#[derive(Clone, Copy)]
pub struct ArrayRead {
    pub path: Term,
    pub array: Term,
    pub index: Term,
    pub element: Term,
}

#[derive(Default)]
pub struct Arrays {
    pub reads: Vec<ArrayRead>,
    /// Where a new array leaves the only code that has held it.
    pub(super) released: rustc_hash::FxHashSet<refrain_ir::ExprId>,
}

/// The operation on sequences that has the same domain, and gives the same length.
pub(super) fn counterpart(op: OpaqueOp) -> Option<SequenceOp> {
    Some(match op {
        OpaqueOp::ArrayLength | OpaqueOp::BytesLength => SequenceOp::Length,
        OpaqueOp::ArrayGet | OpaqueOp::ArraySet | OpaqueOp::BytesGet => SequenceOp::Get,
        OpaqueOp::ArrayAppend => SequenceOp::Append,
        OpaqueOp::ArraySub | OpaqueOp::BytesSub => SequenceOp::Sub,
        OpaqueOp::ArrayMake => SequenceOp::Make,
        _ => return None,
    })
}

pub(super) fn allocates(op: OpaqueOp) -> bool {
    matches!(op, OpaqueOp::ArrayMake | OpaqueOp::ArraySub | OpaqueOp::ArrayAppend)
}

impl<'p> Executor<'p> {
    /// The result of an operation that returns, given its `counterpart`.
    pub(super) fn array_meaning(
        &mut self,
        op: OpaqueOp,
        like: SequenceOp,
        args: &[Term],
        sort: Sort,
    ) -> Term {
        match like {
            SequenceOp::Length => self.length(args[0]),
            SequenceOp::Get if op == OpaqueOp::ArraySet => self.unit(),
            SequenceOp::Get => self.read_element(args[0], args[1], sort),
            SequenceOp::Append | SequenceOp::Sub | SequenceOp::Make => {
                let length = self.built_length(like, args);
                self.new_array(length, sort)
            }
        }
    }

    /// It is no function of how it was made, since two equal calls make two arrays.
    pub(super) fn new_array(&mut self, length: Term, sort: Sort) -> Term {
        let array = self.fresh(sort);
        self.learn_length(array, length);
        array
    }

    fn read_element(&mut self, array: Term, index: Term, sort: Sort) -> Term {
        let element = self.fresh(sort);
        self.arrays.reads.push(ArrayRead { path: self.scope.path, array, index, element });
        element
    }

    /// What a pattern finds in an array that has `count` elements.
    pub(super) fn array_elements(
        &mut self,
        array: &Val<'p>,
        count: usize,
        source: Span,
    ) -> Vec<Val<'p>> {
        let ty = array.ty.parts()[0];
        let element = |index| {
            let index = self.terms.int(index as i64);
            let term = self.read_element(array.term, index, ty.sort);
            self.assumed(Val { term, ty: ty.clone(), source })
        };
        (0..count).map(element).collect()
    }
}
