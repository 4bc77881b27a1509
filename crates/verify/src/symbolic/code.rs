//! When two lambdas are the same code: they differ only in the names of their variables.

use indexmap::IndexSet;
use refrain_ir::{ExprId, Node, Program, Token};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Codes {
    first_with: FxHashMap<Vec<Token>, ExprId>,
    known: FxHashMap<ExprId, ExprId>,
}

impl Codes {
    /// The first lambda that was met with the same code as this one.
    pub fn representative(&mut self, program: &Program, lambda: ExprId) -> ExprId {
        let first = || *self.first_with.entry(tokens(program, lambda)).or_insert(lambda);
        *self.known.entry(lambda).or_insert_with(first)
    }
}

/// Local variables, bound or captured, are numbered in order of appearance. Shapes are left out,
/// since no run depends on one.
fn tokens(program: &Program, lambda: ExprId) -> Vec<Token> {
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
        let children = program.children(node);
        code.push(Token::Number(children.len()));
        pending.extend(children.into_iter().rev());
    }
    code
}
