//! Sums of multiples of unknown numbers.

use smallvec::{SmallVec, smallvec};

/// An index into the unknowns of one evaluation.
pub type Unknown = usize;

/// No unknown is further from zero. With the two limits below, no sum overflows an `i128`.
pub const FARTHEST: i128 = 1 << 72;
const LARGEST_FACTOR: i128 = 1 << 32;
const LARGEST_CONSTANT: i128 = 1 << 90;

#[derive(Clone, Default)]
pub struct Linear {
    pub constant: i128,
    /// In order of the unknowns, and no factor is zero.
    pub terms: SmallVec<[(Unknown, i64); 2]>,
}

impl From<i128> for Linear {
    fn from(constant: i128) -> Linear {
        Linear { constant, terms: SmallVec::new() }
    }
}

impl Linear {
    pub fn of(unknown: Unknown) -> Linear {
        Linear { constant: 0, terms: smallvec![(unknown, 1)] }
    }

    /// Whether it is small enough to compute with.
    pub fn is_tame(&self) -> bool {
        self.constant.abs() <= LARGEST_CONSTANT
            && self.terms.iter().all(|&(_, factor)| i128::from(factor).abs() <= LARGEST_FACTOR)
    }

    pub fn offset(mut self, by: i128) -> Linear {
        self.constant += by;
        self
    }

    pub fn negated(mut self) -> Linear {
        self.constant = -self.constant;
        self.terms.iter_mut().for_each(|(_, factor)| *factor = -*factor);
        self
    }

    pub fn plus(mut self, other: &Linear) -> Linear {
        for &(unknown, factor) in &other.terms {
            match self.terms.binary_search_by_key(&unknown, |&(own, _)| own) {
                Ok(at) if self.terms[at].1 == -factor => _ = self.terms.remove(at),
                Ok(at) => self.terms[at].1 += factor,
                Err(at) => self.terms.insert(at, (unknown, factor)),
            }
        }
        self.offset(other.constant)
    }

    pub fn minus(self, other: &Linear) -> Linear {
        self.negated().plus(other).negated()
    }

    pub fn times(mut self, by: i128) -> Option<Linear> {
        self.constant = self.constant.checked_mul(by).filter(|&n| n != i128::MIN)?;
        for (_, factor) in &mut self.terms {
            *factor = i128::from(*factor).checked_mul(by)?.try_into().ok()?;
        }
        self.terms.retain(|(_, factor)| *factor != 0);
        self.is_tame().then_some(self)
    }

    /// Its value, given that of each unknown and the factor that the unknown has.
    pub fn at(&self, value: impl Fn(Unknown, i64) -> i128) -> i128 {
        let term =
            |&(unknown, factor): &(Unknown, i64)| value(unknown, factor) * i128::from(factor);
        self.constant + self.terms.iter().map(term).sum::<i128>()
    }
}
