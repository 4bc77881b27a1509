//! Where OCaml's `compare` decides `===`. It takes two cells with equal contents for one, and the
//! two zeros too, and it sees nothing of what has been erased.

use refrain_ir::{Binding, DeclKind, ExprId, ExprKind, Program, Shape, ShapeId, TypeVarId};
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
            let held = program.type_variables(shape);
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
    let has_one = |expr: ExprId| {
        program.type_variables(program[expr].shape).any(|it| variables.contains(&it))
    };
    let exports = |binding: &Binding| program.behind_seal(binding.value).is_some_and(has_one);
    let exporters = program.definitions().filter(|(_, it)| it.bindings().iter().any(exports));
    let exported: FxHashSet<_> = exporters.map(|(id, _)| id).collect();
    for (id, expr) in program.arenas.exprs.iter() {
        // A polymorphic field keeps no record of its instances.
        if program.behind_packing(id).is_some_and(has_one) {
            return false;
        }
        if let ExprKind::Var(instance) = &expr.kind {
            let is_exported =
                program[instance.var].definition.is_some_and(|it| exported.contains(&it));
            let is_followed =
                |(generic, _): &(TypeVarId, ShapeId)| is_exported || variables.contains(generic);
            found.extend(program.substitution(instance).filter(is_followed).map(|(_, it)| it));
        }
    }
    true
}
