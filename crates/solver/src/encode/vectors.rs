//! `INT` as 63-bit vectors, for goals that are really about bits.

use refrain_logic::{Arith, INT_BITS, Term};

use super::Encoder;
use crate::interval::Interval;
use crate::z3::{Ast, Binary};

impl Encoder<'_> {
    pub(super) fn vector(&self, value: i128) -> Ast {
        self.z3.numeral(&value.into(), self.z3.vector_sort(INT_BITS))
    }

    pub(super) fn vector_arithmetic(&mut self, op: Arith, args: &[Term]) -> Ast {
        let operator = match op {
            Arith::Add => Binary::VectorAdd,
            Arith::Sub => Binary::VectorSub,
            Arith::Mul => Binary::VectorMul,
            Arith::Div => Binary::VectorDiv,
            Arith::Rem => Binary::VectorRem,
            Arith::And => Binary::VectorAnd,
            Arith::Or => Binary::VectorOr,
            Arith::Xor => Binary::VectorXor,
            Arith::ShiftLeft => Binary::VectorShiftLeft,
            Arith::ShiftRightLogical => Binary::VectorShiftRightLogical,
            Arith::ShiftRight => Binary::VectorShiftRight,
        };
        let result = self.binary(operator, args);
        if op != Arith::Div {
            return result;
        }
        // The one place where SMT-LIB's meaning is not ours. Z3's headers leave a remainder by zero
        // undefined, but it follows SMT-LIB and gives the dividend.
        let (divisor, zero) = (self.expression(args[1]), self.vector(0));
        self.z3.ite(self.z3.binary(Binary::Eq, divisor, zero), zero, result)
    }

    pub(super) fn narrow_to_vector(&mut self, big: Term) -> Ast {
        let integer = self.expression(big);
        self.z3.integer_to_vector(INT_BITS, integer)
    }

    pub(super) fn require_vector_within(&mut self, vector: Ast, bounds: Interval) {
        let (low, high) = (self.vector(bounds.low), self.vector(bounds.high));
        if low == high {
            return self.require(self.z3.binary(Binary::Eq, vector, low));
        }
        self.require(self.z3.binary(Binary::VectorLe, low, vector));
        self.require(self.z3.binary(Binary::VectorLe, vector, high));
    }
}
