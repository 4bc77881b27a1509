//! Building numbers, arithmetic and comparisons.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use refrain_diagnostics::exceed_limit;

use crate::arith::{narrow, wrap};
use crate::{Arith, MAX_INT, MIN_INT, Op, Sort, Term, Terms};

/// Repeated squaring can outgrow memory in a few dozen terms.
pub const MAX_BITS: u64 = 1 << 18;

impl Terms {
    /// The `INT` literal for the low 63 bits of `value`.
    pub fn int(&mut self, value: i64) -> Term {
        self.intern(Op::Int(wrap(value)), &[], Sort::INT)
    }

    pub fn big(&mut self, value: BigInt) -> Term {
        self.intern(Op::Big(value), &[], Sort::BIG)
    }

    pub fn as_int(&self, term: Term) -> Option<i64> {
        match *self.op(term) {
            Op::Int(value) => Some(value),
            _ => None,
        }
    }

    pub fn as_big(&self, term: Term) -> Option<&BigInt> {
        match self.op(term) {
            Op::Big(value) => Some(value),
            _ => None,
        }
    }

    pub fn lt(&mut self, a: Term, b: Term) -> Term {
        let at_least = self.le(b, a);
        self.not(at_least)
    }

    /// A well-founded order on numbers. `INT` is finite, so it needs no floor.
    pub fn is_below(&mut self, now: Term, before: Term) -> Term {
        let (less, zero) = (self.lt(now, before), self.zero(self.sort(now)));
        let above_floor = if self.sort(now) == Sort::BIG { self.le(zero, now) } else { Term::TRUE };
        self.and(less, above_floor)
    }

    pub fn le(&mut self, a: Term, b: Term) -> Term {
        debug_assert!(self.sort(a).is_number() && self.sort(a) == self.sort(b));
        match (self.op(a), self.op(b)) {
            _ if a == b => Term::TRUE,
            (Op::Int(a), Op::Int(b)) => self.bool(a <= b),
            (Op::Big(a), Op::Big(b)) => self.bool(a <= b),
            (Op::Widen, Op::Widen) => self.le(self.args(a)[0], self.args(b)[0]),
            (Op::Int(MIN_INT), _) | (_, Op::Int(MAX_INT)) => Term::TRUE,
            _ => self.intern(Op::Le, &[a, b], Sort::BOOL),
        }
    }

    /// See [`Arith::on_ints`] and [`Arith::on_bigs`] for the meaning.
    pub fn arith(&mut self, op: Arith, a: Term, b: Term) -> Term {
        debug_assert!(self.sort(a).is_number() && self.sort(a) == self.sort(b));
        match (self.op(a), self.op(b)) {
            (&Op::Int(a), &Op::Int(b)) => return self.int(op.on_ints(a, b)),
            (Op::Big(a), Op::Big(b)) if op == Arith::Mul && a.bits() + b.bits() > MAX_BITS => {
                exceed_limit(format!("its proof computes a number of more than {MAX_BITS} bits"))
            }
            (Op::Big(a), Op::Big(b)) => return self.big(op.on_bigs(a, b)),
            _ => {}
        }
        // A literal goes on the right, so each rule below is needed once.
        if op.is_commutative() && (self.is_value(a), a) > (self.is_value(b), b) {
            return self.arith(op, b, a);
        }
        let sort = self.sort(a);
        let literal = self.as_int(b).or_else(|| self.as_big(b)?.to_i64());
        match (op, literal) {
            (Arith::Mul | Arith::Div | Arith::And, Some(0)) | (Arith::Or, Some(-1)) => b,
            (_, Some(0)) | (Arith::Mul | Arith::Div, Some(1)) | (Arith::And, Some(-1)) => a,
            (Arith::Rem, Some(1 | -1)) => self.zero(sort),
            (Arith::And | Arith::Or, _) if a == b => a,
            (Arith::Sub | Arith::Xor, _) if a == b => self.zero(sort),
            (Arith::Sub, Some(_)) => {
                let zero = self.zero(sort);
                let opposite = self.arith(Arith::Sub, zero, b);
                self.arith(Arith::Add, a, opposite)
            }
            (Arith::Add, Some(_)) if self.adds_literal(a) => {
                let (base, offset) = (self.args(a)[0], self.args(a)[1]);
                let offset = self.arith(Arith::Add, offset, b);
                self.arith(Arith::Add, base, offset)
            }
            _ => self.intern(Op::Arith(op), &[a, b], sort),
        }
    }

    /// The `BIG` that equals an `INT`.
    pub fn widen(&mut self, int: Term) -> Term {
        debug_assert_eq!(self.sort(int), Sort::INT);
        match self.as_int(int) {
            Some(value) => self.big(value.into()),
            None => self.intern(Op::Widen, &[int], Sort::BIG),
        }
    }

    /// The `INT` that equals a `BIG` modulo 2^63.
    pub fn narrow(&mut self, big: Term) -> Term {
        debug_assert_eq!(self.sort(big), Sort::BIG);
        match self.op(big) {
            Op::Big(value) => self.int(narrow(value)),
            Op::Widen => self.args(big)[0],
            _ => self.intern(Op::Narrow, &[big], Sort::INT),
        }
    }

    fn zero(&mut self, sort: Sort) -> Term {
        if sort == Sort::INT { self.int(0) } else { self.big(BigInt::ZERO) }
    }

    fn adds_literal(&self, term: Term) -> bool {
        *self.op(term) == Op::Arith(Arith::Add) && self.is_value(self.args(term)[1])
    }
}
