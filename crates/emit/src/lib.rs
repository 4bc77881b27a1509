//! From a checked program to readable OCaml.
//!
//! The syntax tree is printed again, guided by what typing and modes decided. It is printed twice:
//! a survey notes what each item still names once it is erased, and then the items that running
//! code can reach are written.

mod adapt;
mod binding;
mod boundary;
mod code;
mod comments;
mod contents;
mod data;
mod effects;
mod errors;
mod expr;
mod facts;
mod handles;
mod identity;
mod inferred;
mod interface;
mod items;
mod library;
mod lookup;
mod modules;
mod names;
mod order;
mod parameters;
mod pattern;
mod predicate;
mod predicate_data;
mod printer;
mod reach;
mod runnable;
mod types;

use refrain_diagnostics::{Diagnostic, FileId, Span};
use refrain_driver::Analysis;
use refrain_ir::Primitive;

use printer::Printer;

/// What OCaml's own library has, and the OCaml that stands in for the rest.
///
/// A `module` is a file of Refrain's library, and `Stdlib` covers `Stdlib_rest` too. Whatever
/// running code reaches and is not provided is emitted from the library's source.
pub trait Support {
    fn modules(&self) -> &Modules;
    /// Whether OCaml has a module of this name, which is then included.
    fn is_native(&self, module: &str) -> bool;
    /// Whether a top-level name comes from OCaml's module or from the handwritten text.
    fn provides(&self, module: &str, name: &str) -> bool;
    fn handwritten(&self, module: &str) -> &str;
    /// Whether a name comes from the handwritten text.
    fn overrides(&self, module: &str, name: &str) -> bool;
    /// A closed expression that needs no parentheses, for the function without labels.
    fn primitive(&self, op: Primitive) -> Option<&str>;
    fn external(&self, declared: Span, name: &str, symbol: &str) -> External;
}

/// The names of the modules that go with a program.
pub struct Modules {
    /// What OCaml's library lacks.
    pub library: String,
    /// Has `'a t`, `get` and `for_all`.
    pub iarray: String,
    /// Has the constructor `Frozen`, which makes an array an immutable one.
    pub frozen: String,
    /// Has `Integers` and `Proved`, with `get`, `set` and `swap` for handles of integers.
    pub slice: String,
}

/// What a trusted `external` is bound to.
pub enum External {
    /// An OCaml expression.
    Value(String),
    /// What follows the `=` of an OCaml `external`.
    Stub(String),
}

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// It has no client, so a public definition that only proofs use is left out.
    pub executable: bool,
    /// Public functions check every precondition that can be run.
    pub check_contracts: bool,
}

pub struct OcamlFile {
    pub source: FileId,
    pub text: String,
    /// For an implementation with no interface of its own: the `.mli` that is made for it.
    pub interface: Option<String>,
}

pub struct Emitted {
    pub files: Vec<OcamlFile>,
    /// The text of [`Modules::library`], if the program needs more than OCaml's own library.
    pub library: Option<String>,
    pub needs_zarith: bool,
}

/// The analysis must have an index, and no error.
pub fn emit(
    analysis: &Analysis,
    support: &dyn Support,
    options: Options,
) -> Result<Emitted, Vec<Diagnostic>> {
    let mut printer = Printer::new(analysis, support, options);
    printer.survey();
    let project = printer.files.project.clone().into_iter();
    let files = project.map(|source| printer.file(source)).collect();
    let library = printer.library();
    match printer.errors.is_empty() {
        true => Ok(Emitted { files, library, needs_zarith: printer.needs_zarith }),
        false => Err(printer.errors),
    }
}
