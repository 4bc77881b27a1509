//! A folder with a file for each query. A file's name ends in a hash of the rest of the name and of
//! the text, so one that was edited, renamed or written by anyone else is known and left alone.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use refrain_solver::{Answer, Query};
use refrain_verify::Subject;

use super::{place, title};
use crate::Error;

const LONGEST_WORD: usize = 64;

pub struct Dump {
    folder: PathBuf,
    /// A module that two projects use is checked twice.
    written: Mutex<BTreeSet<String>>,
}

impl Dump {
    /// Removes the files of an earlier dump.
    pub fn open(folder: &Path) -> Result<Dump, Error> {
        fs::create_dir_all(folder).map_err(|why| Error::Unwritable(folder.into(), why))?;
        for entry in fs::read_dir(folder).map_err(Error::unreadable(folder))? {
            let path = entry.map_err(Error::unreadable(folder))?.path();
            if is_dumped(&path) {
                fs::remove_file(&path).map_err(|why| Error::Unwritable(path, why))?;
            }
        }
        Ok(Dump { folder: folder.into(), written: Mutex::default() })
    }

    pub fn write(&self, subject: Subject, queries: &[Query]) -> Result<(), Error> {
        let (file, line) = place(subject);
        let module = Path::new(file).file_stem().unwrap_or_default().to_string_lossy();
        let kind = if subject.is_totality { ".total" } else { "" };
        let stem = format!("{}.{}{kind}", word(&module), word(subject.name));
        let about = format!("{} at {file}:{line}", title(subject));
        for (number, query) in (1..).zip(queries) {
            let status = match query.answer {
                Answer::Unsat => "unsat",
                Answer::Sat => "sat",
                Answer::Unknown => "unknown",
            };
            let text = format!(
                "; Query {number} for {}\n(set-info :status {status})\n{}",
                about.escape_debug(),
                query.script(query.notations()[0])
            );
            let name = sealed_name(&format!("{stem}.{number:03}"), text.as_bytes());
            let path = self.folder.join(&name);
            if self.written.lock().expect("nothing panics under this lock").insert(name) {
                let written =
                    File::create_new(&path).and_then(|mut it| it.write_all(text.as_bytes()));
                written.map_err(|why| Error::Unwritable(path, why))?;
            }
        }
        Ok(())
    }
}

fn sealed_name(stem: &str, text: &[u8]) -> String {
    let hash = blake3::Hasher::new().update(stem.as_bytes()).update(text).finalize();
    format!("{stem}.{}.smt2", &hash.to_hex()[..8])
}

fn is_dumped(path: &Path) -> bool {
    let name = path.file_name().and_then(|it| it.to_str()).unwrap_or_default();
    name.strip_suffix(".smt2").and_then(|it| it.rsplit_once('.')).is_some_and(|(stem, _)| {
        path.is_file() && fs::read(path).is_ok_and(|text| sealed_name(stem, &text) == name)
    })
}

/// A user's name, as part of a file's name on any system.
fn word(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
    name.chars().map(plain).take(LONGEST_WORD).collect()
}
