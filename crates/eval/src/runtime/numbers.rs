//! Arithmetic on `int` and `Bigint.t`.

use num_bigint::BigInt;
use num_traits::{Euclid, ToPrimitive, Zero};
use refrain_ir::{BigintOp, IntOp, wrap};

use super::{Runtime, raise};
use crate::value::{Step, Value};

impl Runtime<'_> {
    /// `Neg` ignores `b`.
    #[inline(always)]
    pub fn int(&self, op: IntOp, a: i64, b: i64) -> Step<i64> {
        use IntOp::*;
        Ok(wrap(match op {
            Neg => -a,
            Add => a + b,
            Sub => a - b,
            Mul => a.wrapping_mul(b),
            Div | Rem if b == 0 => return Err(raise(self.program.builtins.division_by_zero)),
            Div => a / b,
            Rem => a % b,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            ShiftLeft | ShiftRightLogical | ShiftRight if !(0..=63).contains(&b) => {
                return Err(self.invalid("shift count out of range"));
            }
            ShiftLeft => a << b,
            ShiftRightLogical => (a & i64::MAX) >> b,
            ShiftRight => a >> b,
        }))
    }

    pub(super) fn int_primitive(&mut self, op: IntOp, first: &Value, second: &Value) -> Step {
        let (a, b) = (first.int()?, if op == IntOp::Neg { 0 } else { second.int()? });
        let result = self.int(op, a, b)?;
        if self.is_monitored()
            && let Some((operation, exact)) = exact(op, a.into(), b.into())
            && exact != result.into()
        {
            self.monitor.wrapped(operation, result);
        }
        Ok(Value::Int(result))
    }

    pub(super) fn bigint(&mut self, op: BigintOp, first: &Value, second: &Value) -> Step {
        let result = match op {
            BigintOp::OfInt => BigInt::from(first.int()?),
            BigintOp::ToInt => return Ok(Value::Int(self.narrow(first.bigint()?))),
            BigintOp::Neg => -first.bigint()?,
            BigintOp::Add => first.bigint()? + second.bigint()?,
            BigintOp::Sub => first.bigint()? - second.bigint()?,
            BigintOp::Mul => self.long(first, second, |a, b| a * b)?,
            BigintOp::Div if second.bigint()?.is_zero() => BigInt::ZERO,
            BigintOp::Div => self.long(first, second, BigInt::div_euclid)?,
            BigintOp::Modulo if second.bigint()?.is_zero() => return Ok(first.clone()),
            BigintOp::Modulo => self.long(first, second, BigInt::rem_euclid)?,
        };
        self.spend(words(&result))?;
        Ok(Value::from(result))
    }

    /// An operation whose time is the product of the sizes, paid for before it is done.
    fn long(&mut self, a: &Value, b: &Value, op: fn(&BigInt, &BigInt) -> BigInt) -> Step<BigInt> {
        let (a, b) = (a.bigint()?, b.bigint()?);
        self.spend(words(a).saturating_mul(words(b)) / 16)?;
        Ok(op(a, b))
    }

    fn narrow(&mut self, n: &BigInt) -> i64 {
        let low = n.iter_u64_digits().next().unwrap_or(0) as i64;
        let result = wrap(if *n < BigInt::ZERO { low.wrapping_neg() } else { low });
        if self.is_monitored() && n.to_i64() != Some(result) {
            self.monitor.wrapped("conversion", result);
        }
        result
    }
}

pub fn words(n: &BigInt) -> u64 {
    n.bits() / 64
}

/// The name and the true result of an operation that can wrap.
fn exact(op: IntOp, a: i128, b: i128) -> Option<(&'static str, i128)> {
    use IntOp::*;
    Some(match op {
        Neg => ("negation", -a),
        Add => ("addition", a + b),
        Sub => ("subtraction", a - b),
        Mul => ("multiplication", a * b),
        Div => ("division", a / b),
        ShiftLeft => ("shift", a << b),
        Rem | And | Or | Xor | ShiftRightLogical | ShiftRight => return None,
    })
}
