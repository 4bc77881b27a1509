//! Bit operations as integer arithmetic: exactly where one side is a literal, else by their laws.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use refrain_logic::{Arith, INT_BITS, MAX_INT, Op, Term, Terms};

use super::Encoder;
use super::integers::{MODULUS, Precision};
use crate::bounds::operators::unwrapped;
use crate::declarations::Name;
use crate::interval::Interval;
use crate::polynomial::Polynomial;

/// Each edge of a mask costs a division, so a ragged one is better left to bit vectors.
const MAX_MASK_EDGES: u32 = 6;
/// How many operations deep the low bits of a term are looked for.
const MAX_FIELDS: u32 = 10;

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
        let [below_a, below_b] = [(args[0], &a), (args[1], &b)].map(|(operand, value)| {
            let written = clear_bits(self.terms, operand, MAX_FIELDS);
            Interval::new(0, (1 << value.trailing_zeros().max(written).min(INT_BITS.into())) - 1)
        });
        for (this, below, other, other_bounds) in
            [(&a, below_a, &b, b_bounds), (&b, below_b, &a, a_bounds)]
        {
            if below.contains(other_bounds) {
                return Polynomial::default();
            }
            let mask = other.as_constant().and_then(|mask| mask.to_i64());
            if let Some(masked) = mask.and_then(|mask| self.mask(this, mask)) {
                return masked;
            }
        }
        self.query.hard.push(term);
        let (sum, zero) = (&a + &b, self.integer(0));
        let (a, b) = (self.render(&a), self.render(&b));
        let operands = [a.min(b), a.max(b)];
        let and = self.opaque(Name::Bitwise(Arith::And), &operands);
        let bounds = unwrapped(Arith::And, self.terms.sort(term), a_bounds, b_bounds);
        let shared = self.bounded_atom(and, bounds);
        let or = self.render(&(&sum - &shared));
        self.require(self.at_most(or, self.integer(MAX_INT)));
        for (this, other, below_other) in [(a, b, below_b), (b, a, below_a)] {
            let (natural, negative) = (self.at_most(zero, this), self.below(this, zero));
            self.require_if(&[natural], &[self.at_most(zero, and), self.at_most(and, this)]);
            if below_other.high > 0 {
                // Fields that are packed side by side, where only the path shows that they fit.
                let fits = self.at_most(this, self.integer(below_other.high));
                self.require_if(&[natural, fits], &[self.equal(and, zero)]);
            }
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
            let (_, below) = self.cut(a, position);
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
        let count = u32::try_from(count).map_or(INT_BITS, |it| it.min(INT_BITS));
        if op == Arith::ShiftLeft {
            return &self.operand(a, precision) * &Polynomial::constant(power_of_two(count));
        }
        let mut dividend = self.value(a);
        if op == Arith::ShiftRightLogical && count != 0 && self.bounds.of(a).low < 0 {
            let signed = self.render(&dividend);
            let negative = self.below(signed, self.integer(0));
            let unsigned = &dividend + &Polynomial::constant(MODULUS);
            dividend = self.choose(negative, &unsigned, &dividend);
        }
        self.cut(&dividend, count).0
    }

    /// The bits of `a` from `position` up, and those below. Where `a` packs fields side by side, only
    /// the field that the cut goes through is divided.
    fn cut(&mut self, a: &Polynomial, position: u32) -> (Polynomial, Polynomial) {
        let (whole, rest) = a.divided_by(&power_of_two(position));
        let fits = |this: &Self, field: &Polynomial, width: u32| {
            Interval::new(0, (1 << width) - 1).contains(this.interval(field))
        };
        if fits(self, &rest, position) {
            return (whole, rest);
        }
        let starts = rest.summands().filter_map(|(_, coefficient)| coefficient.trailing_zeros());
        let fields =
            starts.map(|start| (start as u32, rest.divided_by(&power_of_two(start as u32))));
        let (start, (field, lower)) = fields
            .filter(|(start, (_, lower))| fits(self, lower, *start))
            .max_by_key(|(start, _)| *start)
            .unwrap_or_else(|| (0, (rest.clone(), Polynomial::default())));
        let width = power_of_two(position - start);
        let (above, below) = (self.floor(&field, &width), self.modulo(&field, &width));
        (&whole + &above, &(&below * &Polynomial::constant(power_of_two(start))) + &lower)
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

/// How many of its lowest bits are zero, by the way it is written.
fn clear_bits(terms: &Terms, term: Term, depth: u32) -> u64 {
    let inner = |index: usize| clear_bits(terms, terms.args(term)[index], depth - 1);
    match *terms.op(term) {
        Op::Int(value) => value.trailing_zeros().into(),
        _ if depth == 0 => 0,
        Op::Arith(Arith::Or | Arith::Xor | Arith::Add) => inner(0).min(inner(1)),
        Op::Arith(Arith::And) => inner(0).max(inner(1)),
        Op::Arith(Arith::ShiftLeft) => {
            let count = terms.as_int(terms.args(term)[1]).and_then(|it| u64::try_from(it).ok());
            inner(0) + count.unwrap_or(0).min(INT_BITS.into())
        }
        _ => 0,
    }
}

fn power_of_two(exponent: u32) -> BigInt {
    BigInt::from(1) << exponent
}
