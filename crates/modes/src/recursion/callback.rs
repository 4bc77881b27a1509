//! What a generic function can give to a function that it is passed.
//!
//! It cannot make a value of a type variable. So if the variable comes in only inside data, what
//! a callback gets at that type is a part of that data.

use refrain_ir::{DefId, ExprKind, Node, Program, Shape, ShapeId, TypeVarId, VarId};

/// An argument that a callback's parameter may come out of.
pub(super) struct Source {
    pub argument: usize,
    /// Whether the parameter lies under a constructor there.
    pub is_proper: bool,
}

/// In a call of `function` with `given` arguments: for each parameter of the argument at
/// `callback`, all that feeds it, if that is known.
pub(super) fn sources(
    program: &Program,
    function: VarId,
    given: usize,
    callback: usize,
) -> Vec<Option<Vec<Source>>> {
    let (parameters, result) = arrows(program, program[function].shape, given);
    let (Some(&shape), Some(definition)) = (parameters.get(callback), program[function].definition)
    else {
        return Vec::new();
    };
    if parameters.len() < given || can_invent_values(program, definition) {
        return Vec::new();
    }
    let sources_of = |var: TypeVarId| {
        let has = |shape| program.has_type_variable(shape, var);
        let only_holds = |shape| {
            let contents = program.contents(shape);
            !has(shape)
                || !(contents.function || contents.mutable || contents.opaque || contents.sealed)
        };
        let mut found = Vec::new();
        for (argument, &parameter) in parameters.iter().enumerate().filter(|(_, p)| has(**p)) {
            let (takes, gives) = arrows(program, parameter, usize::MAX);
            if takes.is_empty() && only_holds(parameter) {
                let is_proper = !matches!(program[parameter], Shape::Var(_));
                found.push(Source { argument, is_proper });
            } else if has(gives) || !takes.into_iter().all(only_holds) {
                return None;
            }
        }
        only_holds(result).then_some(found)
    };
    let of_parameter = |parameter: ShapeId| match program[parameter] {
        Shape::Var(var) if program[function].generics.contains(&var) => sources_of(var),
        _ => None,
    };
    arrows(program, shape, usize::MAX).0.into_iter().map(of_parameter).collect()
}

/// The first parameters of a shape, and what is left.
fn arrows(program: &Program, mut shape: ShapeId, most: usize) -> (Vec<ShapeId>, ShapeId) {
    let mut parameters = Vec::new();
    while let (Shape::Arrow(_, parameter, result), true) =
        (&program[shape], parameters.len() < most)
    {
        parameters.push(*parameter);
        shape = *result;
    }
    (parameters, shape)
}

/// A quantifier reaches values that nobody passed in.
fn can_invent_values(program: &Program, definition: DefId) -> bool {
    let quantifies = |node| matches!(node, Node::Expr(id) if matches!(program[id].kind, ExprKind::Quantified(_)));
    let mut used = program.all_dependencies(definition);
    used.any(|id| program.descendants(Node::Definition(id)).any(quantifies))
}
