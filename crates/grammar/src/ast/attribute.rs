//! The attributes that mean something. The parser drops all others, and misplaced ones.

use super::{Expr, Pattern};
use refrain_diagnostics::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub kind: AttributeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AttributeKind {
    /// On a binding or a `val`.
    Def {
        transparent: bool,
    },
    /// On a binding.
    Opaque,
    /// On a binding.
    Budget(u8),
    /// On a recursive binding or a `while` loop.
    Decreases(Expr),
    /// On a binding, a `val` or an `external`, as are the next three.
    Auto,
    Terminates,
    /// No cases means `[@@raises nothing]`.
    Raises(Vec<RaisesCase>),
    Cost(Expr),
    /// On a loop, any number of times.
    Invariant(Expr),
    /// On a variant.
    Inductive,
    /// On a type declaration, as is the next.
    PhantomParameters,
    Unboxed,
}

/// `Not_found -> p`, or just `Failure _`.
#[derive(Clone, Debug, PartialEq)]
pub struct RaisesCase {
    pub exception: Pattern,
    pub condition: Option<Expr>,
}
