//! What a reviewer reads in place of the code: the map of a program's specifications.

mod audit;
pub mod diff;
mod json;
mod map;
mod page;
mod text;

pub use audit::{Audit, audit, slips};
pub use json::to_json;
pub use map::{Map, map};
pub use page::to_page;
pub use text::to_text;
