//! What a node says apart from its children, as tokens. Two pieces of code are the same if their
//! nodes have the same outlines, once each reader has decided which names mean the same.

use crate::{
    Binding, Case, Constant, ConstructorId, DeclId, ExprKind, Hidden, Instance, Modes, Node,
    PatternKind, Program, ShapeId, Type, VarId,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Token {
    Form(&'static str),
    Number(usize),
    Constant(Constant),
    /// A use or a binder.
    Var(VarId),
    Constructor(ConstructorId),
    Decl(DeclId),
    /// An instance of a generic, or a type with no refinement.
    Shape(ShapeId),
    /// Something written that tells the checker what to do, and changes no value.
    Note(&'static str, usize),
}

impl Program {
    /// With [`Program::children`], this is all that there is to a node but its span and its shape.
    pub fn outline(&self, node: Node) -> Vec<Token> {
        let mut tokens = Outline(Vec::new());
        match node {
            Node::Definition(_) => tokens.form("definition"),
            Node::Expr(id) => tokens.expr(&self[id].kind),
            Node::Pattern(id) => tokens.pattern(&self[id].kind),
            Node::Type(id) => tokens.ty(&self[id]),
        }
        self.bindings_at(node).iter().for_each(|binding| tokens.binding(binding));
        tokens.0
    }
}

struct Outline(Vec<Token>);

impl Outline {
    fn form(&mut self, name: &'static str) {
        self.0.push(Token::Form(name));
    }

    fn with(&mut self, name: &'static str, details: impl IntoIterator<Item = Token>) {
        self.form(name);
        self.0.extend(details);
    }

    fn counted(&mut self, name: &'static str, count: usize) {
        self.with(name, [Token::Number(count)]);
    }

    fn modes(&mut self, modes: Modes) {
        self.0.push(Token::Note("modes", modes.code()));
    }

    fn shapes(&mut self, instance: &Instance) {
        self.0.extend(instance.shapes.iter().copied().map(Token::Shape));
    }

    fn binding(&mut self, binding: &Binding) {
        self.form("binding");
        self.modes(binding.modes);
        self.0.extend([
            Token::Note("annotated", binding.annotation.iter().len()),
            Token::Note("exhaustive", binding.exhaustive.into()),
            Token::Note("opaque", binding.opaque.into()),
            Token::Note("auto", binding.auto.into()),
            Token::Note("terminates", binding.terminates.into()),
            Token::Note("budget", binding.budget.into()),
            Token::Note("measure", binding.measure.len()),
        ]);
        self.0.extend(binding.cost.iter().map(|it| Token::Note("cost", it.stand_in.iter().len())));
        if let Some(raises) = &binding.raises {
            self.0.push(Token::Note("raises", raises.stand_in.iter().len()));
            let conditions = raises.cases.iter().map(|case| case.condition.iter().len());
            self.0.extend(conditions.map(|count| Token::Note("exception", count)));
        }
    }

    fn cases(&mut self, name: &'static str, cases: &[Case]) {
        self.with(name, cases.iter().map(|case| Token::Number(case.guard.iter().len())));
    }

    fn expr(&mut self, kind: &ExprKind) {
        let field = |constructor: &ConstructorId, index: &usize| {
            [Token::Constructor(*constructor), Token::Number(*index)]
        };
        match kind {
            ExprKind::Constant(constant) => {
                self.with("constant", [Token::Constant(constant.clone())])
            }
            ExprKind::Var(instance) => {
                self.with("variable", [Token::Var(instance.var)]);
                self.shapes(instance);
            }
            ExprKind::Primitive { op, external, .. } => {
                self.form(op.name());
                self.shapes(external);
            }
            ExprKind::Apply { args, .. } => self.counted("apply", args.len()),
            ExprKind::Lambda(lambda) => {
                self.with("fun", lambda.parameters.iter().copied().map(Token::Var))
            }
            ExprKind::Let { .. } => self.form("let"),
            ExprKind::LetRec { .. } => self.form("let rec"),
            ExprKind::LetException { constructor, .. } => {
                self.with("let exception", [Token::Constructor(*constructor)])
            }
            ExprKind::Sequence(steps) => self.counted("sequence", steps.len()),
            ExprKind::If { .. } => self.form("if"),
            ExprKind::Connective { op, .. } => self.counted("connective", *op as usize),
            ExprKind::Match { cases, handlers, exhaustive, .. } => {
                self.cases("match", cases);
                self.cases("handlers", handlers);
                self.0.push(Token::Note("exhaustive", (*exhaustive).into()));
            }
            ExprKind::Try { handlers, .. } => self.cases("try", handlers),
            ExprKind::Tuple(parts) => self.counted("tuple", parts.len()),
            ExprKind::Construct { constructor, .. } => {
                self.with("construct", [Token::Constructor(*constructor)])
            }
            ExprKind::Iarray(elements) => self.counted("iarray", elements.len()),
            ExprKind::Array(elements) => self.counted("array", elements.len()),
            ExprKind::Field { constructor, index, .. } => {
                self.with("field", field(constructor, index))
            }
            ExprKind::SetField { constructor, index, .. } => {
                self.with("set field", field(constructor, index))
            }
            ExprKind::While { spec, .. } => self.counted("while", spec.measure.len()),
            ExprKind::For { index, upward, .. } => {
                self.with("for", [Token::Var(*index), Token::Number((*upward).into())])
            }
            ExprKind::Annotated { ty, modes, .. } => {
                self.0.push(Token::Note("annotated", ty.iter().len()));
                self.modes(*modes);
            }
            ExprKind::Same { .. } => self.form("==="),
            ExprKind::Quantified(it) => self.with(
                if it.universal { "forall_" } else { "exists_" },
                it.binders.iter().map(|&(var, _)| Token::Var(var)),
            ),
            ExprKind::Ghost(_) => self.form("ghost_"),
            ExprKind::Prove(_) => self.form("prove_"),
            ExprKind::Assert(_) => self.form("assert"),
            ExprKind::Assume { .. } => self.form("assume_"),
            ExprKind::Unreachable => self.form("unreachable_"),
            ExprKind::Unfold(_) => self.form("unfold"),
            ExprKind::Hidden(Hidden::Sealed(_)) => self.form("sealed"),
            ExprKind::Hidden(Hidden::Declared) => self.form("declared"),
            ExprKind::Hidden(Hidden::Trusted) => self.form("trusted"),
            ExprKind::Error => self.form("error"),
        }
    }

    fn pattern(&mut self, kind: &PatternKind) {
        match kind {
            PatternKind::Any => self.form("_"),
            PatternKind::Bind { var, inner } => {
                self.with("bind", [Token::Var(*var), Token::Number(inner.iter().len())])
            }
            PatternKind::Constant(constant) => self.with("is", [Token::Constant(constant.clone())]),
            PatternKind::CharRange(low, high) => {
                self.with("range", [low, high].map(|&end| Token::Number(end.into())))
            }
            PatternKind::Tuple(parts) => self.counted("is tuple", parts.len()),
            PatternKind::Construct { constructor, .. } => {
                self.with("is construct", [Token::Constructor(*constructor)])
            }
            PatternKind::Iarray(elements) => self.counted("is iarray", elements.len()),
            PatternKind::Array(elements) => self.counted("is array", elements.len()),
            PatternKind::Or(..) => self.form("or"),
            PatternKind::Annotated { .. } => self.0.push(Token::Note("annotated pattern", 1)),
        }
    }

    fn ty(&mut self, ty: &Type) {
        match ty {
            Type::Plain(shape) => self.0.extend([Token::Note("plain", 0), Token::Shape(*shape)]),
            Type::Inferred(shape) => {
                self.0.extend([Token::Note("inferred", 0), Token::Shape(*shape)])
            }
            Type::Named(decl, _) => self.with("named", [Token::Decl(*decl)]),
            Type::Tuple(parts) => self.counted("product", parts.len()),
            Type::Arrow(arrow) => {
                self.with("arrow", arrow.binder.map(Token::Var));
                self.modes(arrow.parameter_modes);
                self.modes(arrow.result_modes);
            }
            Type::Refined(refinement) => self.with("refined", [Token::Var(refinement.binder)]),
            Type::Applied { parameter, .. } => self.with("applied", [Token::Var(*parameter)]),
        }
    }
}
