//! A postcondition speaks only of calls that return, so an exercise has to say that they do.

use refrain_diagnostics::Diagnostic;
use refrain_syntax::ast::{
    AttributeKind, Item, ItemKind, Modes, ModuleType, ModuleTypeKind, Type, TypeKind,
    ValueDeclaration,
};

use crate::errors;

/// A warning for each function that a solution could leave to raise or to loop.
pub fn in_signature(items: &[Item]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for item in items {
        match &item.kind {
            ItemKind::DefaultModalities(modes) if says_total(modes) => break,
            ItemKind::Val(value) if is_function(&value.annotation) && !must_return(value) => {
                found.push(errors::need_not_return(value.name.span, &value.name.text));
            }
            ItemKind::ModuleDeclaration(_, ty) | ItemKind::ModuleType(_, Some(ty)) => {
                found.extend(in_module_type(ty));
            }
            _ => {}
        }
    }
    found
}

fn in_module_type(ty: &ModuleType) -> Vec<Diagnostic> {
    match &ty.kind {
        ModuleTypeKind::Signature(items) => in_signature(items),
        ModuleTypeKind::Functor(_, inner) | ModuleTypeKind::With(inner, _) => in_module_type(inner),
        _ => Vec::new(),
    }
}

fn is_function(ty: &Type) -> bool {
    match &ty.kind {
        TypeKind::Forall(_, inner) => is_function(inner),
        kind => matches!(kind, TypeKind::Arrow(_)),
    }
}

fn says_total(modes: &Modes) -> bool {
    modes.iter().any(|mode| mode.text == "total")
}

fn must_return(value: &ValueDeclaration) -> bool {
    use AttributeKind::*;
    let has = |test: fn(&AttributeKind) -> bool| value.attributes.iter().any(|it| test(&it.kind));
    let is_total = says_total(&value.modalities) || has(|it| matches!(it, Auto | Def { .. }));
    is_total || has(|it| matches!(it, Terminates | Cost(_))) && has(|it| matches!(it, Raises(_)))
}
