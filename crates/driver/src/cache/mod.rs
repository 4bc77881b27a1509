//! What is remembered from one run to the next. It is only ever a success, and only ever a
//! shortcut: whatever goes wrong here is a miss, and is not reported.

mod last_run;
mod proofs;
mod slot;

use std::env;
use std::path::PathBuf;

pub use last_run::LastRun;
pub use proofs::Proofs;

/// It lies outside every project, so that nothing shipped with one can vouch for it.
pub fn user_cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    Some(chosen.or_else(dirs::cache_dir)?.join("refrain").join("checked"))
}
