//! Bounds that are kept from one query to the next, as facts are assumed and taken back.

use refrain_logic::{Reach, Term, Terms};
use rustc_hash::FxHashMap;

use super::Bounds;
use crate::interval::Interval;

/// Only the top of a fact is read, so each takes constant time.
const REACH: Reach = Reach { terms: 48, applications: 0 };

/// An interval for each term, which follows from the facts that are now assumed.
#[derive(Default)]
pub struct Ranges {
    known: FxHashMap<Term, Interval>,
    /// For each assumption, what its terms had before it.
    replaced: Vec<Vec<(Term, Interval)>>,
}

impl Ranges {
    /// Tells whether `fact` may hold. If it cannot, nothing is learnt from it.
    pub fn assume(&mut self, terms: &Terms, fact: Term) -> bool {
        let mut subterms = terms.nearest_subterms(&[fact], REACH, |_| false);
        subterms.sort_unstable();
        let known = std::mem::take(&mut self.known);
        let mut bounds = Bounds { terms, subterms: Vec::new(), known, replaced: Vec::new() };
        let may_hold =
            bounds.restrict(fact, Interval::TRUE).and_then(|()| bounds.propagate(&subterms));
        self.known = bounds.known;
        self.replaced.push(bounds.replaced);
        if may_hold.is_none() {
            self.take_back();
            self.replaced.push(Vec::new());
        }
        may_hold.is_some()
    }

    /// Forgets the latest assumption.
    pub fn take_back(&mut self) {
        self.known.extend(self.replaced.pop().into_iter().flatten().rev());
    }

    pub fn rule_out(&mut self, terms: &Terms, proposition: Term) -> bool {
        let may_hold = self.assume(terms, proposition);
        self.take_back();
        !may_hold
    }
}
