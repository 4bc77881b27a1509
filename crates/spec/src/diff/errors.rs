//! Why a comparison could not start.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`--diff` needs the `git` command, which did not start: {0}")]
    NoGit(io::Error),
    /// The folder, and what git said of it.
    #[error("`--diff` needs a git repository, and `{0}` is not in one ({1})")]
    NoRepository(PathBuf, String),
    #[error("`{0}` is not in the repository of the first path")]
    OtherRepository(PathBuf),
    #[error("git knows no revision `{0}`; a shallow clone may have to fetch it")]
    UnknownRevision(String),
    #[error("git cannot read the old revision: {0}")]
    Unreadable(String),
    #[error("cannot put the old revision in a temporary folder: {0}")]
    NoScratchSpace(io::Error),
    /// The old version names this file of the working tree by an absolute path.
    #[error(
        "the old revision reaches `{0}` by an absolute path, so its old text cannot be read; \
         use relative paths in `refrain.toml` and in links"
    )]
    Absolute(PathBuf),
    #[error(transparent)]
    Project(#[from] refrain_driver::Error),
}
