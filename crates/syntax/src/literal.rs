//! The values of literals.

use refrain_diagnostics::{Diagnostic, Span};
use refrain_grammar::Token;

use crate::ast::Literal;
use crate::{MAX_NUMBER_LENGTH, errors};

pub fn decode(token: Token, text: &str, span: Span) -> Result<Literal, Box<Diagnostic>> {
    match token {
        Token::String if text.starts_with('{') => {
            let fence = text.find('|').map_or(0, |bar| bar + 1);
            Ok(Literal::String(text[fence..text.len() - fence].replace("\r\n", "\n").into()))
        }
        Token::String => Ok(Literal::String(unescape(text, span)?)),
        Token::Char => match unescape(text, span)?[..] {
            [byte] => Ok(Literal::Char(byte)),
            _ => Err(errors::wide_character(span).into()),
        },
        _ if text.len() > MAX_NUMBER_LENGTH => Err(errors::number_too_long(span).into()),
        _ => number(token, &text.replace('_', ""))
            .ok_or_else(|| errors::number_out_of_range(span, text).into()),
    }
}

fn number(token: Token, digits: &str) -> Option<Literal> {
    let radix = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => 10,
    };
    let digits = if radix == 10 { digits } else { &digits[2..] };
    Some(match token {
        Token::Bigint => Literal::Bigint(digits.trim_end_matches('Z').parse().ok()?),
        Token::Float if radix == 16 => Literal::Float(hexadecimal_float(digits)?),
        Token::Float => Literal::Float(digits.parse().ok()?),
        _ => {
            // As in OCaml, a decimal may reach 2^62 so that `min_int` can be written after a
            // minus, and another radix may use all 63 bits. Both wrap.
            let value = i64::from_str_radix(digits, radix).ok()?;
            (radix != 10 || value <= 1 << 62).then_some(Literal::Int(value << 1 >> 1))?
        }
    })
}

/// `1.8p3`, after its `0x`.
fn hexadecimal_float(digits: &str) -> Option<f64> {
    let (mantissa, exponent) = digits.split_once(['p', 'P']).unwrap_or((digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut bits = 0u64;
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        if bits >> 60 == 0 {
            bits = bits << 4 | digit;
        } else {
            // Digits past the precision only decide which way to round.
            bits |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    // In two steps, since the whole power may be no float although the product is.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    Some(bits as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

/// The bytes between the quotes of `quoted`.
fn unescape(quoted: &str, span: Span) -> Result<Vec<u8>, Box<Diagnostic>> {
    let mut rest = &quoted[1..quoted.len() - 1];
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(at) = rest.find(['\\', '\r']) {
        bytes.extend(&rest.as_bytes()[..at]);
        rest = &rest[at..];
        let length = escape(rest, quoted.starts_with('"'), &mut bytes).ok_or_else(|| {
            let start = span.end - 1 - rest.len() as u32;
            errors::illegal_escape(Span { start, end: start + 1, ..span })
        })?;
        rest = &rest[length..];
    }
    bytes.extend(rest.as_bytes());
    Ok(bytes)
}

/// Decodes the escape or carriage return that `text` starts with, and gives its length.
fn escape(text: &str, in_string: bool, bytes: &mut Vec<u8>) -> Option<usize> {
    let code = |start: usize, end: usize, radix| {
        let digits = text.get(start..end).filter(|digits| !digits.starts_with('+'))?;
        Some((u8::from_str_radix(digits, radix).ok()?, end))
    };
    let (byte, length) = match text.as_bytes() {
        [b'\r', b'\n', ..] => (b'\n', 2),
        [b'\r', ..] => (b'\r', 1),
        [_, b'n', ..] => (b'\n', 2),
        [_, b't', ..] => (b'\t', 2),
        [_, b'r', ..] => (b'\r', 2),
        [_, b'b', ..] => (8, 2),
        [_, same @ (b'\\' | b'"' | b'\'' | b' '), ..] => (*same, 2),
        [_, b'0'..=b'9', ..] => code(1, 4, 10)?,
        [_, b'o', b'0'..=b'7', ..] => code(2, 5, 8)?,
        [_, b'x', digit, ..] if digit.is_ascii_hexdigit() => code(2, 4, 16)?,
        _ if !in_string => return None,
        [_, b'u', b'{', ..] => {
            let end = text.find('}')?;
            let scalar = char::from_u32(u32::from_str_radix(&text[3..end], 16).ok()?)?;
            bytes.extend(scalar.encode_utf8(&mut [0; 4]).as_bytes());
            return Some(end + 1);
        }
        [_, b'\n', ..] | [_, b'\r', b'\n', ..] => {
            let next_line = text.split_once('\n')?.1.trim_start_matches([' ', '\t']);
            return Some(text.len() - next_line.len());
        }
        // OCaml keeps the backslash of an unknown escape.
        _ => (b'\\', 1),
    };
    bytes.push(byte);
    Some(length)
}
