//! Takes files through every stage. Front ends call this crate, and no stage below it does I/O.

mod errors;
mod files;
mod library;
mod output;
mod pipeline;
mod report;
mod workers;

pub use errors::Error;
pub use files::{Input, read_paths, read_program};
pub use library::library_modules;
pub use output::{to_json, to_summary, to_text};
pub use pipeline::{Checked, check, check_text};
pub use refrain_eval::{Host, run};
pub use refrain_verify::{Options, Status};
pub use report::{Crash, Entry, Outcome, Report};
pub use workers::with_workers;
