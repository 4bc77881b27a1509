//! Intervals of mathematical integers. Every operation may widen, and none may lose a member.

use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;
use refrain_logic::{MAX_INT, MIN_INT};

/// Stands for no upper bound, and its opposite for no lower bound.
pub const INFINITY: i128 = i128::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interval {
    pub low: i128,
    pub high: i128,
}

impl Interval {
    pub const ALL: Interval = Interval { low: -INFINITY, high: INFINITY };
    pub const INT: Interval = Interval { low: MIN_INT as i128, high: MAX_INT as i128 };
    /// Truth values are numbers too, so that one analysis serves both.
    pub const BOOL: Interval = Interval { low: 0, high: 1 };
    pub const FALSE: Interval = Interval { low: 0, high: 0 };
    pub const TRUE: Interval = Interval { low: 1, high: 1 };

    /// The bounds may have saturated.
    pub fn new(low: i128, high: i128) -> Interval {
        Interval {
            low: low.clamp(-INFINITY, INFINITY - 1),
            high: high.clamp(1 - INFINITY, INFINITY),
        }
    }

    pub fn point(value: i128) -> Interval {
        Interval::new(value, value)
    }

    pub fn around(value: &BigInt) -> Interval {
        let saturated = if value.sign() == Sign::Minus { -INFINITY } else { INFINITY };
        Interval::point(value.to_i128().unwrap_or(saturated))
    }

    pub fn as_point(self) -> Option<i128> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn meet(self, other: Interval) -> Interval {
        Interval { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn join(self, other: Interval) -> Interval {
        Interval { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Everything that is at most some member.
    pub fn and_below(self) -> Interval {
        Interval { low: -INFINITY, ..self }
    }

    pub fn and_above(self) -> Interval {
        Interval { high: INFINITY, ..self }
    }

    /// Drops the only member of `other`, if that lies at an end.
    pub fn without(self, other: Interval) -> Interval {
        match other.as_point() {
            Some(value) if value == self.low => Interval { low: value + 1, ..self },
            Some(value) if value == self.high => Interval { high: value - 1, ..self },
            _ => self,
        }
    }

    pub fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// The distance between the ends, or `INFINITY`.
    pub fn width(self) -> i128 {
        if self.magnitude() == INFINITY { INFINITY } else { self.high.saturating_sub(self.low) }
    }

    pub fn nearest(self, value: i128) -> i128 {
        value.max(self.low).min(self.high)
    }

    pub fn square(self) -> Interval {
        (self * self).meet(Interval::FALSE.and_above())
    }

    /// What a result in this interval becomes once it has wrapped to 63 bits.
    pub fn wrapped(self) -> Interval {
        if Interval::INT.contains(self) { self } else { Interval::INT }
    }

    /// The image under a function that never decreases.
    pub fn map(self, function: impl Fn(i128) -> i128) -> Interval {
        let apply = |bound: i128| if bound.abs() == INFINITY { bound } else { function(bound) };
        Interval::new(apply(self.low), apply(self.high))
    }
}

impl Add for Interval {
    type Output = Interval;

    fn add(self, other: Interval) -> Interval {
        let add = |a: i128, b: i128, infinite| {
            if a == infinite || b == infinite { infinite } else { a.saturating_add(b) }
        };
        Interval::new(add(self.low, other.low, -INFINITY), add(self.high, other.high, INFINITY))
    }
}

impl Neg for Interval {
    type Output = Interval;

    fn neg(self) -> Interval {
        Interval { low: -self.high, high: -self.low }
    }
}

impl Sub for Interval {
    type Output = Interval;

    fn sub(self, other: Interval) -> Interval {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Interval;

    fn mul(self, other: Interval) -> Interval {
        let by = |factor: i128| {
            let (a, b) = (self.low.saturating_mul(factor), self.high.saturating_mul(factor));
            Interval::new(a.min(b), a.max(b))
        };
        by(other.low).join(by(other.high))
    }
}
