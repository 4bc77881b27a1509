//! The threads that all work runs on.

use std::num::NonZeroUsize;
use std::thread::available_parallelism;

use crate::{Error, Project};

/// For any thread that checks. Only the pages that are touched cost anything.
pub const STACK_SIZE: usize = 256 << 20;
/// A thread is worth starting for a file of its own, or for this much of a larger one.
const BYTES_PER_THREAD: usize = 1024;
const MOST_THREADS: usize = 256;

/// Runs `work` on up to `jobs` threads with large stacks, by default one for each core.
pub fn with_workers<T: Send>(
    jobs: Option<NonZeroUsize>,
    projects: &[Project],
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    let threads = match projects.iter().map(useful_threads).fold(0, usize::saturating_add) {
        0 | 1 => 1,
        useful => allowed_threads(jobs).min(useful),
    };
    on_threads(threads, work)
}

/// As [`with_workers`], for work that may be long however short the text is.
pub fn with_all_workers<T: Send>(
    jobs: Option<NonZeroUsize>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    on_threads(allowed_threads(jobs).min(MOST_THREADS), work)
}

fn allowed_threads(jobs: Option<NonZeroUsize>) -> usize {
    jobs.or_else(|| available_parallelism().ok()).map_or(1, usize::from)
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> Result<T, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE);
    let pool = pool.start_handler(|_| refrain_solver::prepare_heap()).build();
    Ok(pool.map_err(Error::NoThreads)?.install(work))
}

/// Gives large stacks to the threads that serve work outside [`with_workers`].
pub fn prepare_shared_workers() {
    // It fails if they have already started.
    _ = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).build_global();
}

fn useful_threads(project: &Project) -> usize {
    let texts = || project.root_files().map(|source| source.bytes().unwrap_or_default());
    let is_other_module = |word: &[u8]| {
        let word = str::from_utf8(word).unwrap_or_default();
        project.modules.contains_key(word) && !project.roots.contains(word)
    };
    // A short file may pull in a whole project.
    let may_grow = project.modules.len() > project.roots.len()
        && texts()
            .flat_map(|text| text.split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_'))
            .any(is_other_module);
    let files = if may_grow { project.files().count() } else { texts().count() };
    files.max(texts().map(<[u8]>::len).sum::<usize>() / BYTES_PER_THREAD)
}
