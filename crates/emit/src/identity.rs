//! Where OCaml's `compare` decides `===`. It takes two cells with equal contents for one, and the
//! two zeros too, and it sees nothing of what has been erased.

use refrain_ir::{DeclKind, ExprKind, Hidden, Program, Shape, ShapeId, TypeVarId};
use rustc_hash::FxHashSet;

pub fn compare_decides(program: &Program, shape: ShapeId) -> bool {
    let (mut pending, mut seen) = (vec![shape], FxHashSet::default());
    while let Some(shape) = pending.pop() {
        let contents = program.contents(shape);
        let is_immediate = matches!(program[shape], Shape::Named(decl, _)
            if matches!(program[decl].kind, DeclKind::Sealed(promise) if promise.immediate));
        let is_hidden = contents.sealed && !is_immediate;
        if is_hidden || contents.mutable || contents.float || contents.ghost || contents.cells {
            return false;
        }
        if contents.type_variable {
            let variables = program.arenas.type_vars.iter().map(|(id, _)| id);
            let held = variables.filter(|&it| program.has_type_variable(shape, it));
            let new: FxHashSet<_> = held.filter(|&it| seen.insert(it)).collect();
            if !new.is_empty() && !follow(program, &new, &mut pending) {
                return false;
            }
        }
    }
    true
}

/// Finds all that the program puts in the place of these variables, or gives up.
fn follow(program: &Program, variables: &FxHashSet<TypeVarId>, found: &mut Vec<ShapeId>) -> bool {
    let has_one = |shape| variables.iter().any(|&it| program.has_type_variable(shape, it));
    let mut exported = FxHashSet::default();
    for (id, definition) in program.definitions() {
        for binding in definition.bindings() {
            if let ExprKind::Hidden(Hidden::Sealed(behind)) = program[binding.value].kind
                && has_one(program[behind].shape)
            {
                exported.insert(id);
            }
        }
    }
    for expr in program.arenas.exprs.values() {
        match &expr.kind {
            ExprKind::Var(instance) => {
                let var = &program[instance.var];
                let is_exported = var.definition.is_some_and(|it| exported.contains(&it));
                let pairs = var.generics.iter().zip(&instance.shapes);
                found.extend(
                    pairs.filter(|it| is_exported || variables.contains(it.0)).map(|it| it.1),
                );
            }
            // A polymorphic field keeps no record of its instances.
            ExprKind::Hidden(Hidden::Sealed(behind))
                if matches!(program[expr.shape], Shape::Named(decl, _) if decl == program.builtins.packed)
                    && has_one(program[*behind].shape) =>
            {
                return false;
            }
            _ => {}
        }
    }
    true
}
