//! Arguments as source text: the edges of each type, and random values.

use fastrand::Rng;
use refrain_ir::{IarrayOp, MAX_INT, MIN_INT, OpaqueOp, Primitive, StringOp};

const INTS: [i64; 12] = [0, 1, -1, 2, -7, 62, 63, 64, 255, 256, MAX_INT, MIN_INT];
const BIGINTS: [i128; 8] = [0, 1, -1, 3, -7, 1 << 62, -(1 << 62) - 1, 1 << 100];
/// The names for `nan` differ between releases of OCaml, so it is computed.
const FLOATS: &str = "0. (-0.) 1. (-1.) 0.5 (-2.5) 1e15 4611686018427387904. 5e-324 max_float \
                      infinity neg_infinity (abs_float(0./.0.))";
const NUMERALS: &str = "- + 0 -0 +7 1_0 _1 1_ 0x 0xfF -0X1f 0o17 0b101 0u12 1e3 1.e-2 .5 . 1e 0x1.8p1 \
                        nan -inf infinity 1e999 4611686018427387903 4611686018427387904 \
                        -4611686018427387904 0x7fffffffffffffff 0x8000000000000000 0u4611686018427387904";
const EXCEPTIONS: [&str; 6] = [
    "Not_found",
    "Exit",
    "Division_by_zero",
    "End_of_file",
    r#"(Failure "a\n\"b")"#,
    r#"(Invalid_argument "")"#,
];

/// Each combination of edges, or a sample of `most` if there are more, and then `random` calls.
pub fn calls(
    op: Primitive,
    types: &[String],
    rng: &mut Rng,
    most: usize,
    random: usize,
) -> Vec<Vec<String>> {
    let pools: Vec<_> = (0..types.len()).map(|at| special_pool(op, at)).collect();
    let mut calls = vec![Vec::new()];
    for (ty, pool) in types.iter().zip(&pools) {
        let edges = pool.clone().unwrap_or_else(|| edges(ty));
        let longer = |call: &Vec<String>| {
            edges.iter().map(|edge| [call, std::slice::from_ref(edge)].concat()).collect::<Vec<_>>()
        };
        calls = calls.iter().flat_map(longer).collect();
        if calls.len() > most {
            calls = rng.choose_multiple(calls, most);
        }
    }
    for _ in 0..random {
        let draw = |(ty, pool): (&String, &Option<Vec<String>>)| match pool {
            Some(pool) => pick(rng, pool),
            None if rng.u8(..5) == 0 => pick(rng, &edges(ty)),
            None => value(ty, rng),
        };
        calls.push(types.iter().zip(&pools).map(draw).collect());
    }
    calls
}

/// For a parameter that cannot take every value of its type, such as a size.
fn special_pool(op: Primitive, position: usize) -> Option<Vec<String>> {
    use OpaqueOp::*;
    let ints = |values: &[i64]| values.iter().map(|&it| int(it)).collect();
    let formats = |flags: &[&str], sizes: &[&str], letters: &str| {
        let starts =
            flags.iter().flat_map(|flag| sizes.iter().map(move |it| format!("{flag}{it}")));
        starts.flat_map(|it| letters.chars().map(move |end| format!("\"%{it}{end}\""))).collect()
    };
    const FLAGS: &[&str] = &["", "-", "0", "+", " ", "#", "+0", "#0"];
    Some(match (op, position) {
        (Primitive::Iarray(IarrayOp::Make) | Primitive::String(StringOp::Make), 0)
        | (Primitive::Opaque(ArrayMake), 0) => ints(&[0, 1, 3, -1, MIN_INT, MAX_INT]),
        (Primitive::Opaque(Hash), 0 | 1) => ints(&[0, 1, 2, 3, 10, 100, 1000]),
        (Primitive::Opaque(FormatInt), 0) => formats(FLAGS, &["*", "*.*"], "diuxXo"),
        (Primitive::Opaque(FormatFloat), 0) => formats(FLAGS, &["*", "*.*"], "feEgGFhH"),
        (Primitive::Opaque(FormatString), 0) => formats(&["", "-"], &["*"], "sS"),
        (Primitive::Opaque(FormatChar), 0) => formats(&[""], &[""], "cC"),
        (Primitive::Opaque(FormatBool), 0) => formats(&["", "-"], &["*"], "B"),
        (
            Primitive::Opaque(FormatInt | FormatFloat | FormatString | FormatChar | FormatBool),
            1 | 2,
        ) => ints(&[0, 1, 3, 8, 17, 30, -6]),
        (Primitive::Opaque(ParseInt | ParseBigint | ParseFloat), 0) => {
            NUMERALS.split(' ').chain(["", " 1", "1 "]).map(|it| string(it.as_bytes())).collect()
        }
        _ => return None,
    })
}

