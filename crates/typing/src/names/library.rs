//! The names that every file starts with, and the loading of library modules on first use.

use std::mem;
use std::rc::Rc;

use refrain_ir::Scalar;
use refrain_syntax::ast;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::{Entry, Namespace, Scope, Table};
use crate::infer::SCALARS;
use crate::typer::Typer;

#[derive(Default)]
pub struct Modules {
    builtins: Rc<Table>,
    /// `None` stands for a module that is missing, or is still being loaded.
    loaded: FxHashMap<SmolStr, Option<Rc<Table>>>,
}

impl Modules {
    pub fn stdlib(&self) -> Option<Rc<Table>> {
        self.loaded.get("Stdlib").cloned().flatten()
    }
}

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
        for constructor in arenas.constructors.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            let name = self.program[constructor].name.clone();
            self.bind_members(constructor, &name);
        }
        self.modules.builtins = Rc::new(self.scope.close(mark));
    }

    /// The built-in names alone, and `bigint` if it is for the library.
    pub fn builtin_scope(&self, in_library: bool) -> Scope {
        let mut scope = Scope { in_library, ..Scope::default() };
        scope.open(Some(self.modules.builtins.clone()));
        if in_library {
            let bigint = Entry::Shape(self.scalar(Scalar::Bigint));
            scope.bind(Namespace::Type, &"bigint".into(), bigint);
        }
        scope
    }

    fn file_scope(&mut self, in_library: bool) -> Scope {
        let mut scope = self.builtin_scope(in_library);
        if let Some(stdlib) = self.library_module(&"Stdlib".into()) {
            scope.open(Some(stdlib));
        }
        scope
    }

    pub fn user_file(&mut self, items: &[ast::Item]) {
        self.scope = self.file_scope(false);
        items.iter().for_each(|item| self.item(item));
    }

    pub fn library_module(&mut self, name: &SmolStr) -> Option<Rc<Table>> {
        if let Some(known) = self.modules.loaded.get(name) {
            return known.clone();
        }
        self.modules.loaded.insert(name.clone(), None);
        let items = self.library.module(name)?;
        let mut scope = self.file_scope(true);
        if name != "Stdlib" {
            scope.prefix = format_smolstr!("{name}.");
        }
        let outer = mem::replace(&mut self.scope, scope);
        let module = self.structure(&items);
        self.scope = outer;
        self.modules.loaded.insert(name.clone(), Some(module.clone()));
        Some(module)
    }

    pub fn structure(&mut self, items: &[ast::Item]) -> Rc<Table> {
        let mark = self.scope.mark();
        items.iter().for_each(|item| self.item(item));
        Rc::new(self.scope.close(mark))
    }
}
