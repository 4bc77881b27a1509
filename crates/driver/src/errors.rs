//! What can go wrong before a file is parsed.

use std::io;
use std::path::{Path, PathBuf};

use refrain_diagnostics::{Code, Diagnostic, Kind, Span};

use crate::manifest::{KEYS, MANIFEST, VERSION};

/// A reason why a command could not start.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read `{0}`: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("cannot create `{0}`: {1}")]
    Unwritable(PathBuf, io::Error),
    #[error("there is no .ml file in `{0}`")]
    NoSources(PathBuf),
    #[error("`{0}` is a folder; name the file to run")]
    NotAFile(PathBuf),
    #[error("there is no `{MANIFEST}` in or above this folder; an empty one will do")]
    NoManifest,
    #[error("the project has no .ml file for the module `{0}`")]
    NoImplementation(String),
    #[error("cannot start threads: {0}; try `--jobs 1`")]
    NoThreads(rayon::ThreadPoolBuildError),
    #[error("cannot run `cvc5`: {0}; install it, on Debian or Ubuntu with `apt install cvc5`")]
    NoCvc5(io::Error),
    #[error("`cvc5` did not take a query, and said: {0}")]
    Cvc5Refuses(String),
}

impl Error {
    pub(crate) fn unreadable(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Error {
        move |why| Error::Unreadable(path.as_ref().to_owned(), why)
    }
}

pub fn not_utf8(at: Span, byte: u8) -> Diagnostic {
    Diagnostic::error(Code(Kind::Syntax, 90), at, "this file is not UTF-8 text")
        .label(at, format!("the byte 0x{byte:02X} here is not part of a character"))
        .help("if it is a source file, save it as UTF-8")
}

pub fn unreadable_source(start: Span, why: &io::Error) -> Diagnostic {
    Diagnostic::error(Code(Kind::Syntax, 91), start, format!("this file cannot be read: {why}"))
}

pub fn not_toml(at: Span, why: &str) -> Diagnostic {
    Diagnostic::error(Code(Kind::Syntax, 92), at, format!("`{MANIFEST}` is not valid TOML"))
        .label(at, why)
}

pub fn unknown_key(at: Span, key: &str) -> Diagnostic {
    let lowercase: String = key.to_lowercase().chars().take(32).collect();
    let likeness = |known: &str| strsim::jaro_winkler(&lowercase, known);
    let nearest = KEYS.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let error =
        Diagnostic::error(Code(Kind::Syntax, 93), at, format!("`{MANIFEST}` has no key `{key}`"));
    match nearest.filter(|known| likeness(known) > 0.7) {
        Some(known) => error.help(format!("did you mean `{known}`?")),
        None => error.help(format!("the keys are `{}`", KEYS.join("`, `"))),
    }
}

pub fn not_a_list(at: Span, key: &str, example: &str) -> Diagnostic {
    Diagnostic::error(Code(Kind::Syntax, 94), at, format!("`{key}` must be a list of strings"))
        .help(format!("write it as in `{key} = [\"{example}\"]`"))
}

pub fn unknown_version(at: Span) -> Diagnostic {
    let message = format!("this release of Refrain reads only version {VERSION} of `{MANIFEST}`");
    Diagnostic::error(Code(Kind::Unsupported, 90), at, message)
        .help(format!("`version` is that of the file's format: write `version = {VERSION}`, or use a newer Refrain"))
}

pub fn no_folder(at: Span, name: &str, why: &io::Error) -> Diagnostic {
    Diagnostic::error(Code(Kind::Syntax, 95), at, format!("cannot read the folder `{name}`: {why}"))
        .help(format!("a path starts from the folder that holds this `{MANIFEST}`"))
}

pub fn duplicate_module(start: Span, module: &str, first: &str, second: &str) -> Diagnostic {
    let message = format!("both `{first}` and `{second}` are the module `{module}`");
    Diagnostic::error(Code(Kind::Type, 99), start, message)
        .help("a module is named after its file, whatever folder that is in; rename one of them")
}
