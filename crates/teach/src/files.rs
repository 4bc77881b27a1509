//! Reading the folders of teachers and students.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use refrain_syntax::MAX_FILE_SIZE;

use crate::SetError;

/// In order of name.
pub fn visible_entries(folder: &Path) -> Result<Vec<PathBuf>, SetError> {
    let list = || fs::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect();
    let paths: Vec<_> = list().map_err(|why| SetError::Unreadable(folder.into(), why))?;
    Ok(paths.into_iter().filter(|path| is_visible(path)).sorted().collect())
}

/// A little more than the limit is enough for the parser to refuse the file.
pub fn read_source(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_SIZE as u64 + 8).read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8 text; save the file as UTF-8"))
    })
}

/// Build tools and archivers leave copies in folders such as `_build` and `__MACOSX`.
pub fn is_visible(path: &Path) -> bool {
    !name_of(path).starts_with(['.', '_'])
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|it| it == wanted)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
