//! Hash-consed, quantifier-free terms and their sorts, simplified as they are built.

mod arith;
mod boolean;
mod data;
mod numbers;
mod outline;
mod sort;
mod substitute;
mod term;
mod text;

pub use arith::{Arith, INT_BITS, MAX_INT, MIN_INT, narrow};
pub use numbers::MAX_BITS;
pub use outline::Reach;
pub use sort::{Sort, SortKind};
pub use term::{Op, Symbol, Term, Terms};
