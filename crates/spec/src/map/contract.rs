//! What the types of a binding say: whether it asks, promises, or is a lemma.

use refrain_ir::{
    Binding, DeclKind, ExprKind, Hidden, Node, Program, Scalar, Shape, Type, TypeId, VarId,
};
use rustc_hash::FxHashSet;

/// The binding of a top-level variable, whatever its pattern is.
pub fn binding_of(program: &Program, var: VarId) -> Option<&Binding> {
    let bindings = program[program[var].definition?].bindings();
    bindings.iter().find(|binding| program.bound_vars(binding.pattern).contains(&var))
}

pub fn hidden(program: &Program, binding: &Binding) -> Option<Hidden> {
    match program[binding.value].kind {
        ExprKind::Hidden(hidden) => Some(hidden),
        _ => None,
    }
}

/// Every type that a binding is checked against, or known by.
pub fn stated_types(program: &Program, binding: &Binding) -> Vec<TypeId> {
    let lambdas =
        std::iter::successors(program.lambda(binding.value), |outer| program.lambda(outer.body));
    let vars = program.bound_vars(binding.pattern).into_iter();
    (binding.annotation.into_iter())
        .chain(lambdas.map(|lambda| lambda.signature))
        .chain(vars.filter_map(|var| program[var].declared))
        .collect()
}

/// What is left of a type after all its arrows, and whether that is ghost.
pub fn result_of(program: &Program, mut ty: TypeId) -> (TypeId, bool) {
    let (mut result, mut is_ghost) = (ty, false);
    loop {
        ty = match &program[ty] {
            Type::Arrow(arrow) => {
                (result, is_ghost) = (arrow.result, arrow.result_modes.ghost);
                result
            }
            Type::Applied { body, .. } => *body,
            Type::Named(decl, _) if let DeclKind::Alias(body) = program[*decl].kind => body,
            _ => return (result, is_ghost),
        }
    }
}

/// Whether a type has a refinement, if only in the declarations that it names.
pub fn is_refined(program: &Program, ty: TypeId) -> bool {
    let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match program[ty] {
            Type::Refined(_) => return true,
            Type::Named(decl, _) if seen.insert(decl) => pending.extend(body_of(program, decl)),
            _ => {}
        }
        pending.extend(program.children(Node::Type(ty)).into_iter().filter_map(|it| match it {
            Node::Type(part) => Some(part),
            _ => None,
        }));
    }
    false
}

/// The types that a declaration is made of.
pub fn body_of(program: &Program, decl: refrain_ir::DeclId) -> Vec<TypeId> {
    let fields = program[decl].constructors().iter().flat_map(|&id| &program[id].fields);
    match program[decl].kind {
        DeclKind::Alias(body) => vec![body],
        _ => fields.map(|field| field.ty).collect(),
    }
}

pub fn promises(program: &Program, types: &[TypeId]) -> bool {
    types.iter().any(|&ty| is_refined(program, result_of(program, ty).0))
}

/// Whether a value of these types gives nothing but a fact: its result is `{u : unit | p}`.
pub fn states_a_fact(program: &Program, var: VarId, types: &[TypeId]) -> bool {
    let mut shape = program[var].shape;
    while let Shape::Arrow(_, _, result) = program[shape] {
        shape = result;
    }
    matches!(program[shape], Shape::Scalar(Scalar::Unit)) && promises(program, types)
}
