//! Mutants of a text: slips of the hand, one word at a time.

use std::ops::Range;

/// A word, and what takes its place.
const SLIPS: [(&str, &str); 22] = [
    ("<", "<="),
    ("<", ">"),
    ("<=", "<"),
    ("<=", ">="),
    (">", ">="),
    (">=", ">"),
    (">=", "<="),
    ("<>", "="),
    ("=", "<>"),
    ("+", "-"),
    ("-", "+"),
    ("/", "*"),
    ("&&", "||"),
    ("||", "&&"),
    ("0", "1"),
    ("1", "0"),
    ("1", "2"),
    ("true", "false"),
    ("false", "true"),
    ("not", ""),
    ("x", "y"),
    ("rest", "[]"),
];

/// Each place outside comments where a slip can be made, in order, and the word that it leaves.
pub fn slips(text: &str) -> Vec<(Range<usize>, &'static str)> {
    slips_among(text, &SLIPS)
}

pub fn slips_among(
    text: &str,
    slips: &[(&str, &'static str)],
) -> Vec<(Range<usize>, &'static str)> {
    let is_gap = |c: char| c.is_whitespace() || "(){}[];,".contains(c);
    let mut found = Vec::new();
    for &(word, slip) in slips {
        for (start, _) in text.match_indices(word) {
            let (before, after) = (&text[..start], &text[start + word.len()..]);
            let is_alone = before.chars().next_back().is_none_or(is_gap)
                && after.chars().next().is_none_or(is_gap);
            if is_alone && before.matches("(*").count() <= before.matches("*)").count() {
                found.push((start..start + word.len(), slip));
            }
        }
    }
    found.sort_by_key(|(place, _)| place.start);
    found
}
