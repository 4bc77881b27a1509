//! The tutorial, the explanations of error codes, and the marking of exercises.
//!
//! The pages under `docs/` are the only source: they are embedded, and parsed when first asked for.

mod errors;
mod lesson;
mod markdown;
mod task;

pub use lesson::{Block, Exercise, Lesson, lessons};
pub use markdown::{Fence, fences};
pub use task::{Task, is_solved};
