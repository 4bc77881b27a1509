//! The small core language that every stage after typing shares.
//!
//! A [`Program`] is a set of arenas. Names are resolved to unique ids, labels are resolved to
//! positions, and there is one rule of evaluation order: operands run right to left.

mod builtins;
mod cost;
mod expr;
mod handles;
mod heaps;
mod lemma;
mod outline;
mod ownership;
mod primitive;
mod program;
mod quantifier;
mod query;
mod raises;
mod resources;
mod shapes;
mod types;
mod walk;

pub use builtins::Builtins;
pub use cost::{Cost, Work};
pub use expr::*;
pub use handles::Handle;
pub use heaps::{HeapMaker, HeapType};
pub use outline::Token;
pub use ownership::{Facets, Ownership};
pub use primitive::*;
pub use program::*;
pub use quantifier::{Quantified, Range};
pub use query::Contents;
pub use raises::{Alternative, Raises, RaisesCase};
pub use types::*;
pub use walk::{Mentions, Node};

pub const MAX_INT: i64 = (1 << 62) - 1;
pub const MIN_INT: i64 = -(1 << 62);
/// The greatest length of a string or of either kind of array.
pub const MAX_LENGTH: i64 = (1 << 60) - 1;

/// The 63-bit integer that has the same low bits.
pub fn wrap(n: i64) -> i64 {
    (n << 1) >> 1
}
