//! A thin, safe layer over Z3's C interface.
//!
//! A call that fails yields a poisoned handle, and so does any call given one. A query that met
//! poison is never asked, so an error anywhere ends as `Unknown`.

mod context;
mod engine;
mod expression;

pub use context::{Ast, Context, Field, Function, Sort, bytes_in_use, contexts_made, version};
pub use engine::{Assignment, Engine, Limit};
pub use expression::Binary;
