//! Finding and reading source files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use refrain_syntax::MAX_FILE_SIZE;
use walkdir::{DirEntry, WalkDir};

use crate::Error;

const BUILD_FOLDERS: [&str; 2] = ["_build", "target"];

/// A source file in memory.
#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    pub(crate) fn is_interface(&self) -> bool {
        self.name.ends_with(".mli")
    }
}

/// Reads each file, and the sources under each folder, once. An interface follows its `.ml`.
pub fn read_paths(paths: &[PathBuf]) -> Result<Vec<Input>, Error> {
    let mut files = IndexSet::new();
    for path in paths {
        let found = if path.is_dir() { sources_under(path)? } else { vec![path.clone()] };
        for file in found {
            let file = file.strip_prefix(".").unwrap_or(&file);
            files.insert(file.to_owned());
            files.extend(interface_of(file));
        }
    }
    files.iter().map(|file| read(file)).collect()
}

/// Reads the file to run, and then its interface if it has one.
pub fn read_program(file: &Path) -> Result<Vec<Input>, Error> {
    if file.is_dir() {
        return Err(Error::NotAFile(file.to_owned()));
    }
    read_paths(&[file.to_owned()])
}

fn interface_of(file: &Path) -> Option<PathBuf> {
    Some(file.with_extension("mli")).filter(|interface| interface.is_file())
}

fn sources_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !BUILD_FOLDERS.contains(&&*name)
    };
    let mut found = Vec::new();
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(|error| {
            Error::Unreadable(error.path().unwrap_or(folder).to_owned(), error.into())
        })?;
        let is_source = entry.path().extension().is_some_and(|e| e == "ml" || e == "mli");
        if is_source && !entry.file_type().is_dir() {
            found.push(entry.into_path());
        }
    }
    if found.is_empty() { Err(Error::NoSources(folder.to_owned())) } else { Ok(found) }
}

fn read(path: &Path) -> Result<Input, Error> {
    // A little more than the limit is enough for the parser to refuse the file.
    let enough = MAX_FILE_SIZE as u64 + 8;
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(enough).read_to_end(&mut bytes))
        .map_err(|why| Error::Unreadable(path.to_owned(), why))?;
    Ok(Input { name: path.display().to_string(), bytes })
}
