//! Names, Hindley-Milner inference, and elaboration of the syntax tree to the core language.

use refrain_diagnostics::Diagnostic;
use refrain_ir::Program;
use refrain_syntax::ast;

/// The source of the standard library's modules.
pub trait Library {
    fn module(&mut self, name: &str) -> Option<Vec<ast::Item>>;
    fn names(&self) -> Vec<&str>;
}

pub fn elaborate(_items: &[ast::Item], _library: &mut dyn Library) -> (Program, Vec<Diagnostic>) {
    (Program::default(), Vec::new())
}
