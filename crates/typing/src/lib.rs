//! Names, Hindley-Milner inference, and elaboration of the syntax tree to the core language.
//!
//! One pass builds the IR. Inference sees only shapes: a refinement is kept beside its shape as a
//! claim for the verifier, and nothing here justifies one.

mod build;
mod errors;
mod infer;
mod items;
mod names;
mod propagate;
mod typer;
mod types;
mod values;

use refrain_diagnostics::Diagnostic;
use refrain_ir::Program;
use refrain_syntax::ast;

pub use infer::show::show_shape;

/// How many parts a type may have, when it is written out in full.
pub const MAX_TYPE_SIZE: u32 = 50_000;

/// The source of the standard library's modules.
pub trait Library {
    fn module(&mut self, name: &str) -> Option<Vec<ast::Item>>;
    fn names(&self) -> Vec<&str>;
}

/// The program of one file, with the library modules that it needs. A definition with an error is
/// kept as a broken one.
pub fn elaborate(items: &[ast::Item], library: &mut dyn Library) -> (Program, Vec<Diagnostic>) {
    let mut typer = typer::Typer::new(library);
    typer.user_file(items);
    typer.finish()
}
