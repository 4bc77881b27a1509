//! What the contracts say of things other than their own results, and which types they take in.

use std::collections::BTreeSet;

use refrain_ir::{
    DeclId, DeclKind, Node, Program, Scalar, Shape, ShapeId, Type, TypeId, VarId, Variance,
};
use rustc_hash::FxHashSet;

/// The top-level values in each promise of a type that is not about the value that it refines.
///
/// Such a promise is a law of those values. It is true for as long as their old code is at hand,
/// so a proof from that code would say nothing of the new version.
pub fn subjects(program: &Program, contract: TypeId) -> BTreeSet<VarId> {
    let (mut found, mut pending, mut seen) =
        (BTreeSet::new(), vec![contract], FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match &program[ty] {
            _ if !seen.insert(ty) => {}
            Type::Plain(_) | Type::Inferred(_) => {}
            Type::Tuple(parts) => pending.extend(parts),
            Type::Named(decl, parts) => {
                pending.extend(parts);
                if let DeclKind::Alias(body) = program[*decl].kind {
                    pending.push(body);
                }
            }
            Type::Arrow(arrow) => pending.push(arrow.result),
            Type::Applied { body, .. } => pending.push(*body),
            Type::Refined(refinement) => {
                pending.push(refinement.base);
                let shape = &program[program[refinement.binder].shape];
                for conjunct in program.conjuncts(refinement.predicate) {
                    let vars = program.mentions(Node::Expr(conjunct)).vars;
                    if matches!(shape, Shape::Scalar(Scalar::Unit))
                        || !vars.contains(&refinement.binder)
                    {
                        found.extend(
                            vars.into_iter().filter(|&var| program[var].definition.is_some()),
                        );
                    }
                }
            }
        }
    }
    found
}

/// The types whose values a client may have to give, to use a value of this shape.
pub fn taken(program: &Program, shape: ShapeId) -> FxHashSet<DeclId> {
    let (mut found, mut pending, mut seen) =
        (FxHashSet::default(), vec![(shape, false)], FxHashSet::default());
    while let Some((shape, is_taken)) = pending.pop() {
        match &program[shape] {
            _ if !seen.insert((shape, is_taken)) => {}
            Shape::Var(_) | Shape::Scalar(_) => {}
            Shape::Tuple(parts) => pending.extend(parts.iter().map(|&part| (part, is_taken))),
            Shape::Arrow(_, parameter, result) => {
                pending.extend([(*parameter, true), (*result, is_taken)])
            }
            Shape::Named(decl, parts) => {
                found.extend(is_taken.then_some(*decl));
                for (&part, (_, variance)) in parts.iter().zip(&program[*decl].parameters) {
                    pending.push((part, is_taken || *variance != Variance::Covariant));
                }
                let fields =
                    program[*decl].constructors().iter().flat_map(|&id| &program[id].fields);
                for field in fields {
                    found.extend(field.mutable.then_some(*decl));
                    pending.push((field.shape, is_taken || field.mutable));
                }
            }
        }
    }
    found
}
