//! The record that `refrain build` leaves in a folder. The files that it lists are not sources.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

const HEADING: &str = "# The files that `refrain build` wrote here. It touches no other.";

/// Names of files, each with the hash of what was written.
#[derive(Clone, Default)]
pub struct Built(BTreeSet<(String, String)>);

impl Built {
    pub const FILE: &str = ".refrain-build";

    pub fn parse(bytes: &[u8]) -> Option<Built> {
        let mut lines = str::from_utf8(bytes).ok()?.lines();
        lines.next().filter(|&first| first == HEADING)?;
        let entry = |line: &str| {
            let (hash, name) = line.split_once(' ')?;
            (Path::new(name).file_name()? == name).then(|| (name.into(), hash.into()))
        };
        lines.map(entry).collect::<Option<_>>().map(Built)
    }

    pub(crate) fn files_in(folder: &Path) -> Vec<PathBuf> {
        let built = fs::read(folder.join(Built::FILE)).ok().and_then(|it| Built::parse(&it));
        built.unwrap_or_default().names().map(|name| folder.join(name)).collect()
    }

    pub fn add(&mut self, name: &str, text: &[u8]) {
        self.0.insert(entry(name, text));
    }

    pub fn has(&self, name: &str, text: &[u8]) -> bool {
        self.0.contains(&entry(name, text))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        BTreeSet::from_iter(self.0.iter().map(|(name, _)| name.as_str())).into_iter()
    }

    pub fn and(&self, other: &Built) -> Built {
        Built(&self.0 | &other.0)
    }
}

fn entry(name: &str, text: &[u8]) -> (String, String) {
    (name.into(), blake3::hash(text).to_string())
}

impl fmt::Display for Built {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}")?;
        self.0.iter().try_for_each(|(name, hash)| writeln!(f, "{hash} {name}"))
    }
}