fn edges(ty: &str) -> Vec<String> {
    match ty {
        "int" => INTS.map(int).into(),
        "Bigint.t" => BIGINTS.map(bigint).into(),
        "bool" => vec!["false".into(), "true".into()],
        "char" => [0, b'\n', b'"', b'\'', b'\\', b'a', 127, 255].map(character).into(),
        "string" => [&b""[..], b"a", b"abc", b"\0\"\\\t\xff"].map(string).into(),
        "float" => FLOATS.split(' ').map(String::from).collect(),
        "exn" => EXCEPTIONS.map(String::from).into(),
        // The same for every seed.
        _ => (0..5).map(|seed| compound(ty, seed as usize, &mut Rng::with_seed(seed))).collect(),
    }
}

fn value(ty: &str, rng: &mut Rng) -> String {
    match ty {
        "int" if rng.bool() => int(rng.i64(-1..6)),
        "int" => int(rng.i64(MIN_INT..=MAX_INT) >> rng.u32(..63)),
        "Bigint.t" => bigint(rng.i128(..) >> rng.u32(..128)),
        "char" => character(rng.u8(..)),
        "string" => string(&Vec::from_iter((0..rng.u8(..7)).map(|_| rng.u8(..) >> rng.u8(..2)))),
        "float" => {
            let scale = if rng.bool() { rng.i32(-2..4) } else { rng.i32(-320..308) };
            format!("({:?})", (rng.f64() * 2. - 1.) * 10f64.powi(scale))
        }
        "bool" | "exn" => pick(rng, &edges(ty)),
        _ => compound(ty, rng.usize(..5), rng),
    }
}

fn compound(ty: &str, size: usize, rng: &mut Rng) -> String {
    // Edges are few, so two values often share a part.
    let mut part = |ty| {
        if rng.bool() { pick(rng, &edges(ty)) } else { value(ty, rng) }
    };
    if let Some((left, right)) = ty.split_once(" * ") {
        return format!("({}, {})", part(left), part(right));
    }
    let (open, element, close) = match ty.rsplit_once(' ').unwrap_or(("", ty)) {
        (_, "bytes") => return format!("(Bytes.of_string {})", part("string")),
        (element, "ref") => return format!("(ref {})", part(element)),
        (_, "option") if size == 0 => return "None".into(),
        (element, "option") => return format!("(Some {})", part(element)),
        (element, "list") => ("[", element, "]"),
        (element, "array") => ("[|", element, "|]"),
        (element, "iarray") => ("[:", element, ":]"),
        _ => panic!("no values are known for the type `{ty}`"),
    };
    format!("{open} {} {close}", Vec::from_iter((0..size).map(|_| part(element))).join("; "))
}

/// The same value, where OCaml has no such literal.
pub fn in_ocaml(ty: &str, value: &str) -> String {
    match ty {
        "Bigint.t" => format!("(Z.of_string \"{}\")", value.trim_matches(['(', 'Z', ')'])),
        _ if ty.ends_with(" iarray") => format!("[|{}|]", &value[2..value.len() - 2]),
        _ => value.into(),
    }
}

fn pick(rng: &mut Rng, pool: &[String]) -> String {
    pool[rng.usize(..pool.len())].clone()
}

fn int(value: i64) -> String {
    format!("({value})")
}

fn bigint(value: i128) -> String {
    format!("({value}Z)")
}

fn character(code: u8) -> String {
    format!("'\\{code:03}'")
}

fn string(bytes: &[u8]) -> String {
    let letter = |&byte: &u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03}"),
    };
    format!("\"{}\"", bytes.iter().map(letter).collect::<String>())
}
