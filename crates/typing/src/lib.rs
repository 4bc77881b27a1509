//! Names, Hindley-Milner inference, and elaboration of the syntax tree to the core language.
//!
//! One pass builds the IR. Inference sees only shapes: a refinement is kept beside its shape as a
//! claim for the verifier, and nothing here justifies one.

mod build;
mod errors;
mod index;
mod infer;
mod items;
mod modules;
mod names;
mod propagate;
mod recovery;
mod resume;
mod typer;
mod types;
mod values;
mod versions;

use std::sync::Arc;

use refrain_diagnostics::{Diagnostic, FileId};
use refrain_ir::Program;
use refrain_syntax::ast;

pub use build::label_of;
pub use index::{Index, Inherited, Item, Link, Meaning, Occurrence};
pub use infer::show::{Printer as ShapePrinter, show_shape};
pub use modules::{Claim, Export, Question, Subject};
pub use names::Namespace;
pub use resume::Checkpoint;
pub use types::kinds::show_kind;
pub use versions::Versions;

/// How many parts a type may have, when it is written out in full.
pub const MAX_TYPE_SIZE: u32 = 50_000;
/// How many items a module or signature may have, with those of the modules inside it.
pub const MAX_MODULE_SIZE: usize = 50_000;
/// How many parameters a function may have, and how many arguments a call.
pub const MAX_ARITY: usize = 2_000;

/// One parsed file.
pub struct File {
    pub id: FileId,
    pub items: Arc<[ast::Item]>,
    /// It could not be read, and that has been reported. It has no items, but may have had any.
    pub is_lost: bool,
}

/// The `.mli` and the `.ml` of one module.
pub struct Unit {
    pub interface: Option<File>,
    pub implementation: Option<File>,
}

/// The source of modules. Each is asked for once, when its name is first used.
pub trait Loader {
    fn library(&mut self, name: &str) -> Option<Arc<[ast::Item]>>;
    fn unit(&mut self, name: &str) -> Option<Unit>;
    /// The names of all the modules, for suggestions.
    fn names(&self) -> Vec<&str>;
}

/// What may be taken on trust.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The paths of axioms, such as `Host.page_size`.
    pub trusted: Vec<String>,
    /// An interface that has no implementation.
    pub interfaces: bool,
}

/// The program of these modules and of all that they name. A definition with an error is kept as a
/// broken one.
pub fn elaborate(
    roots: &[&str],
    loader: &mut dyn Loader,
    settings: &Settings,
) -> (Program, Vec<Diagnostic>) {
    let mut typer = typer::Typer::new(loader, settings);
    roots.iter().for_each(|&root| _ = typer.project_module(&root.into()));
    typer.finish();
    (typer.program, typer.diagnostics)
}

/// A program, with all that an editor needs beside it.
#[derive(Default)]
pub struct Elaborated {
    pub program: Program,
    pub errors: Vec<Diagnostic>,
    pub index: Index,
    /// There is none if one module can settle a type in another.
    pub checkpoint: Option<Checkpoint>,
}

/// Like [`elaborate`], with the index that an editor needs.
pub fn elaborate_indexed(
    roots: &[&str],
    loader: &mut dyn Loader,
    settings: &Settings,
) -> Elaborated {
    let mut typer = typer::Typer::new(loader, settings);
    typer.recorder = Some(index::Recorder::default());
    typer.elaborate_for_editor(roots)
}
