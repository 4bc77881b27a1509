//! A second try at an obligation, knowing that the lists of real code fit in memory.

use super::{Budget, Outcome, Prover, Trial};
use crate::symbolic::{Fact, Obligation};

impl<'p> Prover<'p> {
    pub(super) fn holds_in_memory(
        &mut self,
        obligation: &Obligation<'p>,
        budget: Budget,
        is_broken: Trial<'_, 'p>,
    ) -> bool {
        let is_bound = |&(_, fact): &(_, Fact)| matches!(fact, Fact::InMemory(_));
        if !self.executor.may_bound_lists()
            || !self.executor.facts_until(obligation.scope.known).iter().any(is_bound)
            || is_broken(obligation)
        {
            return false;
        }
        self.bounds_lists = true;
        let mut query = self.query(obligation);
        let holds = self.decide(&mut query, &[], budget) == Outcome::Proved;
        self.bounds_lists = false;
        if holds {
            self.needs_list_bound.get_or_insert(obligation.site);
        }
        holds
    }
}
