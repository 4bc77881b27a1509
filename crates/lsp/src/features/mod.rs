//! Each feature, as a translation between the protocol and the crates that do the work.

mod edits;
mod navigation;
mod reading;
mod symbols;
mod tokens;
mod verdicts;

pub use edits::{ACTION_KINDS, actions, prepare_rename, rename};
pub use navigation::{declaration, definition, highlights, implementation, references};
pub use reading::{DESCRIBE_GOAL, completions, describe_goal, goal, hover, signature};
pub use symbols::{all_symbols, symbols};
pub use tokens::{legend, tokens};
pub use verdicts::{Definition, definitions, diagnostic, fault, hints, lenses, trace};
