//! What one student handed in. Only the files that are named after exercises are ever read.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use crate::files::{is_visible, name_of, read_source, visible_entries};
use crate::{Set, SetError, Task};

pub struct Submission {
    pub name: String,
    pub folder: PathBuf,
}

impl Submission {
    pub fn at(folder: &Path) -> Submission {
        let name = name_of(&std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned()));
        Submission { name, folder: folder.to_owned() }
    }

    /// Each subfolder, and the files beside those, which belong to nobody. A folder that holds a
    /// solution and no subfolder is one submission.
    pub fn all_in(folder: &Path, set: &Set) -> Result<(Vec<Submission>, Vec<PathBuf>), SetError> {
        let (folders, files): (Vec<_>, Vec<_>) =
            visible_entries(folder)?.into_iter().partition(|path| path.is_dir());
        let holds = |task: &Task| files.contains(&folder.join(task.file_name()));
        match folders.is_empty() {
            false => Ok((folders.iter().map(|path| Submission::at(path)).collect(), files)),
            true if set.tasks.iter().any(holds) => Ok((vec![Submission::at(folder)], Vec::new())),
            true => Err(SetError::NoSubmission(folder.into())),
        }
    }

    /// The text of the least deep file of that name, if there is one, or why it cannot be had.
    pub(crate) fn solution(&self, task: &Task) -> Result<Option<String>, String> {
        let walk = WalkDir::new(&self.folder).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| entry.depth() == 0 || is_visible(entry.path()));
        let entries: Vec<_> = walk.try_collect().map_err(|why| why.to_string())?;
        let named = entries.iter().filter(|entry| entry.file_name() == &*task.file_name());
        match named.min_set_by_key(|entry| entry.depth())[..] {
            [] => Ok(None),
            // A link could lead to the teacher's own solution.
            [entry] if !entry.file_type().is_file() => {
                Err(format!("`{}` is not a plain file", entry.path().display()))
            }
            [entry] => read_source(entry.path())
                .map(Some)
                .map_err(|why| format!("cannot read `{}`: {why}", entry.path().display())),
            [first, second, ..] => Err(format!(
                "either `{}` or `{}` could be the solution",
                first.path().display(),
                second.path().display()
            )),
        }
    }
}
