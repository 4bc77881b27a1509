//! Makes hard operations linear by pinning their operands to values.

use std::ops::ControlFlow::{Break, Continue};

use refrain_logic::{Arith, Op, Term};

use super::{Search, Step, Verdict};
use crate::backend::Outcome;
use crate::bounds::Bounds;
use crate::encode::Encoding;
use crate::interval::{INFINITY, Interval};
use crate::model::Model;

const PINNED_WORK: u32 = 10_000;
/// Enough for every shift count.
const MAX_CASES: i128 = 64;
/// How many times the bounds are brought up to date while pins are chosen.
const PINNING_STEPS: usize = 8;

/// Picks a value for an operand, given its bounds and its value in a near miss.
type Choice = fn(Interval, i128) -> i128;

impl<'a> Search<'a> {
    /// Looks for a model by fixing one operand of each hard operation, which makes it linear.
    pub(super) fn try_pins(&mut self, near_miss: &mut Model) -> Step {
        let choices: [Choice; 5] = [
            |bounds, seen| bounds.nearest(seen),
            |bounds, _| bounds.nearest(1),
            |bounds, _| bounds.nearest(2),
            |bounds, seen| if bounds.high < INFINITY { bounds.high } else { bounds.nearest(seen) },
            |bounds, _| if bounds.low > -INFINITY { bounds.low } else { bounds.nearest(-1) },
        ];
        let mut tried = vec![Vec::new()];
        for choice in choices {
            let Some((pins, bounds)) = self.pin(near_miss, choice) else { continue };
            if tried.contains(&pins) {
                continue;
            }
            tried.push(pins);
            self.try_pinned(&bounds)?;
        }
        Continue(())
    }

    /// Continues with whether these narrower bounds were refuted.
    fn try_pinned(&mut self, bounds: &Bounds) -> Step<bool> {
        let (facts, limit) = (bounds.constrained().collect::<Vec<_>>(), self.limit(PINNED_WORK));
        match self.backend.attempt(self.terms, bounds, &facts, Encoding::Linear, limit).0 {
            Outcome::Candidate(model) => self.test(model).map_continue(|_| false),
            outcome => Continue(matches!(outcome, Outcome::Unsat)),
        }
    }

    /// Tries every value of the operand that has the fewest, such as a shift count.
    pub(super) fn try_cases(&mut self) -> Step {
        let operands = self.hard.iter().flat_map(|&term| self.terms.args(term));
        let operands = operands.map(|&operand| (self.bounds.of(operand).width(), operand));
        let Some((_, operand)) = operands.filter(|(width, _)| (1..MAX_CASES).contains(width)).min()
        else {
            return Continue(());
        };
        let Interval { low, high } = self.bounds.of(operand);
        for value in low..=high {
            if let Some(case) = Bounds::infer(self.terms, self.assertions, &[(operand, value)])
                && !self.try_pinned(&case)?
            {
                return Continue(());
            }
        }
        Break(Verdict::Unsat)
    }

    /// Pins the innermost operations first, and lets each pin narrow the choice of the next.
    fn pin(
        &self,
        near_miss: &mut Model,
        choice: Choice,
    ) -> Option<(Vec<(Term, i128)>, Bounds<'a>)> {
        let (mut pins, mut pinned) = (Vec::new(), None);
        for chunk in self.hard.chunks(self.hard.len().div_ceil(PINNING_STEPS).max(1)) {
            let bounds: &Bounds = pinned.as_ref().unwrap_or(self.bounds);
            for &term in chunk {
                let Op::Arith(op) = *self.terms.op(term) else { continue };
                let operands = &self.terms.args(term)[usize::from(!op.is_commutative())..];
                let mut free: Vec<(Term, i128)> = (operands.iter())
                    .filter(|&&operand| bounds.of(operand).as_point().is_none())
                    .map(|&it| Some((it, near_miss.number(self.terms, it)?)))
                    .collect::<Option<_>>()?;
                free.sort_by_key(|&(operand, seen)| {
                    (bounds.of(operand).magnitude(), seen.unsigned_abs())
                });
                // One fixed factor is enough for a product, but a ragged mask is still hard.
                let needed =
                    if op == Arith::Mul { free.len().saturating_sub(1) } else { free.len() };
                let chosen = free[..needed].iter();
                pins.extend(chosen.map(|&(it, seen)| (it, choice(bounds.of(it), seen))));
            }
            pinned = Some(Bounds::infer(self.terms, self.assertions, &pins)?);
        }
        Some((pins, pinned?))
    }
}
