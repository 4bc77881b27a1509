//! The built-in machine.

mod replay;
mod run;
mod sample;
mod show;
mod text;

pub use replay::*;
pub use run::{Host, apply_primitive, run};
pub use sample::Sample;
pub use show::{show, show_argument};
