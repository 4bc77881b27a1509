//! Patterns.

use super::{Literal, Modes, Name, Path, Type};
use refrain_diagnostics::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum PatternKind {
    Error,
    Wildcard,
    Variable(Name),
    /// Never a `Bigint`.
    Literal(Literal),
    /// `'a' .. 'z'`, as written: the first may be the larger.
    CharRange(u8, u8),
    /// Several arguments are one tuple: `a :: b` is `::` applied to `(a, b)`.
    Construct(Path, Option<Box<Pattern>>),
    /// Two or more.
    Tuple(Vec<Pattern>),
    /// `[]` too.
    List(Vec<Pattern>),
    Array(Vec<Pattern>),
    Iarray(Vec<Pattern>),
    /// A pun `{ M.x }` is given as `{ M.x = x }`. It is open if it ends in `; _`.
    Record {
        fields: Vec<(Path, Pattern)>,
        open: bool,
    },
    /// Two or more.
    Or(Vec<Pattern>),
    Alias(Box<Pattern>, Name),
    /// `(p : t @ modes)`, where either part may be missing.
    Annotated(Box<Pattern>, Option<Box<Type>>, Modes),
    /// `M.(p)`
    Open(Path, Box<Pattern>),
    Exception(Box<Pattern>),
}
