//! Inputs to try, made from types, and ways to make a failing one small.
//!
//! Nothing here runs a program or is trusted: the caller runs each input and judges it.

mod campaign;
mod crew;
mod enumerate;
mod generator;
mod grammar;
mod grow;
mod interface;
mod narrow;
mod order;
mod random;
mod recording;
mod samples;
mod scalars;
mod search;
mod shrink;
mod spelling;
mod subject;
mod tape;
mod tree;

pub use campaign::{Campaign, Failure, Report};
pub use enumerate::{enumerate, skeletons};
pub use generator::{Generator, parameter_shapes};
pub use interface::hides_more;
pub use order::{compare, size};
pub use recording::{Label, Recording};
pub use samples::shrink;
pub use subject::{Subject, Trial, Verdict};
pub use tape::Tape;
