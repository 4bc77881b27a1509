//! Prints the tables of `docs/performance.md`: `cargo bench --bench speed [-- SECTION... FOLDER...]`.
//!
//! With no section it prints them all. A folder adds its programs to `peers` if it has a
//! `why3-flags.tsv`, and to `testing` if it has a `smallest.json`. Generated inputs stay in
//! `target/tmp/speed`, for a profiler.

mod catalogue;
mod commands;
mod editor;
mod measure;
mod peers;
mod playground;
mod project;
mod run;
mod shapes;
mod testing;

use std::env;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Report = fn(&[PathBuf]) -> Result<()>;

const HERE: &str = "crates/refrain/benches/speed";

/// Each has a name, a heading, and a method.
const SECTIONS: [(&str, &str, &str, Report); 10] = [
    ("peers", "Against Why3 and Dafny", peers::METHOD, peers::report),
    ("commands", "Each command", commands::METHOD, commands::report),
    ("shapes", "Large inputs", shapes::METHOD, shapes::report),
    ("project", "A project", project::METHOD, project::report),
    ("catalogue", "The catalogue", catalogue::METHOD, catalogue::report),
    ("editor", "In an editor", editor::METHOD, editor::report),
    ("memory", "An editor's memory", editor::MEMORY_METHOD, editor::report_memory),
    ("playground", "In the playground", playground::METHOD, playground::report),
    ("testing", "Testing", testing::METHOD, testing::report),
    ("run", "Running", run::METHOD, run::report),
];

fn main() -> Result<()> {
    // Cargo starts a benchmark in its crate, and paths are given from the repository's root.
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;
    let arguments = env::args().skip(1).filter(|argument| !argument.starts_with("--"));
    let (names, folders): (Vec<_>, Vec<_>) =
        arguments.partition(|argument| SECTIONS.iter().any(|section| section.0 == argument));
    let folders = Vec::from_iter(folders.into_iter().map(PathBuf::from));
    if let Some(unknown) = folders.iter().find(|folder| !folder.is_dir()) {
        return Err(format!("{} is neither a section nor a folder", unknown.display()).into());
    }
    for (name, heading, method, report) in SECTIONS {
        if names.is_empty() || names.iter().any(|it| it == name) {
            println!("## {heading}\n\n{method}\n");
            report(&folders)?;
            println!();
        }
    }
    Ok(())
}
