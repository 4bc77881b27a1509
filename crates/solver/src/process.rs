//! What a process that links Z3 should do when it starts.

/// Confirms that the loader found the Z3 that Refrain's budgets and verdicts are tuned for, or a
/// patch release of it.
pub fn check_version() -> Result<(), String> {
    let wanted = env!("REFRAIN_Z3_VERSION");
    let [major, minor, patch] = crate::z3::version();
    if wanted.starts_with(&format!("{major}.{minor}.")) {
        return Ok(());
    }
    Err(format!(
        "Refrain needs Z3 {wanted}, but it is running with Z3 {major}.{minor}.{patch}. Build it \
         again with REFRAIN_Z3_DIR unset, or set to a folder that holds the right version."
    ))
}

/// Makes Z3 contexts cheap. Call it first in `main`.
///
/// A context fills some 17 MB of tables, and its cost is mostly page faults. This keeps freed
/// memory in the process, so that only the first context on a thread pays them.
pub fn tune_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: these only set thresholds.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 256 << 20);
    }
}

/// Asks for huge pages under the part of this thread's heap that typing and its first context will take.
pub fn prepare_heap() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        const SIZE: usize = 30 << 20;
        const HUGE_PAGE: usize = 2 << 20;
        thread_local!(static PREPARED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
        if !PREPARED.replace(true) {
            // The heap starts in small pages, which this skips without touching them.
            std::mem::forget(std::hint::black_box(Vec::<u8>::with_capacity(HUGE_PAGE)));
            let mut room = Vec::<u8>::with_capacity(SIZE);
            let start = room.as_mut_ptr().map_addr(|address| address - address % HUGE_PAGE);
            // SAFETY: the advice changes no contents.
            unsafe { libc::madvise(start.cast(), SIZE, libc::MADV_HUGEPAGE) };
        }
    }
}
