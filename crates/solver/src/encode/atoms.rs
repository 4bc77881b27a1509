//! Between polynomials and Z3's integer expressions, which are their atoms.

use num_bigint::BigInt;
use num_traits::One;
use refrain_logic::Sort;

use super::{Encoder, Encoding};
use crate::declarations::Name;
use crate::interval::{INFINITY, Interval};
use crate::polynomial::Polynomial;
use crate::z3::{Ast, Binary};

/// Past these most of a polynomial is given a name, so that normalising stays linear in the query.
const MAX_SUMMANDS: usize = 32;
const MAX_DEGREE: usize = 8;
const KEPT_SUMMANDS: usize = 4;

impl Encoder<'_> {
    pub(super) fn integer(&self, value: impl Into<BigInt>) -> Ast {
        self.z3.numeral(&value.into(), self.z3.integer_sort())
    }

    pub(super) fn at_most(&self, a: Ast, b: Ast) -> Ast {
        self.z3.binary(Binary::Le, a, b)
    }

    pub(super) fn below(&self, a: Ast, b: Ast) -> Ast {
        self.z3.not(self.at_most(b, a))
    }

    pub(super) fn equal(&self, a: Ast, b: Ast) -> Ast {
        self.z3.binary(Binary::Eq, a, b)
    }

    pub(super) fn require_within(&mut self, ast: Ast, bounds: Interval) {
        if let Some(only) = bounds.as_point() {
            return self.require(self.equal(ast, self.integer(only)));
        }
        if bounds.low > -INFINITY {
            self.require(self.at_most(self.integer(bounds.low), ast));
        }
        if bounds.high < INFINITY {
            self.require(self.at_most(ast, self.integer(bounds.high)));
        }
    }

    /// An atom whose bounds Z3 can work out for itself.
    pub(super) fn atom(&mut self, ast: Ast, bounds: Interval) -> Polynomial {
        let known = self.atom_bounds.entry(ast).or_insert(bounds);
        *known = known.meet(bounds);
        Polynomial::atom(ast)
    }

    /// An atom whose bounds Z3 is told.
    pub(super) fn bounded_atom(&mut self, ast: Ast, bounds: Interval) -> Polynomial {
        self.require_within(ast, bounds);
        self.atom(ast, bounds)
    }

    /// An uninterpreted function of integers.
    pub(super) fn opaque(&mut self, name: Name, args: &[Ast]) -> Ast {
        let domain = args.iter().map(|_| Sort::BIG);
        let function = self.declarations.function(self.terms, name, domain, Sort::BIG);
        self.z3.apply(function, args)
    }

    pub(super) fn interval(&self, polynomial: &Polynomial) -> Interval {
        polynomial.summands().fold(Interval::point(0), |sum, (monomial, coefficient)| {
            sum + Interval::around(coefficient) * self.monomial_interval(monomial)
        })
    }

    fn monomial_interval(&self, monomial: &[Ast]) -> Interval {
        match monomial {
            [] => Interval::point(1),
            [a, b, rest @ ..] if a == b => {
                self.atom_bounds[a].square() * self.monomial_interval(rest)
            }
            [a, rest @ ..] => self.atom_bounds[a] * self.monomial_interval(rest),
        }
    }

    pub(super) fn render(&mut self, polynomial: &Polynomial) -> Ast {
        let mut summands = Vec::new();
        for (monomial, coefficient) in polynomial.summands() {
            summands.push(if monomial.is_empty() {
                self.integer(coefficient.clone())
            } else if coefficient.is_one() {
                self.render_monomial(monomial)
            } else {
                let factors = [self.integer(coefficient.clone()), self.render_monomial(monomial)];
                self.z3.product(&factors)
            });
        }
        if summands.is_empty() { self.integer(0) } else { self.z3.sum(&summands) }
    }

    fn render_monomial(&mut self, monomial: &[Ast]) -> Ast {
        let product = match *monomial {
            [atom] => return atom,
            [first, ref rest @ ..] if self.encoding == Encoding::Linear => {
                let rest = self.render_monomial(rest);
                self.opaque(Name::Product, &[first, rest])
            }
            _ => self.z3.product(monomial),
        };
        self.require_within(product, self.monomial_interval(monomial));
        product
    }

    pub(super) fn keep_small(&mut self, polynomial: Polynomial) -> Polynomial {
        if polynomial.size() <= MAX_SUMMANDS && polynomial.degree() <= MAX_DEGREE {
            return polynomial;
        }
        // The oldest summands stay in view, since a goal tends to compare the end with the start.
        let (kept, rest) =
            polynomial.split(|position, monomial| position < KEPT_SUMMANDS && monomial.len() <= 1);
        let whole = self.render(&rest);
        let alias = self.opaque(Name::Alias(whole), &[]);
        self.require(self.equal(alias, whole));
        &kept + &self.atom(alias, self.interval(&rest))
    }

    /// `ite(condition, a, b)`, with what the branches share taken outside. A run of conditional
    /// additions thus becomes a sum of bounded atoms, which needs no case split.
    pub(super) fn choose(&mut self, condition: Ast, a: &Polynomial, b: &Polynomial) -> Polynomial {
        let common = a.common(b);
        let (a, b) = (a - &common, b - &common);
        let bounds = self.interval(&a).join(self.interval(&b));
        let (a, b) = (self.render(&a), self.render(&b));
        let choice = self.z3.ite(condition, a, b);
        if common.size() == 0 {
            return self.atom(choice, bounds);
        }
        // Z3's rewriter would drop bounds stated of the `ite` itself as obvious.
        let choice = self.opaque(Name::Alias(choice), &[]);
        for (case, branch) in [(condition, a), (self.z3.not(condition), b)] {
            self.require_if(&[case], &[self.at_most(choice, branch), self.at_most(branch, choice)]);
        }
        &common + &self.bounded_atom(choice, bounds)
    }
}
