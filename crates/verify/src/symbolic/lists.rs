//! Lists in memory, which have fewer than 2^60 elements. A function whose proof needs that is
//! partial, so these facts stand apart, and a query has them only once it has failed without.

use refrain_ir::{MAX_LENGTH, VarId};
use refrain_logic::{Sort, Term};
use refrain_modes::{Holder, counts_elements};

use super::sorts::Meaning;
use super::{Executor, Fact, Val};

impl<'p> Executor<'p> {
    /// A trial asks whether a function is total, so it has no use for the bound.
    pub fn may_bound_lists(&self) -> bool {
        self.on_trial.is_none() && self.modes.lists.concern(self.program, self.definition)
    }

    /// Notes that the code holds this value, if it is a list in memory.
    pub(super) fn hold_list(&mut self, holder: Holder, value: Term) {
        if self.modes.lists.is_in_memory(holder)
            && self.is_checking()
            && !self.in_total_code
            && self.may_bound_lists()
        {
            let fits = self.fits_in_memory(value);
            let fact = self.terms.implies(self.scope.path, fits);
            self.record(Fact::InMemory(fact));
        }
    }

    /// If the call counts the elements of a list, notes what it gives when that list is short enough.
    pub(super) fn bound_count(&mut self, function: VarId, arguments: &[Val<'p>], result: Term) {
        if !self.may_bound_lists() || !counts_elements(self.program, function) {
            return;
        }
        let (list, builtins) = (arguments[0].term, &self.program.builtins);
        let [nil, cons] = [builtins.nil, builtins.cons].map(|id| self.program[id].tag);
        let count = self.uninterpreted(Meaning::Count, &[list], Sort::INT);
        let exact =
            if self.terms.sort(result) == Sort::INT { count } else { self.terms.widen(count) };
        let is_exact = self.terms.eq(result, exact);

        let (is_empty, tail) = (self.terms.is(nil, list), self.terms.select(cons, 1, list));
        let (is_zero, is_positive) =
            (self.between(0, count, 0), self.between(1, count, MAX_LENGTH));
        let tail_fits = self.fits_in_memory(tail);
        let if_longer = self.terms.and(is_positive, tail_fits);
        let is_bounded = self.terms.ite(is_empty, is_zero, if_longer);

        let (fits, known) = (self.fits_in_memory(list), self.terms.and(is_exact, is_bounded));
        let premise = self.terms.and(self.scope.path, fits);
        let fact = self.terms.implies(premise, known);
        self.record(Fact::InMemory(fact));
    }

    fn fits_in_memory(&mut self, list: Term) -> Term {
        self.uninterpreted(Meaning::FitsInMemory, &[list], Sort::BOOL)
    }
}
