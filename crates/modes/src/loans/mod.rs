//! The two rules that loans add to those of ownership.

mod drops;
mod elements;
pub(crate) mod finish;

use refrain_ir::{DefId, ExprId};
use rustc_hash::FxHashMap;

use crate::check::Checker;
pub use drops::{Dropped, Owner};
use elements::Elements;

#[derive(Clone, Default)]
pub struct Loans {
    /// Whether the program names a module of slices.
    pub(crate) are_used: bool,
    elements: Elements,
    dropped: FxHashMap<ExprId, Vec<Dropped>>,
}

impl Loans {
    /// The slices that are finished automatically before an expression runs, or after.
    pub fn dropped_at(&self, expr: ExprId) -> &[Dropped] {
        self.dropped.get(&expr).map_or(&[], Vec::as_slice)
    }
}

impl Checker<'_> {
    /// A copy of a functor's body is checked too, since only it knows the argument's types.
    pub fn limit_elements(&mut self, id: DefId) {
        if self.modes.loans.are_used && !self.program[id].broken {
            self.errors.extend(self.modes.loans.elements.check(self.program, id));
        }
    }
}
