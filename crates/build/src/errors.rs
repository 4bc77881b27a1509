//! Why a program that checks could not be written or compiled.

use std::path::{Path, PathBuf};
use std::{fmt, io};

#[derive(Debug)]
pub enum Error {
    Unreadable(PathBuf, io::Error),
    Unwritable(PathBuf, io::Error),
    NotOurs(PathBuf),
    Edited(PathBuf),
    HoldsSources(PathBuf),
    NotForeign(PathBuf),
    BadLibrary(String),
    SameName(String),
    Missing(Tool),
    /// What dune said, and whether the program calls code that is not Refrain's.
    Rejected {
        log: String,
        has_externals: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Tool {
    Ocaml,
    /// For a program with threads or atomics.
    Ocaml5,
    Dune,
    Zarith,
}

impl Error {
    pub(crate) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |why| Error::Unwritable(path.to_owned(), why)
    }

    pub fn is_internal(&self) -> bool {
        matches!(self, Error::Rejected { has_externals: false, .. })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOVE_IT: &str = "so nothing was changed; move it away, or name another place";
        match self {
            Error::Unreadable(path, why) => write!(f, "cannot read `{}`: {why}", path.display()),
            Error::Unwritable(path, why) => write!(f, "cannot write `{}`: {why}", path.display()),
            Error::NotOurs(path) => {
                write!(f, "`{}` was not written by `refrain build`, {MOVE_IT}", path.display())
            }
            Error::Edited(path) => {
                write!(f, "`{}` has been edited since it was built, {MOVE_IT}", path.display())
            }
            Error::HoldsSources(path) => write!(
                f,
                "`{}` holds sources of the program; give `--out` a folder of its own",
                path.display()
            ),
            Error::NotForeign(path) => {
                write!(f, "`--foreign` takes a .ml, .mli, .c or .h file, not `{}`", path.display())
            }
            Error::BadLibrary(name) => write!(f, "`{name}` cannot be the name of an OCaml library"),
            Error::SameName(name) => {
                write!(f, "two files of the output would be `{name}`; rename one, or use `--name`")
            }
            Error::Missing(tool) => {
                let (what, debian, opam) = match tool {
                    Tool::Ocaml => ("OCaml 4.13 or later", "ocaml-nox ocaml-dune", "dune"),
                    Tool::Ocaml5 => {
                        let why = "OCaml 5, since it uses threads or atomics";
                        write!(f, "the project is written, but compiling it needs {why}\n  ")?;
                        return write!(
                            f,
                            "try `opam switch create 5.3.0`, and `opam install dune`"
                        );
                    }
                    Tool::Dune => ("dune", "ocaml-dune", "dune"),
                    Tool::Zarith => {
                        ("Zarith, since it uses `Bigint`", "libzarith-ocaml-dev", "zarith")
                    }
                };
                write!(f, "the project is written, but compiling it needs {what}\n  ")?;
                write!(f, "try `apt install {debian}`, or `opam install {opam}`")
            }
            Error::Rejected { log, has_externals: true } => write!(
                f,
                "OCaml could not compile the program:\n{log}\n\
                 What an `external` names must come from a `--library` or a `--foreign` file."
            ),
            Error::Rejected { log, has_externals: false } => {
                write!(
                    f,
                    "OCaml could not compile the output. This is a bug in Refrain, or in OCaml:\n{log}"
                )
            }
        }
    }
}

impl std::error::Error for Error {}
