//! Bit operations as integer arithmetic: exactly where one side is a literal, else by their laws.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use refrain_logic::{Arith, INT_BITS, MAX_INT, Term};

use super::Encoder;
use super::integers::{MODULUS, Precision};
use crate::bounds::operators::unwrapped;
use crate::declarations::Name;
use crate::interval::Interval;
use crate::polynomial::Polynomial;

/// Each edge of a mask costs a division, so a ragged one is better left to bit vectors.
const MAX_MASK_EDGES: u32 = 6;

impl Encoder<'_> {
    /// `a lor b` is `a + b - (a land b)`, and `a lxor b` loses the shared bits once more.
    pub(super) fn bitwise(&mut self, op: Arith, term: Term, precision: Precision) -> Polynomial {
        let shared = self.shared_bits(term);
        if op == Arith::And {
            return shared;
        }
        let args = self.terms.args(term);
        let sum = &self.operand(args[0], precision) + &self.operand(args[1], precision);
        let result = &sum - &(&shared * &Polynomial::constant(if op == Arith::Or { 1 } else { 2 }));
        if precision == Precision::Value {
            let rendered = self.render(&result);
            self.require_within(rendered, self.bounds.of(term));
        }
        result
    }

    /// The conjunction of the operands of `term`.
    fn shared_bits(&mut self, term: Term) -> Polynomial {
        let args = self.terms.args(term);
        let (a, b) = (self.value(args[0]), self.value(args[1]));
        let (a_bounds, b_bounds) = (self.bounds.of(args[0]), self.bounds.of(args[1]));
        for (this, other, other_bounds) in [(&a, &b, b_bounds), (&b, &a, a_bounds)] {
            let clear_bits = this.trailing_zeros().min(INT_BITS.into());
            if Interval::new(0, (1 << clear_bits) - 1).contains(other_bounds) {
                return Polynomial::default();
            }
            let mask = other.as_constant().and_then(|mask| mask.to_i64());
            if let Some(masked) = mask.and_then(|mask| self.mask(this, mask)) {
                return masked;
            }
        }
        self.query.hard.push(term);
        let (sum, zero) = (&a + &b, self.integer(0));
        let mut operands = [self.render(&a), self.render(&b)];
        operands.sort_unstable();
        let and = self.opaque(Name::Bitwise(Arith::And), &operands);
        let bounds = unwrapped(Arith::And, self.terms.sort(term), a_bounds, b_bounds);
        let shared = self.bounded_atom(and, bounds);
        let or = self.render(&(&sum - &shared));
        self.require(self.at_most(or, self.integer(MAX_INT)));
        let [a, b] = operands;
        for (this, other) in [(a, b), (b, a)] {
            let (natural, negative) = (self.at_most(zero, this), self.below(this, zero));
            self.require_if(&[natural], &[self.at_most(zero, and), self.at_most(and, this)]);
            self.require_if(&[negative], &[self.at_most(and, other), self.below(or, zero)]);
        }
        shared
    }

    /// `a land mask`. The bits of `a` below position `n` are `a mod 2^n`, so each run of ones in
    /// the mask keeps a difference of two remainders.
    fn mask(&mut self, a: &Polynomial, mask: i64) -> Option<Polynomial> {
        let edges = (mask ^ (mask << 1)) & !1;
        if edges.count_ones() > MAX_MASK_EDGES {
            return None;
        }
        let mut kept = if mask < 0 { a.clone() } else { Polynomial::default() };
        for position in (1..INT_BITS).filter(|position| (edges >> position) & 1 == 1) {
            let below = self.modulo(a, &power_of_two(position));
            let run_starts = (mask >> position) & 1 == 1;
            kept = if run_starts { &kept - &below } else { &kept + &below };
        }
        Some(kept)
    }

    pub(super) fn shift(&mut self, op: Arith, term: Term, precision: Precision) -> Polynomial {
        let (a, count) = (self.terms.args(term)[0], self.terms.args(term)[1]);
        let Some(count) = self.bounds.of(count).as_point() else {
            return self.shift_by_unknown(op, term);
        };
        let factor = power_of_two(u32::try_from(count).map_or(INT_BITS, |it| it.min(INT_BITS)));
        if op == Arith::ShiftLeft {
            return &self.operand(a, precision) * &Polynomial::constant(factor);
        }
        let mut dividend = self.value(a);
        if op == Arith::ShiftRightLogical && count != 0 && self.bounds.of(a).low < 0 {
            let signed = self.render(&dividend);
            let negative = self.below(signed, self.integer(0));
            let unsigned = &dividend + &Polynomial::constant(MODULUS);
            dividend = self.choose(negative, &unsigned, &dividend);
        }
        self.floor(&dividend, &factor)
    }

    fn shift_by_unknown(&mut self, op: Arith, term: Term) -> Polynomial {
        self.query.hard.push(term);
        let operands = self.expressions(self.terms.args(term));
        let shifted = self.opaque(Name::Bitwise(op), &operands);
        if op != Arith::ShiftLeft {
            let natural = self.at_most(self.integer(0), operands[0]);
            let within =
                [self.at_most(self.integer(0), shifted), self.at_most(shifted, operands[0])];
            self.require_if(&[natural], &within);
        }
        self.bounded_atom(shifted, self.bounds.of(term))
    }
}

fn power_of_two(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}
