//! The keys of what the verifier has proved in one project.

use std::mem::take;
use std::path::Path;
use std::sync::{Mutex, MutexGuard};

use indexmap::IndexSet;
use refrain_verify::Key;

use super::slot::Slot;
use crate::Project;

/// A run keeps all the keys that it used, and then older ones up to this many in all.
const MOST_KEYS: usize = 1 << 15;
/// An editor ends a run at each keystroke, and the file is not worth writing for fewer than these.
const NEWS_WORTH_SAVING: usize = 64;

/// What is new is saved when this is dropped.
pub struct Proofs {
    slot: Option<Slot>,
    keys: Mutex<Keys>,
}

#[derive(Default)]
struct Keys {
    used: IndexSet<Key>,
    /// Most recently used first. A program with no obligations never reads them from the file.
    older: Option<IndexSet<Key>>,
    /// Never saved.
    failures: IndexSet<Key>,
    unsaved: usize,
}

impl Proofs {
    pub fn of(project: &Project, folder: Option<&Path>) -> Proofs {
        let slot = folder.map(|folder| Slot::new(folder, &format!("proofs {:?}", project.folder)));
        Proofs { slot, keys: Mutex::default() }
    }

    /// Keeps the memory of a long life within bounds.
    pub fn end_run(&self) {
        self.save(NEWS_WORTH_SAVING);
        let keys = &mut *self.keys();
        if keys.used.len() > MOST_KEYS {
            keys.older = Some(take(&mut keys.used));
        }
    }

    fn save(&self, least: usize) {
        let mut keys = self.keys();
        let Some(slot) = self.slot.as_ref().filter(|_| keys.unsaved >= least) else { return };
        let mut kept = keys.used.clone();
        let limit = MOST_KEYS.max(kept.len());
        kept.extend(self.older(&mut keys));
        keys.unsaved = 0;
        drop(keys);
        slot.write(&kept.iter().take(limit).flatten().copied().collect::<Vec<u8>>());
    }

    fn older<'k>(&self, keys: &'k mut Keys) -> &'k IndexSet<Key> {
        keys.older.get_or_insert_with(|| {
            let bytes = self.slot.as_ref().and_then(Slot::read).unwrap_or_default();
            bytes.as_chunks().0.iter().copied().collect()
        })
    }

    fn keys(&self) -> MutexGuard<'_, Keys> {
        self.keys.lock().expect("nothing panics under this lock")
    }
}

impl Drop for Proofs {
    fn drop(&mut self) {
        self.save(1);
    }
}

impl refrain_verify::Cache for Proofs {
    fn contains(&self, key: &Key) -> bool {
        let keys = &mut *self.keys();
        keys.used.contains(key) || self.older(keys).contains(key) && keys.used.insert(*key)
    }

    fn insert(&self, key: Key) {
        let mut keys = self.keys();
        keys.used.insert(key);
        keys.unsaved += 1;
    }

    fn has_failed(&self, key: &Key) -> bool {
        self.keys().failures.contains(key)
    }

    fn insert_failure(&self, key: Key) {
        let failures = &mut self.keys().failures;
        if failures.len() == MOST_KEYS {
            failures.clear();
        }
        failures.insert(key);
    }
}

#[cfg(test)]
mod tests {
    use refrain_verify::Cache;

    use super::*;

    #[test]
    fn a_long_life_keeps_what_it_uses_and_little_else() {
        let proofs = Proofs::of(&Project::default(), None);
        let key = |number: usize| -> Key { blake3::hash(&number.to_le_bytes()).into() };
        proofs.insert(key(0));
        for number in 1..3 * MOST_KEYS {
            proofs.insert(key(number));
            assert!(proofs.contains(&key(0)));
            proofs.end_run();
        }
        assert!(!proofs.contains(&key(1)));
    }
}
