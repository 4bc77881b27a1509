//! Where the spans and the numbers of a recording lie, and copies of it with some of them changed.

use std::ops::Range;

use crate::recording::{Choice, Kind, Label, Recording, Token, ends};

/// The tokens of a tape that has yet to be replayed.
pub type Edited = Vec<Token>;

pub struct Layout {
    pub recording: Recording,
    /// In preorder.
    pub spans: Vec<Span>,
    pub numbers: Vec<Number>,
}

pub struct Span {
    index: usize,
    pub label: Label,
    /// With the tokens that open and close it.
    pub tokens: Range<usize>,
    /// The nearest span around it that has the same label: for a list, the cell before.
    outer: Option<usize>,
    /// How many spans around it have the same label: for a list, its position.
    pub depth: usize,
}

/// An integer, or a case that is the whole of its span, as a character is.
#[derive(Clone, Copy)]
pub struct Number {
    pub at: usize,
    pub choice: Choice,
    /// Numbers of one family may move together. All integers are of the family `None`.
    pub family: Option<Label>,
}

impl Layout {
    pub fn new(recording: Recording) -> Layout {
        let (tokens, ends) = (&recording.tokens, ends(&recording.tokens));
        let (mut spans, mut numbers) = (Vec::<Span>::new(), Vec::new());
        let mut open: Vec<usize> = Vec::new();
        for (at, &token) in tokens.iter().enumerate() {
            match token {
                Token::Open(label) => {
                    let outer = open.iter().copied().rfind(|&span| spans[span].label == label);
                    let depth = outer.map_or(0, |outer| spans[outer].depth + 1);
                    let index = spans.len();
                    open.push(index);
                    spans.push(Span { index, label, tokens: at..ends[at], outer, depth });
                }
                Token::Close => _ = open.pop(),
                Token::Choice(choice) if choice.kind == Kind::Integer => {
                    numbers.push(Number { at, choice, family: None });
                }
                Token::Choice(choice) => {
                    let whole = spans.last().filter(|span| span.tokens == (at.max(1) - 1..at + 2));
                    if let (Some(span), Kind::Case) = (whole, choice.kind) {
                        numbers.push(Number { at, choice, family: Some(span.label) });
                    }
                }
            }
        }
        Layout { recording, spans, numbers }
    }

    pub fn of(tokens: Edited) -> Layout {
        Layout::new(Recording { tokens, size: 0 })
    }

    pub fn text(&self, span: &Span) -> &[Token] {
        &self.recording.tokens[span.tokens.clone()]
    }

    pub fn integers(&self) -> impl Iterator<Item = Number> + Clone {
        self.numbers.iter().copied().filter(|number| number.family.is_none())
    }

    /// The choice that a span starts with, and its position.
    pub fn head(&self, span: &Span, kind: Kind) -> Option<(usize, Choice)> {
        match self.text(span)[1] {
            Token::Choice(choice) if choice.kind == kind => Some((span.tokens.start + 1, choice)),
            _ => None,
        }
    }

    pub fn inside(&self, span: &Span) -> &[Span] {
        let later = &self.spans[span.index + 1..];
        &later[..later.partition_point(|inner| inner.tokens.start < span.tokens.end)]
    }

    pub fn after(&self, span: &Span) -> &[Span] {
        &self.spans[span.index + 1 + self.inside(span).len()..]
    }

    /// The spans directly inside.
    pub fn children(&self, span: &Span) -> Vec<&Span> {
        let each =
            std::iter::successors(self.inside(span).first(), |last| self.after(last).first());
        each.take_while(|child| child.tokens.start < span.tokens.end).collect()
    }

    /// The outermost span of this label around a span: for a list, the whole.
    pub fn outermost<'a>(&'a self, span: &'a Span) -> &'a Span {
        let outwards = std::iter::successors(Some(span), |span| Some(&self.spans[span.outer?]));
        outwards.last().unwrap_or(span)
    }

    /// A copy with new values for the choices at some positions.
    pub fn with_values(&self, values: impl IntoIterator<Item = (usize, i128)>) -> Edited {
        let mut tokens = self.recording.tokens.clone();
        for (at, value) in values {
            if let Token::Choice(choice) = &mut tokens[at] {
                choice.value = value;
            }
        }
        tokens
    }

    pub fn replaced(&self, range: Range<usize>, new: &[Token]) -> Edited {
        let tokens = &self.recording.tokens;
        [&tokens[..range.start], new, &tokens[range.end..]].concat()
    }

    /// `left` must end before `right` starts.
    pub fn swapped(&self, left: &Span, right: &Span) -> Edited {
        let between = &self.recording.tokens[left.tokens.end..right.tokens.start];
        let new = [self.text(right), between, self.text(left)].concat();
        self.replaced(left.tokens.start..right.tokens.end, &new)
    }
}
