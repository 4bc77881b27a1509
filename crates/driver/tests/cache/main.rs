//! The cache must never change a result, and must spare the proofs that an edit cannot affect.

mod damage;
mod editor;
mod edits;
mod rechecks;

use std::fs;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use refrain_driver::{Options, Report, check, find_projects, to_json, to_text, with_workers};
use tempfile::TempDir;

/// A project on disk, with a cache of its own.
struct Folder {
    project: TempDir,
    cache: TempDir,
}

impl Folder {
    fn new(files: &[(&str, &str)]) -> Folder {
        let folder = Folder { project: TempDir::new().unwrap(), cache: TempDir::new().unwrap() };
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// An empty text removes the file.
    fn write(&self, name: &str, text: &str) {
        let path = self.project.path().join(name);
        fs::write(&path, text).unwrap();
        if text.trim().is_empty() {
            fs::remove_file(path).unwrap();
        }
    }

    fn check(&self, jobs: usize, options: Options) -> Vec<Report> {
        let projects = find_projects(&[self.project.path().to_owned()]).unwrap();
        with_workers(NonZeroUsize::new(jobs), &projects, || check(&projects, options)).unwrap()
    }

    fn cached(&self, jobs: usize) -> Vec<Report> {
        self.check(jobs, Options { cache: Some(self.cache.path()), ..Options::default() })
    }

    fn afresh(&self) -> Vec<Report> {
        self.check(1, Options::default())
    }

    /// How many proofs a run attempts. It must report what a run with no cache does.
    #[track_caller]
    fn misses(&self) -> usize {
        let reports = self.cached(2);
        assert_eq!(shown(&reports), shown(&self.afresh()));
        reports[0].cache_misses
    }

    fn cache_files(&self) -> Vec<PathBuf> {
        fs::read_dir(&self.cache).unwrap().map(|entry| entry.unwrap().path()).collect()
    }
}

/// All that a user can see of a run.
fn shown(reports: &[Report]) -> String {
    format!("{}{}", to_text(reports, false), to_json(reports))
}
