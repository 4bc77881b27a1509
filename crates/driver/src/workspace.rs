//! What an editor has open: unsaved texts over the disk, and what is remembered between edits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::analysis::Settings;
use crate::cache::Proofs;
use crate::discover::find_open_project;
use crate::project::Buffers;
use crate::workers::prepare_shared_workers;
use crate::{Analysis, Error};

pub struct Workspace {
    cache: Option<PathBuf>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    buffers: Buffers,
    /// The last analysis that each open file was given. A project lasts while one of them holds it.
    analyses: BTreeMap<PathBuf, Arc<Analysis>>,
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
        let _analysis = self.state().analyses.remove(&path);
    }

    /// The project of a file as it is now, on disk and in the buffers. If nothing in it has changed,
    /// this is the very analysis that was given last time.
    pub fn analyze(&self, path: &Path) -> Result<Arc<Analysis>, Error> {
        let path = real_path(path);
        let buffers = self.state().buffers.clone();
        let project = find_open_project(&path, &buffers)?;
        let is_related = |it: &Arc<Analysis>| it.project.identity() == project.identity();
        let earlier = self.state().analyses.values().find(|it| is_related(it)).cloned();
        let analysis = match &earlier {
            Some(earlier) if project.is_unchanged_since(&earlier.project) => earlier.clone(),
            Some(earlier) => {
                Arc::new(Analysis::after(Some(earlier), project, earlier.settings.clone()))
            }
            None => {
                let proofs = Some(Arc::new(Proofs::of(&project, self.cache.as_deref())));
                let settings = Settings { index: true, proofs, ..Settings::default() };
                Arc::new(Analysis::after(None, project, settings))
            }
        };
        let State { buffers, analyses } = &mut *self.state();
        for known in analyses.values_mut() {
            if known.project.identity() == analysis.project.identity() {
                *known = analysis.clone();
            }
        }
        if buffers.contains_key(&path) {
            analyses.insert(path, analysis.clone());
        }
        Ok(analysis)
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
