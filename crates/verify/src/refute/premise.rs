//! Inputs that no run can vouch for.
//!
//! A total function with a refined result is a claim about every argument: a universal premise. A
//! run checks a sample of it only where it is called, so the sample may be no such function at all.
//! A partial one may raise on the other arguments, so its sample is cut down to the calls made.

use std::collections::BTreeSet;

use refrain_ir::{
    Binding, DeclId, DeclKind, Modes, Node, Program, Shape, ShapeId, Type, TypeId, VarId,
};
use rustc_hash::FxHashSet;

/// Where a type stands, on the way from a function's signature into its inputs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    /// The function, or what is left of it after some arguments.
    Signature,
    Input,
    /// Any function here is total.
    TotalInput,
    /// What a partial input returns.
    Answer,
    /// The same, where any function is total.
    TotalAnswer,
    /// What a total input returns.
    Claim,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Type(TypeId),
    Shape(ShapeId),
    Decl(DeclId),
}

impl Position {
    fn total_if(self, is_total: bool) -> Position {
        match self {
            Position::Input if is_total => Position::TotalInput,
            Position::Answer if is_total => Position::TotalAnswer,
            _ => self,
        }
    }
}

/// The positions of the parameters that hold a partial function with a refined result, or `None`
/// if no run can vouch for some parameter.
pub fn partial_claims(program: &Program, binding: &Binding) -> Option<BTreeSet<usize>> {
    let lambdas = std::iter::successors(program.lambda(binding.value), |f| program.lambda(f.body));
    let declared = program.bound_var(binding).and_then(|var| program[var].declared);
    let whole = binding.annotation.into_iter().chain(declared).map(|ty| (0, ty));
    let types = lambdas.map(|lambda| lambda.signature).enumerate().chain(whole);
    let mut pending: Vec<_> =
        types.map(|(index, ty)| (Part::Type(ty), Position::Signature, index)).collect();
    let (mut seen, mut claiming, mut total) = (FxHashSet::default(), BTreeSet::new(), Vec::new());
    while let Some((part, at, index)) = pending.pop() {
        let (is_refined, is_arrow) = match part {
            Part::Type(ty) => {
                (matches!(program[ty], Type::Refined(_)), matches!(program[ty], Type::Arrow(_)))
            }
            Part::Shape(shape) => (false, matches!(program[shape], Shape::Arrow(..))),
            Part::Decl(_) => (false, false),
        };
        match at {
            Position::Claim if is_refined => return None,
            Position::Answer | Position::TotalAnswer if is_refined => _ = claiming.insert(index),
            Position::Claim => total.push(index),
            _ => {}
        }
        if seen.insert((part, at, index)) {
            pending.extend(parts(program, part, at).into_iter().map(|(inner, to)| {
                (inner, to, index + usize::from(is_arrow && to == Position::Signature))
            }));
        }
    }
    // A parameter is cut down as a whole, which would leave its total functions partial.
    total.iter().all(|index| !claiming.contains(index)).then_some(claiming)
}

fn parts(program: &Program, whole: Part, at: Position) -> Vec<(Part, Position)> {
    let arrow = |parameter, result, [takes_total, gives_total]: [bool; 2]| match at {
        Position::Signature => {
            vec![(parameter, Position::Input.total_if(takes_total)), (result, at)]
        }
        Position::Input | Position::Answer => {
            vec![(result, Position::Answer.total_if(gives_total))]
        }
        Position::TotalInput | Position::TotalAnswer | Position::Claim => {
            vec![(result, Position::Claim)]
        }
    };
    let named = |decl: DeclId, arguments: Vec<Part>| {
        let mut fields = program[decl].constructors().iter().flat_map(|&id| &program[id].fields);
        let inside = at.total_if(fields.any(|field| is_total(field.modes)));
        arguments.into_iter().map(|part| (part, inside)).chain([(Part::Decl(decl), at)]).collect()
    };
    match whole {
        Part::Type(ty) => match &program[ty] {
            Type::Plain(shape) | Type::Inferred(shape) => vec![(Part::Shape(*shape), at)],
            Type::Named(decl, parts) => {
                named(*decl, parts.iter().copied().map(Part::Type).collect())
            }
            Type::Tuple(parts) => parts.iter().map(|&part| (Part::Type(part), at)).collect(),
            Type::Arrow(ty) => {
                let takes_total =
                    is_total(ty.parameter_modes) || is_mentioned(program, ty.binder, ty.result);
                let totals = [takes_total, is_total(ty.result_modes)];
                arrow(Part::Type(ty.parameter), Part::Type(ty.result), totals)
            }
            Type::Refined(refinement) => vec![(Part::Type(refinement.base), at.total_if(true))],
            Type::Applied { body, .. } => vec![(Part::Type(*body), at)],
        },
        Part::Shape(shape) => match &program[shape] {
            Shape::Var(_) | Shape::Scalar(_) => Vec::new(),
            Shape::Named(decl, parts) => {
                named(*decl, parts.iter().copied().map(Part::Shape).collect())
            }
            Shape::Tuple(parts) => parts.iter().map(|&part| (Part::Shape(part), at)).collect(),
            Shape::Arrow(_, parameter, result) => {
                arrow(Part::Shape(*parameter), Part::Shape(*result), [false; 2])
            }
        },
        Part::Decl(decl) => match program[decl].kind {
            DeclKind::Alias(body) => vec![(Part::Type(body), at)],
            _ if at == Position::Signature => Vec::new(),
            _ => {
                let fields =
                    program[decl].constructors().iter().flat_map(|&id| &program[id].fields);
                let field = |field: &refrain_ir::Field| {
                    let mut others = fields.clone();
                    let is_named =
                        others.any(|other| is_mentioned(program, field.binder, other.ty));
                    (Part::Type(field.ty), at.total_if(is_total(field.modes) || is_named))
                };
                fields.clone().map(field).collect()
            }
        },
    }
}

fn is_total(modes: Modes) -> bool {
    modes.total || modes.ghost
}

fn is_mentioned(program: &Program, binder: Option<VarId>, ty: TypeId) -> bool {
    binder.is_some_and(|var| program.mentions(Node::Type(ty)).vars.contains(&var))
}
