//! Quotients and remainders: truncating on `INT`, Euclidean on `BIG`.

use num_bigint::BigInt;
use num_traits::{Signed, Zero};
use refrain_logic::{Arith, Sort, Term};

use super::Encoder;
use crate::declarations::Name;
use crate::interval::Interval;
use crate::polynomial::Polynomial;
use crate::z3::Binary;

pub struct Division {
    /// Not yet wrapped: `min_int / -1` is out of range.
    pub quotient: Polynomial,
    pub remainder: Polynomial,
}

impl Encoder<'_> {
    pub(super) fn divide(&mut self, term: Term) -> Division {
        let args = self.terms.args(term);
        let (a, b) = (self.value(args[0]), self.value(args[1]));
        let truncates = self.terms.sort(term) == Sort::INT && self.bounds.of(args[0]).low < 0;
        match b.as_constant() {
            Some(b) if b.is_zero() => Division { quotient: Polynomial::default(), remainder: a },
            Some(b) => {
                let by_magnitude = self.divide_by_positive(&a, &b.abs(), truncates);
                let quotient = &by_magnitude.quotient * &Polynomial::constant(b.signum());
                Division { quotient, ..by_magnitude }
            }
            None => self.divide_by_unknown(term, &a, &b),
        }
    }

    /// Rounds down. `divisor` is positive.
    pub(super) fn floor(&mut self, a: &Polynomial, divisor: &BigInt) -> Polynomial {
        let bounds = match Interval::around(divisor).as_point() {
            Some(divisor) => self.interval(a).map(|bound| bound.div_euclid(divisor)),
            None => Interval::ALL,
        };
        if let Some(only) = bounds.as_point() {
            return Polynomial::constant(only);
        }
        let a = self.render(a);
        self.atom(self.z3.binary(Binary::Div, a, self.integer(divisor.clone())), bounds)
    }

    /// Never negative. `divisor` is positive.
    pub(super) fn modulo(&mut self, a: &Polynomial, divisor: &BigInt) -> Polynomial {
        let bounds = Interval::new(0, Interval::around(&(divisor - 1)).high);
        let a = self.render(a);
        self.atom(self.z3.binary(Binary::Mod, a, self.integer(divisor.clone())), bounds)
    }

    fn divide_by_positive(&mut self, a: &Polynomial, b: &BigInt, truncates: bool) -> Division {
        let (quotient, remainder) = (self.floor(a, b), self.modulo(a, b));
        let left = self.render(&remainder);
        self.relate_remainder_by_literal(left, a, b);
        if !truncates {
            return Division { quotient, remainder };
        }
        let (dividend, zero) = (self.render(a), self.integer(0));
        let rounds_up = self.z3.and(&[self.below(dividend, zero), self.below(zero, left)]);
        let carry = self.choose(rounds_up, &Polynomial::constant(1), &Polynomial::default());
        let remainder = &remainder - &(&carry * &Polynomial::constant(b.clone()));
        Division { quotient: &quotient + &carry, remainder }
    }

    /// Names the two results, and ties them to the operands by `a = q * b + r`.
    fn divide_by_unknown(&mut self, term: Term, a: &Polynomial, b: &Polynomial) -> Division {
        self.query.hard.push(term);
        let sort = self.terms.sort(term);
        let operands = [self.render(a), self.render(b)];
        let q = self.opaque(Name::Quotient(sort), &operands);
        let r = self.opaque(Name::Remainder(sort), &operands);
        let quotient = self.bounded_atom(q, self.bounds.unwrapped(Arith::Div, term));
        let remainder = self.bounded_atom(r, self.bounds.unwrapped(Arith::Rem, term));
        self.relate_remainder(term, r, &quotient, a, b);
        let recombined = self.render(&(&(&quotient * b) + &remainder));
        let beyond_one = self.render(&(a - b));
        let ([a, b], zero, one) = (operands, self.integer(0), self.integer(1));
        self.require(self.equal(a, recombined));

        let negated = |it| self.z3.product(&[self.integer(-1), it]);
        let size = |it| self.z3.ite(self.below(it, zero), negated(it), it);
        let (by_zero, is_smaller) = (self.equal(b, zero), self.below(size(r), size(b)));
        let natural = self.at_most(zero, a);
        self.require_if(&[by_zero], &[self.equal(q, zero), self.equal(r, a)]);
        self.require_if(&[self.z3.not(by_zero)], &[is_smaller]);
        if sort == Sort::INT {
            self.require_if(&[natural], &[self.at_most(zero, r)]);
            self.require_if(&[self.at_most(a, zero)], &[self.at_most(r, zero)]);
        } else {
            self.require_if(&[self.z3.not(by_zero)], &[self.at_most(zero, r)]);
        }

        // These follow from the above, but not by linear reasoning.
        let fits = [self.below(zero, b), self.at_most(b, a)];
        self.require_if(&[natural, self.below(a, b)], &[self.equal(q, zero), self.equal(r, a)]);
        self.require_if(&fits, &[self.at_most(one, q), self.at_most(q, a)]);
        self.require_if(&fits, &[self.at_most(r, beyond_one)]);
        self.require_if(&[self.below(one, b), fits[1]], &[self.below(q, a)]);
        self.require_if(
            &[fits[1], self.below(beyond_one, b)],
            &[self.equal(q, one), self.equal(r, beyond_one)],
        );
        Division { quotient, remainder }
    }
}
