//! Takes projects through every stage. Front ends call this crate, and no stage below it does I/O.

mod analysis;
mod built;
mod cache;
mod discover;
mod entries;
mod errors;
mod instances;
mod library;
mod loader;
mod manifest;
mod monitor;
mod output;
mod pipeline;
mod preview;
mod project;
mod report;
mod rules;
mod schedule;
mod skeleton;
mod smt;
mod test;
mod verification;
mod versions;
mod workers;
mod workspace;

pub use analysis::Analysis;

pub use built::Built;
pub use cache::user_cache_folder;
pub use discover::{find_module_alone, find_program, find_projects, find_whole_project};
pub use errors::Error;
pub use library::library_modules;
pub use manifest::MANIFEST;
pub use output::{to_json, to_lines, to_profile, to_sarif, to_summary, to_text};
pub use pipeline::{Checked, Options, Progress, check, check_text};
pub use project::{Project, is_source, module_name};
pub use refrain_diagnostics::{Cancel, Cancelled};
pub use refrain_eval::{Host, run};
pub use refrain_verify::Status;
pub use report::{Crash, Entry, Outcome, Report, STATUSES, badness, status_word};
pub use skeleton::new_project;
pub use smt::Smt;
pub use test::{
    FAILURES, Finding, Property, TestOptions, TestRun, Trials, test, tests_to_json, tests_to_text,
};
pub use verification::Update;
pub use versions::{Version, Versions};
pub use workers::{STACK_SIZE, with_all_workers, with_workers};
pub use workspace::{Workspace, real_path};
