//! Scalars to text and back, as OCaml does it.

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
