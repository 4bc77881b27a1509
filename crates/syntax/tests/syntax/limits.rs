//! Long input parses; input past a limit, and garbage, get a short answer.

use refrain_diagnostics::Kind;
use refrain_syntax::{MAX_DEPTH, MAX_ERRORS, MAX_FILE_SIZE, MAX_NUMBER_LENGTH};

use crate::{TOUR, parse};

/// Programs that grow one level deeper with each repetition.
fn nested(n: usize) -> Vec<String> {
    [
        ("let x = ", "(", "1", ")"),
        ("let x = ", "[", "1", "]"),
        ("let x = ", "let y = 1 in ", "y", ""),
        ("let x = ", "if a then b else ", "c", ""),
        ("let x = ", "1 :: ", "[]", ""),
        ("let x = ", "", "1", " + 1"),
        ("let x = ", "", "r", ".f"),
        ("let ", "Some ", "x = 1", ""),
        ("let ", "_ :: ", "x = 1", ""),
        ("type t = ", "int -> ", "int", ""),
        ("type t = ", "", "int", " list"),
        ("type t = ", "F(", "X", ").M"),
        ("", "include struct ", "", " end"),
    ]
    .map(|(start, open, middle, close)| {
        let end = if middle == "X" { ".t" } else { "" };
        format!("{start}{}{middle}{}{end}", open.repeat(n), close.repeat(n))
    })
    .into()
}

fn kinds(text: &str) -> Vec<Kind> {
    // A deep tree is dropped by recursion, for which a test's own stack is too small.
    stacker::grow(64 << 20, || parse(text).1.iter().map(|error| error.kind()).collect())
}

#[test]
fn just_below_the_nesting_limit() {
    for program in nested(MAX_DEPTH - 5) {
        assert_eq!(kinds(&program), [], "{program:.40}");
    }
}

#[test]
fn far_past_the_nesting_limit() {
    for program in nested(MAX_DEPTH * 3 / 2) {
        assert_eq!(kinds(&program), [Kind::Limit], "{program:.40}");
    }
    assert_eq!(kinds(&"module M = struct\n".repeat(2 * MAX_DEPTH)), [Kind::Limit]);
    let open = format!("let x = {}", "(".repeat(100_000));
    assert_eq!(kinds(&open), [Kind::Limit]);
    assert_eq!(kinds(&format!("{open}1{}", ")".repeat(100_000))), [Kind::Limit]);
}

#[test]
fn flat_things_may_be_long() {
    for (start, element, end) in
        [("[", "1; ", "]"), ("", "f (); ", "()"), ("", "1, ", "1"), ("function ", "1 | ", "_ -> 0")]
    {
        assert_eq!(kinds(&format!("let x = {start}{}{end}", element.repeat(2 * MAX_DEPTH))), []);
    }
}

#[test]
fn sizes() {
    assert_eq!(kinds(&" ".repeat(MAX_FILE_SIZE + 1)), [Kind::Limit]);
    assert_eq!(kinds(&format!("let x = {}Z", "9".repeat(MAX_NUMBER_LENGTH))), [Kind::Limit]);
    let many = kinds(&"let x = (\n".repeat(20 * MAX_ERRORS));
    assert_eq!((many.len(), many.last()), (MAX_ERRORS + 1, Some(&Kind::Limit)));
}

#[test]
fn garbage_gives_few_errors() {
    let mut random = fastrand::Rng::with_seed(2);
    let bytes: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(100_000).collect();
    assert!((1..=10).contains(&kinds(&String::from_utf8_lossy(&bytes)).len()));

    let words: Vec<_> = TOUR.split_inclusive([' ', '\n']).collect();
    for length in 1..400 {
        let soup: String = (0..length).map(|_| words[random.usize(..words.len())]).collect();
        assert!(kinds(&soup).len() <= 10, "{soup}");
    }
}
