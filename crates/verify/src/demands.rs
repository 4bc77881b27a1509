//! Whether a contract asks anything of its users. One that only tells them facts, as most of the
//! library's do, is no reason to verify code that has no contract of its own.

use refrain_diagnostics::deep;
use refrain_ir::{DeclKind, Definition, DefinitionKind, Program, Type, TypeId, Variance};

/// Whether code that uses the definition may have to prove one of its refinements.
pub fn makes_demands(program: &Program, definition: &Definition) -> bool {
    let (DefinitionKind::Value(_) | DefinitionKind::Recursive(_)) = definition.kind else {
        return true;
    };
    let vars = definition.bindings().iter().flat_map(|it| program.bound_vars(it.pattern));
    vars.filter_map(|var| program[var].declared).any(|ty| demands(program, ty, Variance::Covariant))
}

/// A user that builds or writes data names its constructor, so fields are not looked at here.
fn demands(program: &Program, ty: TypeId, at: Variance) -> bool {
    let within = |part, inner| deep(|| demands(program, part, at.compose(inner)));
    match &program[ty] {
        Type::Plain(_) | Type::Inferred(_) => false,
        Type::Refined(refinement) => {
            at != Variance::Covariant || within(refinement.base, Variance::Covariant)
        }
        Type::Applied { body, .. } => within(*body, Variance::Covariant),
        Type::Tuple(parts) => parts.iter().any(|&part| within(part, Variance::Covariant)),
        Type::Arrow(arrow) => {
            within(arrow.parameter, Variance::Contravariant)
                || within(arrow.result, Variance::Covariant)
        }
        Type::Named(decl, parts) => match program[*decl].kind {
            DeclKind::Alias(body) => {
                within(body, Variance::Covariant)
                    || parts.iter().any(|&part| within(part, Variance::Invariant))
            }
            _ => (parts.iter().zip(&program[*decl].parameters))
                .any(|(&part, &(_, variance))| within(part, variance)),
        },
    }
}
