//! Inputs to try, made from types, and ways to make a failing one small.
//!
//! Nothing here runs a program or is trusted: the caller runs each input and judges it.

mod enumerate;
mod grammar;
mod order;
mod random;
mod scalars;
mod search;
mod shrink;
mod tree;

pub use enumerate::{enumerate, skeletons};
pub use order::{compare, size};
pub use shrink::shrink;
