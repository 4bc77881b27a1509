//! A thin, safe layer over Z3's C interface.
//!
//! A call that fails yields a poisoned handle, and so does any call given one. A poisoned formula
//! cannot be asserted, so an error anywhere ends as `Unknown`.

mod context;
mod engine;
mod expression;

pub use context::{Ast, Context, Field, Function, Sort, contexts_made, version};
pub use engine::{Assignment, Engine, Limit};
pub use expression::Binary;
