//! Numbers as polynomials over mathematical integers, with wrapping spelled out.
//!
//! A number has a *value*, which equals it, and a *residue*, which equals it modulo 2^63. Residues
//! add and multiply freely, so a whole polynomial is normalised first and then wrapped once.

use num_bigint::BigInt;
use refrain_diagnostics::deep;
use refrain_logic::{Arith, INT_BITS, MAX_INT, MIN_INT, Op, Sort, Term, Terms, narrow};
use rustc_hash::FxHashMap;

use super::Encoder;
use crate::bounds::Bounds;
use crate::interval::Interval;
use crate::polynomial::Polynomial;
use crate::z3::{Ast, Binary};

pub const MODULUS: i128 = 1 << INT_BITS;

/// Whether the operands of an operation are taken exactly, or modulo 2^63.
#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    Value,
    Residue,
}

/// For each numeric unknown that is asserted to equal another term, the first such term.
pub fn definitions(terms: &Terms, bounds: &Bounds, constrained: &[Term]) -> FxHashMap<Term, Term> {
    let is_unknown = |term| matches!(terms.op(term), Op::Apply(_) | Op::Select(..));
    let mut definitions = FxHashMap::default();
    for &fact in constrained {
        if let (Op::Eq, &[older, newer]) = (terms.op(fact), terms.args(fact))
            && bounds.truth(fact) == Some(true)
            && terms.sort(older).is_number()
        {
            let (name, body) = if is_unknown(newer) { (newer, older) } else { (older, newer) };
            if is_unknown(name) {
                definitions.entry(name).or_insert(body);
            }
        }
    }
    definitions
}

