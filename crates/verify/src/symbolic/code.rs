//! When two lambdas are the same code: they differ only in the names of their variables.

use indexmap::IndexSet;
use refrain_ir::{ExprId, ExprKind, Node, Program, Shape, ShapeId, Token};
use refrain_modes::Modes;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Codes {
    first_with: FxHashMap<Vec<Token>, ExprId>,
    known: FxHashMap<ExprId, Option<ExprId>>,
}

impl Codes {
    /// The first lambda that was met with the same code as this one. There is none for code that
    /// has a name, or that ranges over a type variable and so depends on its instance.
    pub fn representative(
        &mut self,
        program: &Program,
        modes: &Modes,
        lambda: ExprId,
        is_named: bool,
    ) -> Option<ExprId> {
        if is_named {
            return None;
        }
        let first =
            || Some(*self.first_with.entry(tokens(program, modes, lambda)?).or_insert(lambda));
        *self.known.entry(lambda).or_insert_with(first)
    }
}

/// Local variables, bound or captured, are numbered in order of appearance. Shapes are left out,
/// since no run depends on one, but for those that a quantifier ranges over.
fn tokens(program: &Program, modes: &Modes, lambda: ExprId) -> Option<Vec<Token>> {
    let (mut code, mut locals) = (Vec::new(), IndexSet::new());
    let mut pending = vec![Node::Expr(lambda)];
    while let Some(node) = pending.pop() {
        code.extend(program.outline(node).into_iter().filter_map(|token| match token {
            Token::Var(var) if program[var].definition.is_none() => {
                Some(Token::Note("local", locals.insert_full(var).0))
            }
            Token::Shape(_) | Token::Note("plain" | "inferred", _) => None,
            other => Some(other),
        }));
        let mut shapes = ranged_shapes(program, modes, node);
        while let Some(shape) = shapes.pop() {
            match &program[shape] {
                Shape::Var(_) | Shape::Arrow(..) => return None,
                Shape::Scalar(scalar) => code.push(Token::Note("scalar", *scalar as usize)),
                Shape::Named(decl, parts) => {
                    code.push(Token::Decl(*decl));
                    shapes.extend(parts);
                }
                Shape::Tuple(parts) => {
                    code.push(Token::Note("tuple", parts.len()));
                    shapes.extend(parts);
                }
            }
        }
        let children = program.children(node);
        code.push(Token::Number(children.len()));
        pending.extend(children.into_iter().rev());
    }
    Some(code)
}

fn ranged_shapes(program: &Program, modes: &Modes, node: Node) -> Vec<ShapeId> {
    let Node::Expr(id) = node else { return Vec::new() };
    match &program[id].kind {
        ExprKind::Quantified(it) => it.binders.iter().map(|&(var, _)| program[var].shape).collect(),
        ExprKind::Var(instance) => {
            let generics = program[instance.var].generics.iter().enumerate();
            let ranged = generics.filter(|(_, generic)| modes.is_ranged_over(**generic));
            // Inside its own group a function is used at its own shape.
            let shape =
                |(index, _)| instance.shapes.get(index).copied().unwrap_or(program[id].shape);
            ranged.map(shape).collect()
        }
        _ => Vec::new(),
    }
}
