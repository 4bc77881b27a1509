//! The built-in machine.

mod replay;
mod sample;

pub use replay::*;
pub use sample::Sample;
