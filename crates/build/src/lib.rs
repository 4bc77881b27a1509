//! From a checked program to a dune project in a folder, and to a native program.

mod errors;
mod folder;
mod native;
mod project;
mod support;

pub use errors::Error;
pub use folder::Folder;
pub use native::Executable;
pub use project::{DuneProject, MAIN, Settings, library_name};
pub use support::Ocaml;
