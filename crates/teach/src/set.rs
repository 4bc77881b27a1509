//! A folder of exercises, as a teacher writes it.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::Task;
use crate::files::{has_extension, name_of, read_source, visible_entries};

/// Each `.mli` is a task. An `.ml` with no `.mli` beside it is given to all of them.
pub struct Set {
    /// In order of name.
    pub tasks: Vec<Task>,
}

#[derive(Debug, thiserror::Error)]
pub enum SetError {
    #[error("cannot read `{0}`: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("there is no exercise in `{0}`: each is an .mli file")]
    NoExercise(PathBuf),
    #[error("there is no submission in `{0}`: each is a folder")]
    NoSubmission(PathBuf),
}

impl Set {
    pub fn read(folder: &Path) -> Result<Set, SetError> {
        let paths = visible_entries(folder)?;
        let with = |extension| paths.iter().filter(move |it| has_extension(it, extension));
        let read = |path: &PathBuf| {
            read_source(path).map_err(|why| SetError::Unreadable(path.clone(), why))
        };
        let given = with("ml").filter(|path| !paths.contains(&path.with_extension("mli")));
        let given: Vec<_> = given.map(|path| Ok((name_of(path), read(path)?))).try_collect()?;
        let task = |path: &PathBuf| {
            let name = name_of(&path.with_extension(""));
            Ok(Task { name, interface: read(path)?, given: given.clone() })
        };
        let tasks: Vec<_> = with("mli").map(task).try_collect()?;
        if tasks.is_empty() { Err(SetError::NoExercise(folder.into())) } else { Ok(Set { tasks }) }
    }
}
