//! The library's slices and owned arrays, which several stages treat specially.

use crate::{DeclId, Program, Shape, ShapeId, VarId, split_path};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handle {
    Slice,
    Owner,
}

fn handle_of(module: &str) -> Option<Handle> {
    match module {
        "Borrow.Slice." | "Borrow_iarray.Slice." => Some(Handle::Slice),
        "Borrow.Owned_array." | "Borrow_iarray.Owned_array." => Some(Handle::Owner),
        _ => None,
    }
}

impl Program {
    pub fn handle(&self, decl: DeclId) -> Option<Handle> {
        handle_of(split_path(&self[decl].name).0).filter(|_| self.is_library_decl(decl))
    }

    /// The declaration of a slice, and the shape of its elements.
    pub fn slice(&self, shape: ShapeId) -> Option<(DeclId, ShapeId)> {
        let Shape::Named(decl, elements) = &self[shape] else { return None };
        (self.handle(*decl) == Some(Handle::Slice)).then(|| (*decl, elements[0]))
    }

    /// For a value that the module of a handle exports: its name in there.
    pub fn handle_operation(&self, var: VarId) -> Option<&str> {
        let (module, name) = split_path(&self[var].name);
        (self.is_library_var(var) && handle_of(module).is_some() && self.is_hidden(var))
            .then_some(name)
    }

    /// The value of this name in the module of a handle.
    pub fn operation_on(&self, handle: DeclId, name: &str) -> Option<VarId> {
        self.value_after(handle, |var| self.handle_operation(var) == Some(name))
    }
}
