//! The scalars that are worth trying first.

use std::ops::RangeInclusive;

use num_bigint::BigInt;
use refrain_eval::Sample;
use refrain_ir::{Constant, MAX_INT, MIN_INT, Scalar, wrap};

pub const FLOATS: [f64; 6] = [0.0, -0.0, 1.0, -1.0, f64::NAN, f64::INFINITY];

/// The simplest values, starting with the least.
pub fn simple(scalar: Scalar) -> Vec<Constant> {
    let integers = [0, 1, -1, 2, -2, 3, -3];

    match scalar {
        Scalar::Unit => vec![Constant::Unit],
        Scalar::Bool => [false, true].map(Constant::Bool).into(),
        Scalar::Int => integers.map(Constant::Int).into(),
        Scalar::Bigint => integers.map(|n| Constant::Bigint(n.into())).into(),
        Scalar::Char => b"abc".map(Constant::Char).into(),
        Scalar::Float => FLOATS.map(|x| Constant::Float(x.to_bits())).into(),
        Scalar::String => ["", "a", "b", "aa", "ab", "ba"].map(|s| string(s.as_bytes())).into(),
    }
}

/// The ends of the type's range, and the literals of the code with their neighbours.
pub fn notable(scalar: Scalar, literals: &[Constant]) -> Vec<Constant> {
    let limit = BigInt::from(MAX_INT);
    let mut found: Vec<Constant> = match scalar {
        Scalar::Unit | Scalar::Bool => Vec::new(),
        Scalar::Int => {
            [MAX_INT, MIN_INT, MAX_INT - 1, MIN_INT + 1, MAX_INT / 2 + 1].map(Constant::Int).into()
        }
        Scalar::Bigint => [&limit + 1, -limit - 2].map(Constant::Bigint).into(),
        Scalar::Char => b"z A0\n\0\xff".map(Constant::Char).into(),
        Scalar::Float => {
            [0.5, f64::NEG_INFINITY, f64::MAX].map(|x| Constant::Float(x.to_bits())).into()
        }
        Scalar::String => vec![string(b" "), string(b"0"), string(b"abc")],
    };
    found.extend(literals.iter().flat_map(|literal| near(scalar, literal)));
    let mut seen: rustc_hash::FxHashSet<Constant> = simple(scalar).into_iter().collect();
    found.retain(|constant| seen.insert(constant.clone()));
    found
}

fn near(scalar: Scalar, literal: &Constant) -> Vec<Constant> {
    let steps = [0, 1, -1];
    match (scalar, literal) {
        (Scalar::Int, Constant::Int(n)) => steps.map(|step| Constant::Int(wrap(n + step))).into(),
        (Scalar::Bigint, Constant::Int(n)) => near(scalar, &Constant::Bigint((*n).into())),
        (Scalar::Bigint, Constant::Bigint(n)) => {
            steps.map(|step| Constant::Bigint(n + step)).into()
        }
        (Scalar::Char, Constant::Char(byte)) => {
            steps.map(|step| Constant::Char(byte.wrapping_add_signed(step as i8))).into()
        }
        (Scalar::String, Constant::Char(byte)) => vec![string(&[*byte])],
        (Scalar::String, Constant::String(_)) | (Scalar::Float, Constant::Float(_)) => {
            vec![literal.clone()]
        }
        _ => Vec::new(),
    }
}

pub fn string(bytes: &[u8]) -> Constant {
    Constant::String(bytes.into())
}

/// The string of some characters.
pub fn text(letters: &[Sample]) -> Constant {
    let byte = |letter: &Sample| match letter {
        Sample::Constant(Constant::Char(byte)) => Some(*byte),
        _ => None,
    };
    Constant::String(letters.iter().filter_map(byte).collect())
}

/// The values of `int`, or the codes of `char`.
pub fn range(scalar: Scalar) -> Option<RangeInclusive<i128>> {
    match scalar {
        Scalar::Int => Some(MIN_INT.into()..=MAX_INT.into()),
        Scalar::Char => Some(0..=255),
        _ => None,
    }
}

/// A number as a constant of some type, wrapped if it does not fit.
pub fn number(scalar: Scalar, n: i128) -> Constant {
    match scalar {
        Scalar::Bigint => Constant::Bigint(n.into()),
        Scalar::Char => Constant::Char(n as u8),
        _ => Constant::Int(wrap(n as i64)),
    }
}
