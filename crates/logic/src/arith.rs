//! What the arithmetic operators mean. Folding, the encodings and models all follow this file.

use num_bigint::BigInt;
use num_traits::{Euclid, ToPrimitive, Zero};

pub const INT_BITS: u32 = 63;
pub const MIN_INT: i64 = -(1 << (INT_BITS - 1));
pub const MAX_INT: i64 = (1 << (INT_BITS - 1)) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Arith {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRightLogical,
    ShiftRight,
}

impl Arith {
    /// On `INT`, results wrap and division truncates. Dividing by 0 gives 0 and leaves the
    /// dividend; a count outside 0 to 63 shifts every bit out.
    pub fn on_ints(self, a: i64, b: i64) -> i64 {
        let count = (b as u64).min(INT_BITS.into());
        wrap(match self {
            Arith::Add => a + b,
            Arith::Sub => a - b,
            Arith::Mul => a.wrapping_mul(b),
            Arith::Div => a.checked_div(b).unwrap_or(0),
            Arith::Rem => a.checked_rem(b).unwrap_or(a),
            Arith::And => a & b,
            Arith::Or => a | b,
            Arith::Xor => a ^ b,
            Arith::ShiftLeft => a << count,
            Arith::ShiftRightLogical => (a & i64::MAX) >> count,
            Arith::ShiftRight => a >> count,
        })
    }

    /// On `BIG`, division is Euclidean. Dividing by 0 gives 0 and leaves the dividend.
    pub fn on_bigs(self, a: &BigInt, b: &BigInt) -> BigInt {
        match self {
            Arith::Add => a + b,
            Arith::Sub => a - b,
            Arith::Mul => a * b,
            Arith::Div if b.is_zero() => BigInt::ZERO,
            Arith::Div => a.div_euclid(b),
            Arith::Rem if b.is_zero() => a.clone(),
            Arith::Rem => a.rem_euclid(b),
            _ => unreachable!("unbounded integers have no bit operations"),
        }
    }

    pub fn is_commutative(self) -> bool {
        matches!(self, Arith::Add | Arith::Mul | Arith::And | Arith::Or | Arith::Xor)
    }
}

/// Keeps the low 63 bits, as a signed number.
pub(crate) fn wrap(number: i64) -> i64 {
    (number << 1) >> 1
}

/// The `INT` that equals `number` modulo 2^63.
pub fn narrow(number: &BigInt) -> i64 {
    wrap((number & BigInt::from(i64::MAX)).to_i64().expect("63 bits fit"))
}
