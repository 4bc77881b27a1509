//! The threads that all work runs on.

use std::num::NonZeroUsize;
use std::thread::available_parallelism;

use crate::{Error, Input};

/// Only the pages that are touched cost anything.
const STACK_SIZE: usize = 256 << 20;
/// A thread is worth starting for a file of its own, or for this much of a larger one.
const BYTES_PER_THREAD: usize = 1024;

/// Runs `work` on up to `jobs` threads with large stacks, by default one for each core.
pub fn with_workers<T: Send>(
    jobs: Option<NonZeroUsize>,
    inputs: &[Input],
    work: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    let bytes: usize = inputs.iter().map(|input| input.bytes.len()).sum();
    let threads = match inputs.len().max(bytes / BYTES_PER_THREAD) {
        0 | 1 => 1,
        useful => jobs.or_else(|| available_parallelism().ok()).map_or(1, usize::from).min(useful),
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build();
    Ok(pool.map_err(Error::NoThreads)?.install(work))
}
