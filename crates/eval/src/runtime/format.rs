//! One conversion of a format string, such as `%-8.3f`.

use super::Runtime;
use crate::text;
use crate::value::{Step, Stop, Value};

/// No float has a digit further after its point than this.
const FLOAT_DIGITS: usize = 1100;

struct Conversion<'a> {
    flags: &'a str,
    is_left_aligned: bool,
    width: usize,
    precision: Option<usize>,
    letter: char,
}

/// A formatted value, split where padding zeros would go.
struct Field {
    prefix: String,
    body: Vec<u8>,
    takes_zeros: bool,
}

impl Runtime<'_> {
    /// `width` and `precision` stand for the stars in `written`.
    pub(super) fn format(
        &mut self,
        written: &[u8],
        width: i64,
        precision: i64,
        value: &Value,
    ) -> Step {
        let conversion = str::from_utf8(written).ok();
        let Some(mut conversion) =
            conversion.and_then(|it| Conversion::parse(it, width, precision))
        else {
            return Err(self.invalid("Printf: bad conversion"));
        };
        // Refuses a precision that memory cannot hold, before any digit is made.
        self.room::<u8>(conversion.precision.unwrap_or(0))?;
        let field = match value {
            Value::Int(n) => conversion.int(*n),
            Value::Float(bits) => conversion.float(f64::from_bits(*bits)),
            Value::Bool(_) => Field::text(value.truth()?.to_string().into()),
            Value::String(_) => conversion.quoted(self.scanned(value)?, b'"'),
            Value::Char(_) => {
                conversion.width = 0;
                conversion.quoted(&[value.char()?], b'\'')
            }
            Value::Unit | Value::Bigint(_) | Value::Block(_) => return Err(Stop::Stuck),
        };
        let (prefix, body) = (field.prefix.as_bytes(), field.body.as_slice());
        let gap = conversion.width.saturating_sub(prefix.len() + body.len());
        let has_zeros = field.takes_zeros && conversion.has('0') && !conversion.is_left_aligned;
        let mut padding = self.room(gap)?;
        padding.resize(gap, if has_zeros { b'0' } else { b' ' });
        let parts = match (conversion.is_left_aligned, has_zeros) {
            (true, _) => [prefix, body, &padding],
            (false, true) => [prefix, &padding, body],
            (false, false) => [&padding, prefix, body],
        };
        Ok(Value::from(self.joined(&parts)?))
    }
}

impl Field {
    fn text(body: Vec<u8>) -> Field {
        Field { prefix: String::new(), body, takes_zeros: false }
    }
}

impl Conversion<'_> {
    fn parse(written: &str, star_width: i64, star_precision: i64) -> Option<Conversion<'_>> {
        let letter = written.chars().last().filter(char::is_ascii_alphabetic)?;
        let middle = written.strip_prefix('%')?.strip_suffix(letter)?;
        let sizes = middle.trim_start_matches(['-', '0', '+', ' ', '#']);
        let flags = middle.strip_suffix(sizes)?;
        let number = |digits: &str, star: i64| match digits {
            "" => Some(0),
            "*" => usize::try_from(star.unsigned_abs()).ok(),
            _ => digits.parse().ok(),
        };
        let is_hexadecimal = matches!(letter, 'h' | 'H') || (letter == 'F' && flags.contains('#'));
        let (width, precision) = match sizes.split_once('.') {
            Some((width, "*")) if is_hexadecimal && star_precision < 0 => (width, None),
            Some((width, precision)) => (width, Some(number(precision, star_precision)?)),
            None => (sizes, None),
        };
        let is_left_aligned = flags.contains('-') || (width == "*" && star_width < 0);
        Some(Conversion {
            flags,
            is_left_aligned,
            width: number(width, star_width)?,
            precision,
            letter,
        })
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn sign(&self, is_negative: bool) -> String {
        let asked = ['+', ' '].into_iter().find(|&flag| self.has(flag));
        if is_negative { Some('-') } else { asked }.into_iter().collect()
    }

    fn quoted(&self, bytes: &[u8], quote: u8) -> Field {
        if self.letter.is_ascii_lowercase() {
            return Field::text(bytes.to_vec());
        }
        Field::text([&[quote], text::escape(bytes, quote).as_bytes(), &[quote]].concat())
    }

    fn int(&self, n: i64) -> Field {
        let unsigned = n & i64::MAX;
        let marked = |mark: &str| if self.has('#') && n != 0 { mark.into() } else { String::new() };
        let decimal = |n: i64| if self.has('#') { grouped(n) } else { n.to_string() };
        let (prefix, digits) = match self.letter {
            'x' => (marked("0x"), format!("{unsigned:x}")),
            'X' => (marked("0X"), format!("{unsigned:X}")),
            'o' => (String::new(), format!("{}{unsigned:o}", marked("0"))),
            'u' => (String::new(), decimal(unsigned)),
            _ => (self.sign(n < 0), decimal(n.abs())),
        };
        let zeros = "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len()));
        Field { prefix, body: (zeros + &digits).into(), takes_zeros: self.precision.is_none() }
    }

    fn float(&self, x: f64) -> Field {
        let asked = self.precision.unwrap_or(6);
        let (size, precision) = (x.abs(), asked.min(FLOAT_DIGITS));
        let zeros = "0".repeat(asked - precision);
        let mut prefix = self.sign(x.is_sign_negative());
        let hexadecimal = || format!("0x{}", text::hexadecimal(size, self.precision));
        let mut body = match (self.letter.to_ascii_lowercase(), text::float_name(x)) {
            (_, Some(name)) if self.letter == 'F' => {
                prefix.clear();
                name.into()
            }
            ('h', Some(_)) => text::float_name(size).unwrap_or_default().into(),
            (_, Some(_)) => text::general(size, 0),
            _ if self.letter == 'F' && self.has('#') => hexadecimal(),
            _ if self.letter == 'F' => {
                text::float_literal(size, self.precision.map_or(12, |_| precision))
            }
            ('e', _) => text::scientific(size, precision).replace('e', &(zeros + "e")),
            ('g', _) => text::general(size, precision),
            ('h', _) => hexadecimal(),
            _ => format!("{size:.precision$}{zeros}"),
        };
        if matches!(self.letter, 'E' | 'G' | 'H') {
            body.make_ascii_uppercase();
        }
        // OCaml pads after the sign, and after `0x` only if there is no sign.
        if prefix.is_empty() && (body.starts_with("0x") || body.starts_with("0X")) {
            prefix = body.drain(..2).collect();
        }
        Field { prefix, body: body.into(), takes_zeros: true }
    }
}

/// With an underscore between thousands.
fn grouped(n: i64) -> String {
    if n < 1000 { n.to_string() } else { format!("{}_{:03}", grouped(n / 1000), n % 1000) }
}
