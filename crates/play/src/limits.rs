//! What a program may use. `docs/playground.md` lists these.

/// In bytes, of a question with all its files.
pub const SIZE: usize = 1 << 20;
pub const FILES: usize = 64;
/// Of one run.
pub const STEPS: u64 = 50_000_000;
/// In bytes, of a worker's heap.
pub const MEMORY: usize = 1 << 30;
/// In bytes, of each channel that a run writes to.
pub const OUTPUT: usize = 64 << 10;
/// In bytes, of any answer.
pub const ANSWER: usize = 16 << 20;
