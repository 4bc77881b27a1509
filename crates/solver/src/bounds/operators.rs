//! The interval of an operator's result, given those of its operands.

use refrain_logic::{Arith, INT_BITS, Sort};

use crate::interval::Interval;

/// The result before any wrapping.
pub fn unwrapped(op: Arith, sort: Sort, a: Interval, b: Interval) -> Interval {
    if let (Sort::INT, Some(a), Some(b)) = (sort, a.as_point(), b.as_point())
        && !matches!(op, Arith::Add | Arith::Sub | Arith::Mul | Arith::Div | Arith::ShiftLeft)
    {
        return Interval::point(op.on_ints(a as i64, b as i64).into());
    }
    let natural = a.low >= 0 && b.low >= 0;
    let counts = Interval::new(0, INT_BITS.into()).contains(b);
    match op {
        Arith::Add => a + b,
        Arith::Sub => a - b,
        Arith::Mul => a * b,
        Arith::Div => quotient(sort, a, b),
        Arith::Rem => remainder(sort, a, b),
        Arith::And if natural => Interval::new(0, a.high.min(b.high)),
        Arith::And if a.low >= 0 => Interval::new(0, a.high),
        Arith::And if b.low >= 0 => Interval::new(0, b.high),
        Arith::Or if natural => Interval::new(a.low.max(b.low), same_width(a.join(b)).high),
        Arith::Xor if natural => Interval::new(0, same_width(a.join(b)).high),
        Arith::And | Arith::Or | Arith::Xor => same_width(a.join(b)),
        Arith::ShiftLeft if counts => a * b.map(|count| 1 << count),
        Arith::ShiftLeft => a * Interval::new(1, 1 << INT_BITS),
        Arith::ShiftRightLogical if a.low < 0 && counts && b.low > 0 => {
            Interval::new(0, i128::from(i64::MAX) >> b.low)
        }
        Arith::ShiftRightLogical if a.low < 0 => Interval::INT,
        Arith::ShiftRight | Arith::ShiftRightLogical if counts => {
            a.map(|a| a >> b.low).join(a.map(|a| a >> b.high))
        }
        Arith::ShiftRight | Arith::ShiftRightLogical => a.join(Interval::FALSE),
    }
}

fn quotient(sort: Sort, a: Interval, b: Interval) -> Interval {
    let by = |b: i128| a.map(|a| if sort == Sort::INT { a / b } else { a.div_euclid(b) });
    match b {
        _ if b.low > 0 => by(b.low).join(by(b.high)),
        _ if b.high < 0 => -quotient(sort, a, -b),
        _ if b.low == 0 => a.join(Interval::FALSE),
        _ => a.join(-a),
    }
}

fn remainder(sort: Sort, a: Interval, b: Interval) -> Interval {
    let smaller = Interval::new(0, b.magnitude()).map(|bound| (bound - 1).max(0));
    let smaller = Interval { low: 0, ..smaller };
    let by_nonzero = if sort == Sort::INT || a.low >= 0 {
        smaller.join(-smaller).meet(a.join(Interval::FALSE))
    } else {
        smaller
    };
    if b.contains(Interval::FALSE) { by_nonzero.join(a) } else { by_nonzero }
}

/// All the numbers that need no more bits than those of `interval`.
fn same_width(interval: Interval) -> Interval {
    let limit = (interval.high.max(-interval.low - 1) as u128 + 1).next_power_of_two() as i128;
    Interval::new(-limit, limit - 1)
}
