//! Why a program that checks could not be written or compiled.

use std::io;
use std::path::{Path, PathBuf};

const MOVE_IT: &str = "so nothing was changed; move it away, or name another place";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read `{0}`: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("cannot write `{0}`: {1}")]
    Unwritable(PathBuf, io::Error),
    #[error("`{0}` was not written by `refrain build`, {MOVE_IT}")]
    NotOurs(PathBuf),
    #[error("`{0}` has been edited since it was built, {MOVE_IT}")]
    Edited(PathBuf),
    #[error("`{0}` holds sources of the program; give `--out` a folder of its own")]
    HoldsSources(PathBuf),
    #[error("`--foreign` takes a .ml, .mli, .c or .h file, not `{0}`")]
    NotForeign(PathBuf),
    #[error("`{0}` cannot be the name of an OCaml library")]
    BadLibrary(String),
    #[error("two files of the output would be `{0}`; rename one, or use `--name`")]
    SameName(String),
    #[error("the project is written, but compiling it needs {}", .0.advice())]
    Missing(Tool),
    /// What dune said, and whether the program calls code that is not Refrain's.
    #[error("{}", rejection(log, *has_externals))]
    Rejected { log: String, has_externals: bool },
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

impl Tool {
    /// What is needed, and on a second line how to get it.
    fn advice(self) -> String {
        let from_packages = |what, debian, opam| {
            format!("{what}\n  try `apt install {debian}`, or `opam install {opam}`")
        };
        match self {
            Tool::Ocaml => from_packages("OCaml 4.13 or later", "ocaml-nox ocaml-dune", "dune"),
            Tool::Ocaml5 => "OCaml 5, since it uses threads or atomics\n  \
                             try `opam switch create 5.3.0`, and `opam install dune`"
                .into(),
            Tool::Dune => from_packages("dune", "ocaml-dune", "dune"),
            Tool::Zarith => {
                from_packages("Zarith, since it uses `Bigint`", "libzarith-ocaml-dev", "zarith")
            }
        }
    }
}

fn rejection(log: &str, has_externals: bool) -> String {
    match has_externals {
        true => format!(
            "OCaml could not compile the program:\n{log}\n\
             What an `external` names must come from a `--library` or a `--foreign` file."
        ),
        false => format!(
            "OCaml could not compile the output. This is a bug in Refrain, or in OCaml:\n{log}"
        ),
    }
}
