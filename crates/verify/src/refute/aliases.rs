//! Calls that give one mutable value for two parameters, as in `transfer a a`.

use refrain_ir::{Program, Shape, ShapeId};

use super::Target;

/// Each pair costs a search of its own.
const MOST_PAIRS: usize = 3;

impl Target {
    /// The same target with each pair of its function's arguments that could be one value.
    pub(super) fn aliased(self, program: &Program) -> Vec<Target> {
        let shapes = super::parameter_shapes(program, self.function);
        let is_mutable = |&at: &usize| program.contents(shapes[at]).mutable;
        let mutable: Vec<_> = (0..shapes.len()).filter(is_mutable).collect();
        let pairs = mutable.iter().flat_map(|&a| mutable.iter().map(move |&b| [a, b]));
        let pairs = pairs.filter(|&[a, b]| a < b && are_equal(program, shapes[a], shapes[b]));
        pairs.take(MOST_PAIRS).map(|pair| Target { alias: Some(pair), ..self }).collect()
    }
}

fn are_equal(program: &Program, a: ShapeId, b: ShapeId) -> bool {
    let all = |a: &[ShapeId], b: &[ShapeId]| {
        let is_equal = |(&a, &b)| refrain_diagnostics::deep(|| are_equal(program, a, b));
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
