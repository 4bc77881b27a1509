//! Sorts: the three built-in ones, opaque ones and algebraic data.

use crate::Terms;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sort(u32);

impl Sort {
    pub const BOOL: Sort = Sort(0);
    /// Wrapping 63-bit integers: every term of this sort lies in `MIN_INT..=MAX_INT`.
    pub const INT: Sort = Sort(1);
    /// Unbounded integers.
    pub const BIG: Sort = Sort(2);

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn is_number(self) -> bool {
        self == Sort::INT || self == Sort::BIG
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SortKind {
    Bool,
    Int,
    Big,
    /// Inhabited; nothing else is known of it.
    Opaque,
    /// The sorts of the fields of each constructor.
    Data(Vec<Vec<Sort>>),
}

impl Terms {
    pub fn opaque_sort(&mut self) -> Sort {
        self.add_sort(SortKind::Opaque)
    }

    /// Names a data sort, so that definitions can mention it. [`Terms::define`] must follow before
    /// any term uses it.
    pub fn data_sort(&mut self) -> Sort {
        self.add_sort(SortKind::Data(Vec::new()))
    }

    /// Gives a data sort its constructors. It must have a finite value.
    pub fn define(&mut self, sort: Sort, constructors: Vec<Vec<Sort>>) {
        debug_assert_eq!(*self.kind(sort), SortKind::Data(Vec::new()));
        self.sorts[sort.index()] = SortKind::Data(constructors);
    }

    pub fn kind(&self, sort: Sort) -> &SortKind {
        &self.sorts[sort.index()]
    }

    /// The field sorts of each constructor; empty unless `sort` is data.
    pub fn constructors(&self, sort: Sort) -> &[Vec<Sort>] {
        match self.kind(sort) {
            SortKind::Data(constructors) => constructors,
            SortKind::Bool | SortKind::Int | SortKind::Big | SortKind::Opaque => &[],
        }
    }

    fn add_sort(&mut self, kind: SortKind) -> Sort {
        self.sorts.push(kind);
        Sort(self.sorts.len() as u32 - 1)
    }
}
