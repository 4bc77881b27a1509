//! The tutorial, the explanations of error codes, and the marking of exercises.
//!
//! The pages under `docs/` are the only source: they are embedded, and parsed when first asked for.

mod errors;
mod explanation;
mod files;
mod gradebook;
mod lesson;
mod loopholes;
mod mark;
mod markdown;
mod set;
mod submission;
mod task;
mod workbook;

pub use explanation::{Explanation, explanation, explanations, pointer_to, pointer_to_explanation};
pub use gradebook::Gradebook;
pub use lesson::{Block, Exercise, Lesson, lessons};
pub use mark::{Grade, Mark};
pub use markdown::{Fence, fences};
pub use set::{Set, SetError};
pub use submission::Submission;
pub use task::{Task, is_solved};
pub use workbook::write_workbook;
