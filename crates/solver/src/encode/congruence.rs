//! Modular arithmetic that Z3 does not find, such as `(x mod n) * y mod n = x * y mod n`.
//!
//! Each dividend is simplified modulo its divisor. Two remainders whose dividends meet are equal.

use num_bigint::BigInt;
use refrain_diagnostics::deep;
use refrain_logic::{Arith, Op, Sort, Term};
use rustc_hash::FxHashMap;

use super::Encoder;
use crate::declarations::Name;
use crate::polynomial::Polynomial;
use crate::z3::Ast;

#[derive(Default)]
pub struct Congruences {
    /// For an atom and a modulus, a polynomial congruent to the atom.
    known: FxHashMap<(Ast, Polynomial), Polynomial>,
    /// Each remainder by an unknown, as `a - q * b`.
    expansions: FxHashMap<Ast, Polynomial>,
}

impl Encoder<'_> {
    /// `r` is `a mod b`, and never negative.
    pub(super) fn relate_remainder_by_literal(&mut self, r: Ast, a: &Polynomial, b: &BigInt) {
        let simpler = self.simplify_dividend(r, a, &Polynomial::constant(b.clone()));
        if simpler.degree() > 1 && simpler != *a {
            let same = self.modulo(&simpler, b);
            let same = self.render(&same);
            self.require(self.equal(r, same));
        }
    }

    /// `term` divides `a` by `b`, which gives `q` and leaves `r`.
    pub(super) fn relate_remainder(
        &mut self,
        term: Term,
        r: Ast,
        q: &Polynomial,
        a: &Polynomial,
        b: &Polynomial,
    ) {
        let (simpler, zero) = (self.simplify_dividend(r, a, b), self.integer(0));
        if simpler.is_zero() {
            self.require(self.equal(r, zero));
        }
        let operands = [self.render(&simpler), self.render(b)];
        let euclidean = self.opaque(Name::Remainder(Sort::BIG), &operands);
        let applies = [self.z3.not(self.equal(operands[1], zero)), self.at_most(zero, r)];
        self.require_if(&applies, &[self.equal(r, euclidean)]);

        self.congruences.expansions.insert(r, a - &(q * b));
        if *self.terms.op(term) == Op::Arith(Arith::Rem)
            && let (Some(dividend), Some(left)) = (a.as_atom(), self.bounds.of(term).as_point())
        {
            self.congruences.known.insert((dividend, b.clone()), Polynomial::constant(left));
        }
    }

    fn simplify_dividend(&mut self, r: Ast, a: &Polynomial, b: &Polynomial) -> Polynomial {
        let simpler = self.congruent(a, b);
        self.congruences.known.entry((r, b.clone())).or_insert(simpler).clone()
    }

    fn congruent(&mut self, polynomial: &Polynomial, modulus: &Polynomial) -> Polynomial {
        let mut sum = Polynomial::default();
        for (monomial, coefficient) in polynomial.summands() {
            let mut product = Polynomial::constant(coefficient.clone());
            for &atom in monomial {
                let factor = self.congruent_to_atom(atom, modulus);
                product = self.keep_small(&product * &factor);
            }
            sum = &sum + &product;
        }
        self.keep_small(sum.without_multiples_of(modulus))
    }

    fn congruent_to_atom(&mut self, atom: Ast, modulus: &Polynomial) -> Polynomial {
        let key = (atom, modulus.clone());
        if let Some(known) = self.congruences.known.get(&key) {
            return known.clone();
        }
        // What divides two numbers divides their remainder.
        let Some(expansion) = self.congruences.expansions.get(&atom).cloned() else {
            return Polynomial::atom(atom);
        };
        let reduced = deep(|| self.congruent(&expansion, modulus));
        let result = if reduced.is_zero() { reduced } else { Polynomial::atom(atom) };
        self.congruences.known.insert(key, result.clone());
        result
    }
}
