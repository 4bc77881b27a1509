//! Why a comparison could not start.

use std::path::PathBuf;
use std::{fmt, io};

#[derive(Debug)]
pub enum Error {
    NoGit(io::Error),
    /// The folder, and what git said of it.
    NoRepository(PathBuf, String),
    OtherRepository(PathBuf),
    UnknownRevision(String),
    Unreadable(String),
    NoScratchSpace(io::Error),
    /// The old version names this file of the working tree by an absolute path.
    Absolute(PathBuf),
    Project(refrain_driver::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::NoGit(why) => {
                write!(f, "`--diff` needs the `git` command, which did not start: {why}")
            }
            Error::NoRepository(folder, why) => {
                write!(
                    f,
                    "`--diff` needs a git repository, and `{}` is not in one ({why})",
                    folder.display()
                )
            }
            Error::OtherRepository(path) => {
                write!(f, "`{}` is not in the repository of the first path", path.display())
            }
            Error::UnknownRevision(revision) => {
                write!(
                    f,
                    "git knows no revision `{revision}`; a shallow clone may have to fetch it"
                )
            }
            Error::Unreadable(why) => write!(f, "git cannot read the old revision: {why}"),
            Error::NoScratchSpace(why) => {
                write!(f, "cannot put the old revision in a temporary folder: {why}")
            }
            Error::Absolute(path) => write!(
                f,
                "the old revision reaches `{}` by an absolute path, so its old text cannot be read; \
                 use relative paths in `refrain.toml` and in links",
                path.display()
            ),
            Error::Project(why) => why.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

impl From<refrain_driver::Error> for Error {
    fn from(why: refrain_driver::Error) -> Error {
        Error::Project(why)
    }
}
