//! The names that every file starts with.

use std::sync::Arc;

use refrain_ir::Scalar;

use super::{Entry, Namespace, Scope};
use crate::index::Notes;
use crate::infer::SCALARS;
use crate::typer::Typer;

impl Typer<'_> {
    pub fn declare_builtins(&mut self) {
        let mark = self.scope.mark();
        for (scalar, name) in SCALARS.into_iter().filter(|&(scalar, _)| scalar != Scalar::Bigint) {
            let entry = Entry::Shape(self.scalar(scalar));
            self.scope.bind(Namespace::Type, &name.into(), entry);
        }
        let arenas = &self.program.arenas;
        for (id, decl) in arenas.decls.iter() {
            self.scope.bind(Namespace::Type, &decl.name, Entry::Decl(id));
        }
        let named =
            arenas.constructors.iter().filter(|(_, it)| it.owner != self.program.builtins.bytes);
        for constructor in named.map(|(id, _)| id).collect::<Vec<_>>() {
            let name = self.program[constructor].name.clone();
            self.bind_members(constructor, &name);
        }
        self.builtin_names = Arc::new(self.scope.close(mark));
    }

    /// The built-in names alone, and `bigint` if it is for the library.
    pub fn builtin_scope(&self, in_library: bool) -> Scope {
        let notes = self.recorder.as_ref().map(|_| Notes::default());
        let mut scope = Scope { in_library, notes, ..Scope::default() };
        scope.open(Some(self.builtin_names.clone()));
        if in_library {
            let bigint = Entry::Shape(self.scalar(Scalar::Bigint));
            scope.bind(Namespace::Type, &"bigint".into(), bigint);
        }
        scope
    }
}
