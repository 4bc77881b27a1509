//! The status of each name. A function and the check of it against its `val` share a name, which
//! gets the worse of their two.

use std::sync::{Mutex, MutexGuard};

use refrain_diagnostics::Span;
use refrain_ir::{DefId, Program};
use refrain_verify::Status;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::is_written;
use crate::report::badness;
use crate::{Analysis, Entry};

type Name<'p> = (&'p str, Span);

pub struct Entries<'p> {
    analysis: &'p Analysis,
    tallies: Mutex<FxHashMap<Name<'p>, Tally>>,
}

struct Tally {
    /// How many of the name's definitions have no verdict yet.
    awaited: usize,
    worst: Status,
}

impl<'p> Entries<'p> {
    pub fn new(analysis: &'p Analysis) -> Self {
        let mut tallies = FxHashMap::default();
        for name in analysis.written().flat_map(|(id, _)| names(&analysis.program, id)) {
            tallies.entry(name).or_insert(Tally { awaited: 0, worst: Status::Proved }).awaited += 1;
        }
        Entries { analysis, tallies: Mutex::new(tallies) }
    }

    /// The definitions that touch a span, and those that share a name with them, in order.
    pub fn definitions_at(&self, at: Span) -> Vec<DefId> {
        let program = &self.analysis.program;
        let written: Vec<DefId> = self.analysis.written().map(|(id, _)| id).collect();
        let touches = |id: DefId| program[id].span.touches(at);
        let touched = written.iter().filter(|&&id| touches(id));
        let shared: FxHashSet<Name> = touched.flat_map(|&id| names(program, id)).collect();
        let is_wanted =
            |&id: &DefId| touches(id) || names(program, id).any(|it| shared.contains(&it));
        written.iter().copied().filter(is_wanted).collect()
    }

    /// Takes the verdict of a definition, once, and gives the names that were waiting only for it.
    pub fn settle(&self, id: DefId, status: Status) -> Vec<Entry> {
        let mut tallies = self.tallies();
        let settle = |key @ (name, span): Name<'p>| {
            let tally = tallies.get_mut(&key)?;
            tally.worst = std::cmp::max_by_key(tally.worst, status, |&it| badness(it));
            tally.awaited -= 1;
            (tally.awaited == 0).then(|| Entry { name: name.into(), span, status: tally.worst })
        };
        names(&self.analysis.program, id).filter_map(settle).collect()
    }

    fn tallies(&self) -> MutexGuard<'_, FxHashMap<Name<'p>, Tally>> {
        self.tallies.lock().expect("nothing panics under this lock")
    }
}

fn names(program: &Program, id: DefId) -> impl Iterator<Item = Name<'_>> {
    let names = if is_written(&program[id]) { &program[id].names[..] } else { &[] };
    names.iter().map(|(name, span)| (name.as_str(), *span))
}
