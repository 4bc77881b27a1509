//! Polynomials over Z3 expressions, in a normal form: equal polynomials are equal values.

use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use num_bigint::BigInt;
use num_traits::Zero;

use crate::z3::Ast;

/// The factors of a product, sorted. The constant term has none.
pub type Monomial = Vec<Ast>;

/// The coefficient of each monomial; none is zero.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(BTreeMap<Monomial, BigInt>);

impl Polynomial {
    pub fn constant(value: impl Into<BigInt>) -> Polynomial {
        Polynomial::from_iter([(Vec::new(), value.into())])
    }

    pub fn atom(ast: Ast) -> Polynomial {
        Polynomial::from_iter([(vec![ast], 1.into())])
    }

    pub fn as_constant(&self) -> Option<BigInt> {
        (self.degree() == 0).then(|| self.0.values().sum())
    }

    pub fn as_atom(&self) -> Option<Ast> {
        let first = *self.0.keys().next()?.first()?;
        (*self == Polynomial::atom(first)).then_some(first)
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn summands(&self) -> impl Iterator<Item = (&Monomial, &BigInt)> {
        self.0.iter()
    }

    /// How many summands are not constant.
    pub fn size(&self) -> usize {
        self.0.keys().filter(|monomial| !monomial.is_empty()).count()
    }

    pub fn degree(&self) -> usize {
        self.0.keys().map(Vec::len).max().unwrap_or(0)
    }

    /// How many times 2 divides every coefficient.
    pub fn trailing_zeros(&self) -> u64 {
        self.0.values().filter_map(BigInt::trailing_zeros).min().unwrap_or(u64::MAX)
    }

    /// The quotient of the summands that `divisor` divides, and the other summands.
    pub fn divided_by(&self, divisor: &BigInt) -> (Polynomial, Polynomial) {
        let quotient = self.map_coefficients(|it| match it % divisor == BigInt::ZERO {
            true => it / divisor,
            false => BigInt::ZERO,
        });
        let rest = self - &(&quotient * &Polynomial::constant(divisor.clone()));
        (quotient, rest)
    }

    /// The summands, other than the constant, that both have.
    pub fn common(&self, other: &Polynomial) -> Polynomial {
        let shared = self.summands().filter(|&(monomial, coefficient)| {
            !monomial.is_empty() && other.0.get(monomial) == Some(coefficient)
        });
        shared.map(|(monomial, coefficient)| (monomial.clone(), coefficient.clone())).collect()
    }

    /// The summands that pass a test of their position and monomial, and the others.
    pub fn split(self, test: impl Fn(usize, &Monomial) -> bool) -> (Polynomial, Polynomial) {
        let (mut passed, mut others) = (Polynomial::default(), Polynomial::default());
        for (position, (monomial, coefficient)) in self.0.into_iter().enumerate() {
            let part = if test(position, &monomial) { &mut passed } else { &mut others };
            part.0.insert(monomial, coefficient);
        }
        (passed, others)
    }

    /// Drops the summands that `divisor` divides, if it is a constant or an atom.
    pub fn without_multiples_of(mut self, divisor: &Polynomial) -> Polynomial {
        if let [(factors, scale)] = divisor.summands().collect::<Vec<_>>()[..]
            && factors.len() <= 1
        {
            self.0.retain(|monomial, coefficient| {
                !(factors.iter().all(|it| monomial.contains(it))
                    && (&*coefficient % scale).is_zero())
            });
        }
        self
    }

    pub fn map_coefficients(&self, change: impl Fn(&BigInt) -> BigInt) -> Polynomial {
        self.summands().map(|(monomial, factor)| (monomial.clone(), change(factor))).collect()
    }
}

impl FromIterator<(Monomial, BigInt)> for Polynomial {
    fn from_iter<I: IntoIterator<Item = (Monomial, BigInt)>>(summands: I) -> Polynomial {
        let mut sum = BTreeMap::<Monomial, BigInt>::new();
        for (monomial, coefficient) in summands {
            *sum.entry(monomial).or_default() += coefficient;
        }
        sum.retain(|_, coefficient| !coefficient.is_zero());
        Polynomial(sum)
    }
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: &Polynomial) -> Polynomial {
        self.0.clone().into_iter().chain(other.0.clone()).collect()
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: &Polynomial) -> Polynomial {
        self.add(&other.map_coefficients(|coefficient| -coefficient))
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: &Polynomial) -> Polynomial {
        let products = self.summands().flat_map(|(left, a)| {
            other.summands().map(move |(right, b)| {
                let mut monomial = [&left[..], right].concat();
                monomial.sort_unstable();
                (monomial, a * b)
            })
        });
        products.collect()
    }
}
