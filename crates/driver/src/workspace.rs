//! What an editor has open: unsaved texts over the disk, and what is remembered between edits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::analysis::Settings;
use crate::cache::Proofs;
use crate::discover::find_open_project;
use crate::preview::preview;
use crate::project::Buffers;
use crate::workers::prepare_shared_workers;
use crate::{Analysis, Error, Project};

pub struct Workspace {
    cache: Option<PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    buffers: Buffers,
    /// For each open file, that of its project, which lasts while one of its files is open.
    histories: BTreeMap<PathBuf, History>,
}

#[derive(Clone)]
struct History {
    latest: Arc<Analysis>,
    /// An earlier one that was verified to the end.
    verified: Option<Arc<Analysis>>,
}

impl History {
    fn is_of(&self, project: &Project) -> bool {
        self.latest.project.identity() == project.identity()
    }

    fn last_verified(&self) -> Option<Arc<Analysis>> {
        let is_verified = self.latest.findings.get().is_some();
        is_verified.then(|| self.latest.clone()).or_else(|| self.verified.clone())
    }
}

impl Workspace {
    /// Proofs are remembered in any case, and shared with the command line if there is a `cache`.
    pub fn new(cache: Option<PathBuf>) -> Workspace {
        prepare_shared_workers();
        Workspace { cache, state: Mutex::default() }
    }

    /// From now on this stands for the file, which need not exist.
    pub fn set_text(&self, path: &Path, text: String) {
        let path = real_path(path);
        self.state().buffers.insert(path, text.into());
    }

    /// Goes back to what is on disk.
    pub fn close(&self, path: &Path) {
        let path = real_path(path);
        self.state().buffers.remove(&path);
        let _history = self.state().histories.remove(&path);
    }

    /// The project of a file as it is now, on disk and in the buffers. If nothing in it has changed,
    /// this is the very analysis that was given last time.
    pub fn analyze(&self, path: &Path) -> Result<Arc<Analysis>, Error> {
        let path = real_path(path);
        let (project, earlier) = self.find(&path)?;
        let latest = match earlier.as_ref().map(|history| &history.latest) {
            Some(latest) if project.is_unchanged_since(&latest.project) => latest.clone(),
            Some(latest) => Arc::new(Analysis::after(Some(latest), &project, &latest.settings)),
            None => {
                let proofs = Some(Arc::new(Proofs::of(&project, self.cache.as_deref())));
                let settings = Settings { index: true, proofs, ..Settings::default() };
                Arc::new(Analysis::after(None, &project, &settings))
            }
        };
        let verified = earlier.as_ref().and_then(History::last_verified);
        let history = History { latest: latest.clone(), verified };
        let State { buffers, histories } = &mut *self.state();
        for known in histories.values_mut().filter(|known| known.is_of(&project)) {
            known.clone_from(&history);
        }
        if buffers.contains_key(&path) {
            histories.insert(path, history);
        }
        // Freeing a program takes time that the edit should not wait for.
        rayon::spawn(move || drop(earlier));
        Ok(latest)
    }

    /// Much sooner than [`Workspace::analyze`], an analysis that is good for this one file: it has
    /// the names and errors of its module, and verifies only a focus. `None` if it would save nothing.
    pub fn preview(&self, path: &Path) -> Option<Arc<Analysis>> {
        let path = real_path(path);
        let (project, history) = self.find(&path).ok()?;
        let history = history.filter(|it| !project.is_unchanged_since(&it.latest.project))?;
        preview(history.last_verified().unwrap_or(history.latest), project, &path).map(Arc::new)
    }

    fn find(&self, path: &Path) -> Result<(Project, Option<History>), Error> {
        let buffers = self.state().buffers.clone();
        let project = find_open_project(path, &buffers)?;
        let history = self.state().histories.values().find(|it| it.is_of(&project)).cloned();
        Ok((project, history))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics under this lock")
    }
}

/// A file's path as an analysis has it: absolute, and with no link among its folders.
pub fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolve =
        |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(resolve).unwrap_or(path)
}