impl Encoder<'_> {
    pub(super) fn integers_equal(&mut self, a: Term, b: Term) -> Ast {
        if self.terms.sort(a) == Sort::INT {
            // Two `INT`s are equal just if they are congruent, so shared summands can cancel.
            let (left, right) = (self.residue(a), self.residue(b));
            let difference = reduce(&(&left - &right));
            if difference.size() == 0 || left.common(&right).size() > 0 {
                let difference = self.wrap(&difference);
                let difference = self.render(&difference);
                return self.equal(difference, self.integer(0));
            }
        }
        self.binary(Binary::Eq, &[a, b])
    }

    pub(super) fn integers_ordered(&mut self, a: Term, b: Term) -> Ast {
        let gap = &self.value(b) - &self.value(a);
        match self.interval(&gap) {
            gap if gap.low >= 0 || gap.high < 0 => self.z3.bool(gap.low >= 0),
            _ => self.binary(Binary::Le, &[a, b]),
        }
    }

    pub(super) fn value(&mut self, term: Term) -> Polynomial {
        if let Some(only) = self.bounds.of(term).as_point() {
            return Polynomial::constant(only);
        }
        if !self.values.contains_key(&term) {
            let value = deep(|| self.compute_value(term));
            let value = self.keep_small(value);
            self.values.insert(term, value);
        }
        self.values[&term].clone()
    }

    pub(super) fn compute_value(&mut self, term: Term) -> Polynomial {
        let (args, bounds) = (self.terms.args(term), self.bounds.of(term));
        match *self.terms.op(term) {
            Op::Int(value) => Polynomial::constant(value),
            Op::Big(ref value) => Polynomial::constant(value.clone()),
            Op::Widen if self.is_integer(args[0]) => self.value(args[0]),
            Op::Widen => {
                let vector = self.expression(args[0]);
                self.bounded_atom(self.z3.vector_to_integer(vector), bounds)
            }
            Op::Narrow if Interval::INT.contains(self.bounds.of(args[0])) => self.value(args[0]),
            Op::Arith(op) if self.bounds.cannot_wrap(op, term) => {
                self.operate(op, term, Precision::Value)
            }
            Op::Narrow | Op::Arith(_) => {
                let residue = self.compute_residue(term);
                self.wrap(&residue)
            }
            Op::Ite if bounds == Interval::INT && self.branches_overlap(term) => {
                let residue = self.residue(term);
                self.wrap(&residue)
            }
            Op::Ite => self.conditional(args, Precision::Value),
            _ => self.unknown_value(term),
        }
    }

    fn residue(&mut self, term: Term) -> Polynomial {
        if self.bounds.of(term).as_point().is_some() {
            return self.value(term);
        }
        if !self.residues.contains_key(&term) {
            let residue = deep(|| self.compute_residue(term));
            let residue = self.keep_small(residue);
            self.residues.insert(term, residue);
        }
        self.residues[&term].clone()
    }

    fn compute_residue(&mut self, term: Term) -> Polynomial {
        let args = self.terms.args(term);
        let residue = match *self.terms.op(term) {
            Op::Arith(op) => self.operate(op, term, Precision::Residue),
            Op::Narrow => self.value(args[0]),
            Op::Ite => self.conditional(args, Precision::Residue),
            _ => {
                let value = self.value(term);
                self.through_definition(term, Precision::Residue).unwrap_or(value)
            }
        };
        reduce(&residue)
    }

    pub(super) fn operand(&mut self, term: Term, precision: Precision) -> Polynomial {
        match precision {
            Precision::Value => self.value(term),
            Precision::Residue => self.residue(term),
        }
    }

    /// The result of the operation at the root of `term`, before it wraps.
    fn operate(&mut self, op: Arith, term: Term, precision: Precision) -> Polynomial {
        let (a, b) = (self.terms.args(term)[0], self.terms.args(term)[1]);
        match op {
            Arith::Add => &self.operand(a, precision) + &self.operand(b, precision),
            Arith::Sub => &self.operand(a, precision) - &self.operand(b, precision),
            Arith::Mul => {
                let (a, b) = (self.operand(a, precision), self.operand(b, precision));
                if a.degree() > 0 && b.degree() > 0 {
                    self.query.hard.push(term);
                }
                &a * &b
            }
            Arith::Div => self.divide(term).quotient,
            Arith::Rem => self.divide(term).remainder,
            Arith::And | Arith::Or | Arith::Xor => self.bitwise(op, term, precision),
            Arith::ShiftLeft | Arith::ShiftRightLogical | Arith::ShiftRight => {
                self.shift(op, term, precision)
            }
        }
    }

    /// Whether an undecided `ite` of `INT`s has a summand in both branches.
    fn branches_overlap(&mut self, term: Term) -> bool {
        let args = self.terms.args(term);
        self.terms.sort(term) == Sort::INT
            && self.bounds.truth(args[0]).is_none()
            && self.residue(args[1]).common(&self.residue(args[2])).size() > 0
    }

    fn conditional(&mut self, args: &[Term], precision: Precision) -> Polynomial {
        if let Some(truth) = self.bounds.truth(args[0]) {
            return self.operand(if truth { args[1] } else { args[2] }, precision);
        }
        let condition = self.expression(args[0]);
        let (mut a, mut b) = (self.operand(args[1], precision), self.operand(args[2], precision));
        // With nothing to take outside, one atom serves as both value and residue.
        if a.common(&b).size() == 0 {
            (a, b) = (self.value(args[1]), self.value(args[2]));
        }
        self.choose(condition, &a, &b)
    }

    /// The only place that states the range of `INT`, and it does so for one ground term.
    fn unknown_value(&mut self, term: Term) -> Polynomial {
        let unknown = self.translate(term);
        let atom = self.bounded_atom(unknown, self.bounds.of(term));
        let Some(defined) = self.through_definition(term, Precision::Value) else { return atom };
        let body = self.render(&defined);
        self.require(self.equal(unknown, body));
        defined
    }

    /// The definition is set aside while it is read, since it may mention `term` itself.
    fn through_definition(&mut self, term: Term, precision: Precision) -> Option<Polynomial> {
        let body = self.definitions.remove(&term)?;
        let result = self.operand(body, precision);
        self.definitions.insert(term, body);
        Some(result)
    }

    /// The `INT` that is congruent to `residue`.
    fn wrap(&mut self, residue: &Polynomial) -> Polynomial {
        let bounds = self.interval(residue);
        if Interval::INT.contains(bounds) {
            return residue.clone();
        }
        if !(Interval::INT + Interval::new(-MODULUS, MODULUS)).contains(bounds) {
            let least = Polynomial::constant(MIN_INT);
            return &self.modulo(&(residue - &least), &MODULUS.into()) + &least;
        }
        // It wraps at most once, and a case split is cheaper than a division.
        let whole = self.render(residue);
        let moved = |by: i128| self.z3.sum(&[whole, self.integer(by)]);
        let mut wrapped = whole;
        if bounds.high > MAX_INT.into() {
            let too_high = self.below(self.integer(MAX_INT), whole);
            wrapped = self.z3.ite(too_high, moved(-MODULUS), wrapped);
        }
        if bounds.low < MIN_INT.into() {
            let too_low = self.below(whole, self.integer(MIN_INT));
            wrapped = self.z3.ite(too_low, moved(MODULUS), wrapped);
        }
        self.atom(wrapped, Interval::INT)
    }
}

/// The congruent polynomial with the smallest coefficients.
fn reduce(polynomial: &Polynomial) -> Polynomial {
    polynomial.map_coefficients(|coefficient| BigInt::from(narrow(coefficient)))
}
