//! Inputs to try, made from types, and ways to make a failing one small.
//!
//! Nothing here runs a program or is trusted: the caller runs each input and judges it.

mod campaign;
mod crew;
mod enumerate;
mod grammar;
mod order;
mod random;
mod recording;
mod samples;
mod scalars;
mod search;
mod shrink;
mod subject;
mod tape;
mod tree;

pub use campaign::{Campaign, Failure, Report};
pub use enumerate::{enumerate, skeletons};
pub use order::{compare, size};
pub use recording::{Label, Recording};
pub use samples::shrink;
pub use subject::{Subject, Trial, Verdict};
pub use tape::Tape;
