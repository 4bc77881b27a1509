//! The library's pointers, heaps and tokens, which several stages treat specially.

use crate::{DeclId, DeclKind, ExprKind, Primitive, Program, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapType {
    Pointer,
    Heap,
    Token,
}

/// The private functions of `Pref` that make inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeapMaker {
    /// Takes the number of a cell.
    Pointer,
    /// Takes `()`.
    Empty(HeapType),
    /// Takes the number of a cell, its value, and the other cells.
    With(HeapType),
}

const MAKERS: [(HeapMaker, &str); 5] = [
    (HeapMaker::Pointer, "Pref.input_cell"),
    (HeapMaker::Empty(HeapType::Heap), "Pref.input_no_heap"),
    (HeapMaker::With(HeapType::Heap), "Pref.input_heap"),
    (HeapMaker::Empty(HeapType::Token), "Pref.input_no_token"),
    (HeapMaker::With(HeapType::Token), "Pref.input_token"),
];

impl Program {
    pub fn heap_type(&self, decl: DeclId) -> Option<HeapType> {
        let declared = &self[decl];
        let found = match declared.name.as_str() {
            "Pref.t" => HeapType::Pointer,
            "Pref.heap" => HeapType::Heap,
            "Pref.token" => HeapType::Token,
            _ => return None,
        };
        (matches!(declared.kind, DeclKind::Sealed(_)) && self.is_library_decl(decl))
            .then_some(found)
    }

    /// The primitive on heaps or cells that a variable of the library is an `external` for.
    pub fn heap_external(&self, var: VarId) -> Option<Primitive> {
        self[var].definition.filter(|&id| self[id].library)?;
        let binding = self.top_level_binding(var).filter(|it| self.is_trusted_external(it))?;
        match self[self.lambda(binding.value)?.body].kind {
            ExprKind::Primitive { op: op @ (Primitive::Heap(_) | Primitive::Pref(_)), .. } => {
                Some(op)
            }
            _ => None,
        }
    }

    pub fn heap_maker(&self, var: VarId) -> Option<HeapMaker> {
        self[var].definition.filter(|&id| self[id].library)?;
        MAKERS.iter().find(|(_, name)| self[var].name == *name).map(|&(maker, _)| maker)
    }

    pub fn heap_maker_var(&self, wanted: HeapMaker) -> Option<VarId> {
        let pointer = self.heap_decl(HeapType::Pointer)?;
        self.value_after(pointer, |var| self.heap_maker(var) == Some(wanted))
    }
}
