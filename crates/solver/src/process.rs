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
pub fn tune_allocator() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: plain calls.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 256 << 20);
    }
}
