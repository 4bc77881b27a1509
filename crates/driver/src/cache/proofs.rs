//! The keys of what the verifier has proved in one project.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock};

use indexmap::IndexSet;
use refrain_verify::Key;

use super::slot::Slot;
use crate::Project;

/// A run keeps all the keys that it used, and then older ones up to this many in all.
const MOST_KEYS: usize = 1 << 15;

pub struct Proofs {
    slot: Slot,
    /// Most recently used first. A program with no obligations never reads them.
    stored: OnceLock<IndexSet<Key>>,
    run: Mutex<Run>,
}

#[derive(Default)]
struct Run {
    used: IndexSet<Key>,
    has_news: bool,
}

impl Proofs {
    pub fn of(project: &Project, folder: &Path) -> Proofs {
        let slot = Slot::new(folder, &format!("proofs {:?}", project.folder));
        Proofs { slot, stored: OnceLock::new(), run: Mutex::default() }
    }

    pub fn save(&self) {
        let Run { mut used, has_news } = std::mem::take(&mut *self.run());
        if has_news {
            let limit = MOST_KEYS.max(used.len());
            used.extend(self.stored());
            self.slot.write(&used.iter().take(limit).flatten().copied().collect::<Vec<u8>>());
        }
    }

    fn stored(&self) -> &IndexSet<Key> {
        let read = || self.slot.read().unwrap_or_default().as_chunks().0.iter().copied().collect();
        self.stored.get_or_init(read)
    }

    fn run(&self) -> MutexGuard<'_, Run> {
        self.run.lock().expect("nothing panics under this lock")
    }
}

impl refrain_verify::Cache for Proofs {
    fn contains(&self, key: &Key) -> bool {
        let is_known = self.stored().contains(key);
        if is_known {
            self.run().used.insert(*key);
        }
        is_known
    }

    fn insert(&self, key: Key) {
        let mut run = self.run();
        run.used.insert(key);
        run.has_news = true;
    }
}
