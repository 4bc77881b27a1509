//! One file of the cache, which is read back exactly as it was written or not at all.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use blake3::{Hash, OUT_LEN};
use tempfile::NamedTempFile;

const MOST_FILES: usize = 256;
/// In all the files together.
const MOST_BYTES: u64 = 64 << 20;
const SMALL: usize = 4096;

pub struct Slot {
    folder: PathBuf,
    name: Hash,
}

impl Slot {
    /// Each build of the checker, with each solver, has its own file for a subject.
    pub fn new(folder: &Path, subject: &str) -> Slot {
        let (checker, solver) = (env!("REFRAIN_IDENTITY"), refrain_solver::version());
        let name = blake3::hash(format!("{checker} {solver:?} {subject}").as_bytes());
        Slot { folder: folder.to_owned(), name }
    }

    pub fn read(&self) -> Option<Vec<u8>> {
        let mut contents = Vec::new();
        File::open(self.path()).ok()?.take(MOST_BYTES).read_to_end(&mut contents).ok()?;
        let checksum = contents.split_off(contents.len().checked_sub(OUT_LEN)?);
        (self.checksum(&contents) == *checksum).then_some(contents)
    }

    pub fn write(&self, contents: &[u8]) {
        // Listing the folder is a noticeable part of a small run.
        let takes_room = !self.path().exists() || contents.len() > SMALL;
        _ = self.replace(contents);
        if takes_room {
            _ = evict(&self.folder);
        }
    }

    fn replace(&self, contents: &[u8]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(&[contents, self.checksum(contents).as_bytes()].concat())?;
        file.persist(self.path())?;
        Ok(())
    }

    fn path(&self) -> PathBuf {
        self.folder.join(self.name.to_hex().as_str())
    }

    /// It covers the name too, so that one file cannot pass for another.
    fn checksum(&self, contents: &[u8]) -> Hash {
        blake3::keyed_hash(self.name.as_bytes(), contents)
    }
}

/// Keeps the newest files. What a killed run left half written goes the way of the rest.
fn evict(folder: &Path) -> io::Result<()> {
    let describe = |entry: io::Result<fs::DirEntry>| {
        let entry = entry.ok()?;
        let metadata = entry.metadata().ok()?;
        Some((Reverse(metadata.modified().ok()?), metadata.len(), entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.filter_map(describe).collect();
    files.sort_unstable();
    let mut bytes = 0u64;
    for (index, (_, length, path)) in files.into_iter().enumerate() {
        bytes = bytes.saturating_add(length);
        if index >= MOST_FILES || bytes > MOST_BYTES {
            _ = fs::remove_file(path);
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_stays_within_its_bounds() {
        let folder = tempfile::tempdir().unwrap();
        let huge = File::create(folder.path().join("huge")).unwrap();
        huge.set_len(2 * MOST_BYTES).unwrap();
        for subject in 0..MOST_FILES + 5 {
            Slot::new(folder.path(), &subject.to_string()).write(b"contents");
            assert!(!folder.path().join("huge").exists());
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), MOST_FILES);
    }
}
