//! Shares definitions among threads, so that none waits while another definition is ready.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::ScopeFifo;
use rayon::prelude::*;
use refrain_ir::{DefId, Program};

/// Does `work` for each definition, after it is done for those that the definition uses.
pub fn in_dependency_order<T: Send + Sync>(
    program: &Program,
    ids: &[DefId],
    work: impl Fn(DefId) -> T + Sync,
) -> Vec<T> {
    let new = |&id| Task { id, users: Vec::new(), awaited: 1.into(), result: OnceLock::new() };
    let mut tasks: Vec<Task<T>> = ids.iter().map(new).collect();
    if ids.len() > 1 && rayon::current_num_threads() > 1 {
        let places: HashMap<DefId, usize> = ids.iter().copied().zip(0..).collect();
        let used: Vec<_> = ids.par_iter().map(|&id| program.dependencies(id)).collect();
        for (user, used) in used.iter().enumerate() {
            for &used in
                used.iter().chain(&program[ids[user]].original).filter_map(|id| places.get(id))
            {
                tasks[used].users.push(user);
                *tasks[user].awaited.get_mut() += 1;
            }
        }
        rayon::scope_fifo(|scope| (0..ids.len()).for_each(|at| release(scope, &tasks, at, &work)));
    }
    tasks
        .into_iter()
        .map(|task| task.result.into_inner().unwrap_or_else(|| work(task.id)))
        .collect()
}

struct Task<T> {
    id: DefId,
    users: Vec<usize>,
    /// One for each unfinished task that it uses, and one for the start.
    awaited: AtomicUsize,
    result: OnceLock<T>,
}

fn release<'s, T: Send + Sync>(
    scope: &ScopeFifo<'s>,
    tasks: &'s [Task<T>],
    at: usize,
    work: &'s (impl Fn(DefId) -> T + Sync),
) {
    let task = &tasks[at];
    if task.awaited.fetch_sub(1, Ordering::AcqRel) == 1 {
        scope.spawn_fifo(move |scope| {
            task.result.get_or_init(|| work(task.id));
            task.users.iter().for_each(|&user| release(scope, tasks, user, work));
        });
    }
}
