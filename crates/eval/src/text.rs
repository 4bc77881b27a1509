//! Scalars to text and back, as OCaml does it.

use refrain_ir::{MAX_INT, wrap};

/// The inside of a literal that `quote` delimits.
pub fn escape(bytes: &[u8], quote: u8) -> String {
    let mut escaped = String::new();
    for &byte in bytes {
        match byte {
            b'\n' => escaped += "\\n",
            b'\t' => escaped += "\\t",
            b'\r' => escaped += "\\r",
            8 => escaped += "\\b",
            _ if byte == quote || byte == b'\\' => escaped.extend(['\\', byte.into()]),
            b' '..=b'~' => escaped.push(byte.into()),
            _ => escaped += &format!("\\{byte:03}"),
        }
    }
    escaped
}

/// The library's name for a float that has no literal.
pub fn float_name(x: f64) -> Option<&'static str> {
    match x {
        f64::INFINITY => Some("infinity"),
        f64::NEG_INFINITY => Some("neg_infinity"),
        _ => x.is_nan().then_some("nan"),
    }
}

/// The digits of a finite float in scientific notation, and its exponent.
fn digits_and_exponent(x: f64, precision: usize) -> (String, i32) {
    let written = format!("{x:.precision$e}");
    let (digits, exponent) = written.split_once('e').unwrap_or((&written, "0"));
    (digits.into(), exponent.parse().unwrap_or(0))
}

/// C's `%e`, for a finite float.
pub fn scientific(x: f64, precision: usize) -> String {
    let (digits, exponent) = digits_and_exponent(x, precision);
    format!("{digits}e{exponent:+03}")
}

/// C's `%g`: so many significant digits, in the shorter notation, with no trailing zeros.
pub fn general(x: f64, significant: usize) -> String {
    if !x.is_finite() {
        let sign = if x.is_sign_negative() { "-" } else { "" };
        return format!("{sign}{}", if x.is_nan() { "nan" } else { "inf" });
    }
    let trimmed = |digits: String| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => digits,
    };
    let precision = significant.max(1) - 1;
    let (digits, exponent) = digits_and_exponent(x, precision);
    match usize::try_from(precision as i32 - exponent) {
        Ok(decimals) if exponent >= -4 => trimmed(format!("{x:.decimals$}")),
        _ => format!("{}e{exponent:+03}", trimmed(digits)),
    }
}

/// As [`general`], with a point if it would otherwise read as an integer.
pub fn float_literal(x: f64, significant: usize) -> String {
    let written = general(x, significant);
    if written.bytes().all(|byte| byte == b'-' || byte.is_ascii_digit()) {
        written + "."
    } else {
        written
    }
}

/// `%h` without its sign and `0x`, for a finite float that is not negative.
pub fn hexadecimal(x: f64, precision: Option<usize>) -> String {
    const FRACTION_DIGITS: usize = 13;
    let (biased, fraction) = ((x.to_bits() >> 52) as i32, x.to_bits() & ((1 << 52) - 1));
    let exponent = if x == 0.0 { 0 } else { biased.max(1) - 1023 };
    let exact = fraction | u64::from(biased > 0) << 52;
    let kept = precision.map_or(FRACTION_DIGITS, |asked| asked.min(FRACTION_DIGITS));
    let unit = (1u64 << (4 * (FRACTION_DIGITS - kept))) as f64;
    let digits = format!("{:01$x}", (exact as f64 / unit).round_ties_even() as u64, kept + 1);
    let (whole, fraction) = digits.split_at(1);
    let fraction = match precision {
        Some(asked) => fraction.to_owned() + &"0".repeat(asked - kept),
        None => fraction.trim_end_matches('0').to_owned(),
    };
    let point = if fraction.is_empty() { "" } else { "." };
    format!("{whole}{point}{fraction}p{exponent:+}")
}

fn split_sign(written: &str) -> (bool, &str) {
    (written.starts_with('-'), written.strip_prefix(['-', '+']).unwrap_or(written))
}

/// A number with a prefix such as `0x` may use all 63 bits, and so come out negative.
pub fn parse_int(written: &str) -> Option<i64> {
    let (is_negative, unsigned) = split_sign(written);
    let radix = match unsigned.get(..2) {
        Some("0x" | "0X") => Some(16),
        Some("0o" | "0O") => Some(8),
        Some("0b" | "0B") => Some(2),
        Some("0u" | "0U") => Some(10),
        _ => None,
    };
    let digits = if radix.is_some() { &unsigned[2..] } else { unsigned };
    if !digits.starts_with(|first: char| first.is_ascii_hexdigit()) {
        return None;
    }
    let size = i64::from_str_radix(&digits.replace('_', ""), radix.unwrap_or(10)).ok()?;
    let fits = radix.is_some() || size <= MAX_INT + i64::from(is_negative);
    fits.then(|| wrap(if is_negative { -size } else { size }))
}

pub fn parse_float(written: &str) -> Option<f64> {
    let is_space = |it| matches!(it, ' ' | '\t'..='\r');
    let written = written.trim_start_matches(is_space).replace('_', "").to_ascii_lowercase();
    let (is_negative, unsigned) = split_sign(&written);
    let Some(hexadecimal) = unsigned.strip_prefix("0x") else { return written.parse().ok() };
    parse_hexadecimal(hexadecimal).map(|size| if is_negative { -size } else { size })
}

/// What follows `0x`. The digits and the exponent may be of any length.
fn parse_hexadecimal(written: &str) -> Option<f64> {
    let (digits, exponent) = written.split_once('p').unwrap_or((written, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_decimal = split_sign(exponent).1.bytes().all(|it| it.is_ascii_digit());
    if !is_decimal || whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = exponent.parse::<f64>().ok()? - 4.0 * fraction.len() as f64;
    let mut mantissa = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // A digit that has no room can still break a tie in rounding.
            mantissa |= u64::from(digit != 0);
            exponent += 4.0;
        }
    }
    Some(libm::ldexp(mantissa as f64, exponent as i32))
}
