//! Decides whether terms can all be true. The only crate that knows Z3; see `docs/solver.md`.

#[cfg(test)]
mod agreement;
mod backend;
mod bounds;
mod declarations;
mod encode;
mod frames;
mod interval;
mod model;
mod polynomial;
mod process;
mod smtlib;
mod solver;
mod strategy;
mod watchdog;
mod z3;

pub use bounds::Ranges;
pub use model::Value;
pub use process::{check_version, prepare_heap, tune_allocator};
pub use smtlib::{Notation, Query};
pub use solver::{Answer, Effort, Solver};
pub use z3::{contexts_made, version};
