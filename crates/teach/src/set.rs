//! A folder of exercises, as a teacher writes it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use itertools::Itertools;
use refrain_syntax::MAX_FILE_SIZE;

use crate::Task;

/// Each `.mli` is a task. An `.ml` with no `.mli` beside it is given to all of them.
pub struct Set {
    /// In order of name.
    pub tasks: Vec<Task>,
}

#[derive(Debug)]
pub enum SetError {
    Unreadable(PathBuf, io::Error),
    NoExercise(PathBuf),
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

/// In order of name.
pub(crate) fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, SetError> {
    let list = || fs::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect();
    let paths: Vec<_> = list().map_err(|why| SetError::Unreadable(folder.into(), why))?;
    Ok(paths.into_iter().filter(|path| is_visible(path)).sorted().collect())
}

/// A little more than the limit is enough for the parser to refuse the file.
pub(crate) fn read_source(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_SIZE as u64 + 8).read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8 text; save the file as UTF-8"))
    })
}

/// Build tools and archivers leave copies in folders such as `_build` and `__MACOSX`.
pub(crate) fn is_visible(path: &Path) -> bool {
    !name_of(path).starts_with(['.', '_'])
}

pub(crate) fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|it| it == wanted)
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

impl fmt::Display for SetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SetError::Unreadable(path, why) => write!(f, "cannot read `{}`: {why}", path.display()),
            SetError::NoExercise(path) => {
                write!(f, "there is no exercise in `{}`: each is an .mli file", path.display())
            }
            SetError::NoSubmission(path) => {
                write!(f, "there is no submission in `{}`: each is a folder", path.display())
            }
        }
    }
}

impl std::error::Error for SetError {}
