//! What a finished tape holds, and the order that shrinking descends.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

/// Spans with one label hold values of one type, so that one can stand in for another.
pub type Label = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Integer,
    /// One of several alternatives, such as a constructor.
    Case,
    /// How many spans follow in the same span.
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Choice {
    pub kind: Kind,
    pub value: i128,
    pub low: i128,
    pub high: i128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Token {
    Open(Label),
    Choice(Choice),
    Close,
}

/// The choices that made one input. Replaying them makes it again.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Recording {
    pub(crate) tokens: Vec<Token>,
    pub(crate) size: usize,
}

impl Recording {
    /// The smaller size first, and then the simpler choice where they first differ.
    pub fn shortlex(&self, other: &Recording) -> Ordering {
        self.size.cmp(&other.size).then_with(|| ranks(&self.tokens).cmp(ranks(&other.tokens)))
    }
}

/// Two tapes that share one by chance cost an input, and nothing else.
pub(crate) fn fingerprint(tokens: &[Token]) -> u64 {
    FxBuildHasher.hash_one(tokens)
}

/// Sorts in the order 0, 1, -1, 2, -2.
pub(crate) fn rank(value: i128) -> (u128, bool) {
    (value.unsigned_abs(), value < 0)
}

pub(crate) fn ranks(tokens: &[Token]) -> impl Iterator<Item = (u128, bool)> {
    tokens.iter().filter_map(|token| match token {
        Token::Choice(choice) => Some(rank(choice.value)),
        Token::Open(_) | Token::Close => None,
    })
}

/// For each token, the position after it; for one that opens a span, that after the whole span.
pub(crate) fn ends(tokens: &[Token]) -> Vec<usize> {
    let mut ends: Vec<usize> = (1..=tokens.len()).collect();
    let mut open = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token {
            Token::Open(_) => open.push(at),
            Token::Close => ends[open.pop().expect("spans are balanced")] = at + 1,
            Token::Choice(_) => {}
        }
    }
    ends
}
