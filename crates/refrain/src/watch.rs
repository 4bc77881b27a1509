//! `check --watch`. It looks for the projects afresh a few times a second, and so sees new files,
//! new source folders and editors that save by renaming, on any file system.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use refrain_driver::{Project, find_projects};

use crate::Error;

const INTERVAL: Duration = Duration::from_millis(200);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Returns only if the first search fails, or a report cannot be written.
pub fn watch(
    paths: &[PathBuf],
    check: impl Fn(&[Project]) -> Result<i32, Error>,
) -> Result<i32, Error> {
    let mut found = Ok(find_projects(paths)?);
    let mut last = None;
    loop {
        let state = match &found {
            Ok(projects) => Ok(projects.iter().map(Project::fingerprint).collect::<Vec<_>>()),
            Err(why) => Err(format!("refrain: {why}")),
        };
        if last.as_ref() != Some(&state) {
            if io::stdout().is_terminal() {
                crate::print(CLEAR_SCREEN)?;
            }
            if let Ok(projects) = &found {
                check(projects)?;
            }
            state.as_ref().err().inspect(|why| eprintln!("{why}"));
            eprintln!("Watching for changes. Press Ctrl-C to stop.");
            last = Some(state);
        }
        sleep(INTERVAL);
        found = find_projects(paths);
    }
}
