//! A loop is charged for one iteration, times the most that there can be.
//!
//! That iteration is arbitrary, so the proof covers the dearest. Once the loop has ended all its
//! iterations have run, so what is learnt of that one may be kept.

use refrain_diagnostics::Span;
use refrain_logic::{Arith, Term};

use super::Doubt;
use crate::symbolic::Executor;

impl Executor<'_> {
    pub(in crate::symbolic) fn is_metered(&self) -> bool {
        self.costs.meter.is_some()
    }

    /// Runs code that is repeated at most `high - low + 1` times, which are `Bigint.t`s.
    pub(in crate::symbolic) fn repeated<T>(
        &mut self,
        [low, high]: [Term; 2],
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.costs.meter.as_ref().and_then(|meter| meter.times);
        let (gap, one) = (self.terms.arith(Arith::Sub, high, low), self.terms.big(1.into()));
        let count = self.terms.arith(Arith::Add, gap, one);
        let count = self.at_least_zero(count);
        let times = outer.map_or(count, |outer| self.terms.arith(Arith::Mul, outer, count));
        self.costs.meter.iter_mut().for_each(|meter| meter.times = Some(times));
        let result = run(self);
        self.costs.meter.iter_mut().for_each(|meter| meter.times = outer);
        result
    }

    pub(in crate::symbolic) fn charge_iteration(&mut self, site: Span) {
        if self.is_metered() {
            let one = self.terms.big(1.into());
            self.charge(one, site);
        }
    }

    /// A `while` loop is counted by a number that each iteration lowers. One that raises need not,
    /// but it too must find the number natural.
    pub(in crate::symbolic) fn start_count(&mut self, remaining: Term, site: Span) {
        let zero = self.terms.big(0.into());
        let is_natural = self.terms.le(zero, remaining);
        self.demand(is_natural, Doubt::UncountedLoop, site);
    }

    pub(in crate::symbolic) fn count_down(&mut self, from: Term, to: Term, site: Span) {
        let falls = self.terms.lt(to, from);
        self.demand(falls, Doubt::UncountedLoop, site);
    }
}
