//! When two lambdas are the same code: they differ only in the names of their variables.

use std::mem::{Discriminant, discriminant};

use indexmap::IndexSet;
use refrain_ir::{
    Connective, Constant, ConstructorId, DeclId, ExprId, ExprKind, Node, PatternKind, Primitive,
    Program, Type, VarId,
};
use rustc_hash::FxHashMap;

#[derive(PartialEq, Eq, Hash)]
enum Token {
    Expr(Discriminant<ExprKind>),
    Pattern(Discriminant<PatternKind>),
    Type(Discriminant<Type>),
    Number(usize),
    Constant(Constant),
    Primitive(Primitive),
    Connective(Connective),
    Constructor(ConstructorId),
    Decl(DeclId),
    Global(VarId),
    /// A variable that is bound or captured, numbered in order of appearance.
    Local(usize),
}

#[derive(Default)]
pub struct Codes {
    first_with: FxHashMap<Vec<Token>, ExprId>,
    known: FxHashMap<ExprId, ExprId>,
}

impl Codes {
    /// The first lambda that was met with the same code as this one.
    pub fn representative(&mut self, program: &Program, lambda: ExprId) -> ExprId {
        let first = || {
            tokens(program, lambda)
                .map_or(lambda, |code| *self.first_with.entry(code).or_insert(lambda))
        };
        *self.known.entry(lambda).or_insert_with(first)
    }
}

/// `None` for code with a form that these tokens do not tell apart.
fn tokens(program: &Program, lambda: ExprId) -> Option<Vec<Token>> {
    let mut locals = IndexSet::new();
    let mut var = |var: VarId| match program[var].definition {
        Some(_) => Token::Global(var),
        None => Token::Local(locals.insert_full(var).0),
    };
    let (mut code, mut pending) = (Vec::new(), vec![Node::Expr(lambda)]);
    while let Some(node) = pending.pop() {
        match node {
            Node::Expr(id) => {
                let kind = &program[id].kind;
                code.push(Token::Expr(discriminant(kind)));
                match kind {
                    ExprKind::Constant(constant) => code.push(Token::Constant(constant.clone())),
                    ExprKind::Var(instance) => code.push(var(instance.var)),
                    ExprKind::Primitive { op, .. } => code.push(Token::Primitive(*op)),
                    ExprKind::Connective { op, .. } => code.push(Token::Connective(*op)),
                    ExprKind::Construct { constructor, .. } => {
                        code.push(Token::Constructor(*constructor))
                    }
                    ExprKind::Field { constructor, index, .. } => {
                        code.extend([Token::Constructor(*constructor), Token::Number(*index)]);
                    }
                    ExprKind::Lambda(inner) => {
                        code.extend(inner.parameters.iter().copied().map(&mut var))
                    }
                    ExprKind::Match { handlers, .. } if handlers.is_empty() => {}
                    ExprKind::Apply { .. }
                    | ExprKind::Let { .. }
                    | ExprKind::If { .. }
                    | ExprKind::Tuple(_)
                    | ExprKind::Same { .. }
                    | ExprKind::Annotated { .. } => {}
                    _ => return None,
                }
            }
            Node::Pattern(id) => {
                let kind = &program[id].kind;
                code.push(Token::Pattern(discriminant(kind)));
                match kind {
                    PatternKind::Bind { var: bound, .. } => code.push(var(*bound)),
                    PatternKind::Constant(constant) => code.push(Token::Constant(constant.clone())),
                    PatternKind::Construct { constructor, .. } => {
                        code.push(Token::Constructor(*constructor))
                    }
                    PatternKind::Any
                    | PatternKind::Tuple(_)
                    | PatternKind::Or(..)
                    | PatternKind::Annotated { .. } => {}
                    _ => return None,
                }
            }
            Node::Type(id) => match &program[id] {
                Type::Plain(_) | Type::Inferred(_) => {}
                ty @ (Type::Tuple(_) | Type::Arrow(_)) => code.push(Token::Type(discriminant(ty))),
                Type::Named(decl, _) => code.push(Token::Decl(*decl)),
                Type::Refined(_) | Type::Applied { .. } => return None,
            },
            Node::Definition(_) => return None,
        }
        let children = program.children(node);
        code.push(Token::Number(children.len()));
        pending.extend(children.into_iter().rev());
    }
    Some(code)
}
