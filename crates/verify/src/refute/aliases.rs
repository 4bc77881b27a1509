//! Calls that give one mutable value for two parameters, as in `transfer a a`.

use refrain_diagnostics::deep;
use refrain_ir::{Node, Program, Refinement, Shape, ShapeId, Token};

use super::Target;
use crate::prove::Failure;
use crate::symbolic::{Ty, TyKind};

/// Each pair costs a search of its own.
const MOST_PAIRS: usize = 3;

impl Target {
    /// The same target with each pair of its function's arguments that could be one value.
    pub(super) fn aliased(self, program: &Program, failure: &Failure) -> Vec<Target> {
        let shapes = super::parameter_shapes(program, self.function);
        let is_mutable = |&at: &usize| program.contents(shapes[at]).mutable;
        let mutable: Vec<_> = (0..shapes.len()).filter(is_mutable).collect();
        let pairs = mutable.iter().flat_map(|&a| mutable.iter().map(move |&b| [a, b]));
        let pairs = pairs.filter(|&[a, b]| a < b && are_equal(program, shapes[a], shapes[b]));
        let values = self.values(program, failure);
        let pairs = pairs.filter(|&[a, b]| {
            let both = values[a].as_ref().zip(values[b].as_ref());
            both.is_some_and(|(a, b)| have_same_insides(program, &a.ty, &b.ty))
        });
        pairs.take(MOST_PAIRS).map(|pair| Target { alias: Some(pair), ..self }).collect()
    }
}

fn are_equal(program: &Program, a: ShapeId, b: ShapeId) -> bool {
    let all = |a: &[ShapeId], b: &[ShapeId]| {
        let is_equal = |(&a, &b)| deep(|| are_equal(program, a, b));
        a.len() == b.len() && a.iter().zip(b).all(is_equal)
    };
    a == b
        || match (&program[a], &program[b]) {
            (Shape::Var(a), Shape::Var(b)) => a == b,
            (Shape::Scalar(a), Shape::Scalar(b)) => a == b,
            (Shape::Named(a, left), Shape::Named(b, right)) => a == b && all(left, right),
            (Shape::Tuple(left), Shape::Tuple(right)) => all(left, right),
            _ => false,
        }
}

/// Mutable types are invariant, so no caller has a value whose parts are refined in two ways.
fn have_same_insides(program: &Program, a: &Ty, b: &Ty) -> bool {
    let claims = |ty: &Ty| -> Vec<_> {
        let claim = |layer: &Ty| match layer.kind {
            TyKind::Refined(_, refinement, _) => Some(wording(program, refinement)),
            _ => None,
        };
        ty.layers().filter_map(claim).collect()
    };
    let mut parts = a.parts().into_iter().zip(b.parts());
    parts.all(|(a, b)| claims(a) == claims(b) && deep(|| have_same_insides(program, a, b)))
}

/// A predicate, apart from the name of its subject.
fn wording(program: &Program, Refinement { binder, predicate, .. }: Refinement) -> Vec<Token> {
    let tokens = program.descendants(Node::Expr(predicate)).flat_map(|node| program.outline(node));
    let neutral = |token| match token {
        Token::Var(var) if var == binder => Token::Form("subject"),
        Token::Shape(_) => Token::Form("shape"),
        other => other,
    };
    tokens.map(neutral).collect()
}
