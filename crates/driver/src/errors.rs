//! What can go wrong before a file is parsed.

use std::path::PathBuf;
use std::{fmt, io};

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};

/// A reason why nothing could be checked.
#[derive(Debug)]
pub enum Error {
    Unreadable(PathBuf, io::Error),
    NoSources(PathBuf),
    NotAFile(PathBuf),
    NoThreads(rayon::ThreadPoolBuildError),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Unreadable(path, why) => write!(f, "cannot read `{}`: {why}", path.display()),
            Error::NoSources(path) => write!(f, "there is no .ml file in `{}`", path.display()),
            Error::NotAFile(path) => {
                write!(f, "`{}` is a folder; name the file to run", path.display())
            }
            Error::NoThreads(why) => write!(f, "cannot start threads: {why}; try `--jobs 1`"),
        }
    }
}

impl std::error::Error for Error {}

pub fn not_utf8(at: Span, byte: u8) -> Diagnostic {
    Diagnostic::error(Code(Kind::Syntax, 90), at, "this file is not UTF-8 text")
        .label(at, format!("the byte 0x{byte:02X} here is not part of a character"))
        .help("if it is a source file, save it as UTF-8")
}

pub fn interface_file(start: Span) -> Diagnostic {
    Diagnostic::error(Code(Kind::Unsupported, 90), start, "interface files are not supported")
        .help("write each specification on its definition, in the .ml file")
}
