//! The solver, through its public interface.

mod arithmetic;
mod notation;
mod structure;
