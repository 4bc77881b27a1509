//! Making nodes of the IR.

use refrain_diagnostics::Span;
use refrain_ir::{
    Arrow, Binding, Case, Constant, ConstructorId, Expr, ExprId, ExprKind, Instance, Label, Lambda,
    Modes, Node, Pattern, PatternId, PatternKind, Scalar, Shape, ShapeId, Type, TypeId, Var, VarId,
};
use refrain_syntax::ast::{ArgumentLabel, Literal};
use smol_str::SmolStr;

use crate::typer::Typer;

/// Values to compute first, in this order, and the made-up variables that hold them.
pub type Temporaries = Vec<(VarId, ExprId)>;

pub fn label_of(written: &ArgumentLabel) -> Label {
    match written {
        ArgumentLabel::None => Label::None,
        ArgumentLabel::Labelled(name) => Label::Named(name.text.clone()),
        ArgumentLabel::Optional(name) => Label::Optional(name.text.clone()),
    }
}

pub fn constant(literal: &Literal) -> Constant {
    match literal {
        Literal::Int(n) => Constant::Int(*n),
        Literal::Bigint(n) => Constant::Bigint(n.clone()),
        Literal::Float(x) => Constant::Float(x.to_bits()),
        Literal::Char(c) => Constant::Char(*c),
        Literal::String(bytes) => Constant::String(bytes[..].into()),
    }
}

/// `let pattern = value`, for a pattern that cannot fail.
pub fn plain_binding(pattern: PatternId, value: ExprId) -> Binding {
    Binding {
        pattern,
        annotation: None,
        modes: Modes::default(),
        value,
        exhaustive: true,
        opaque: false,
        auto: false,
        measure: Vec::new(),
        terminates: false,
        budget: 1,
        raises: None,
        cost: None,
    }
}

impl Typer<'_> {
    pub fn expr(&mut self, kind: ExprKind, shape: ShapeId, span: Span) -> ExprId {
        self.program.arenas.exprs.alloc(Expr { kind, shape, span })
    }

    /// The parts that were made up for it go along, so that none is taken for the written expression.
    pub fn widen_span(&mut self, expr: ExprId, span: Span) {
        let (written, mut pending) = (self.program[expr].span, vec![Node::Expr(expr)]);
        while let Some(node) = pending.pop() {
            if let Node::Expr(id) = node
                && self.program[id].span == written
            {
                self.program[id].span = span;
                pending.extend(self.program.children(node));
            }
        }
    }

    pub fn new_pattern(&mut self, kind: PatternKind, shape: ShapeId, span: Span) -> PatternId {
        self.program.arenas.patterns.alloc(Pattern { kind, shape, span })
    }

    pub fn ty(&mut self, ty: Type) -> TypeId {
        self.program.arenas.types.alloc(ty)
    }

    pub fn var(&mut self, name: SmolStr, shape: ShapeId, span: Span) -> VarId {
        let var = Var { name, span, shape, generics: Vec::new(), declared: None, definition: None };
        self.program.arenas.vars.alloc(var)
    }

    pub fn made_up_var(&mut self, shape: ShapeId, span: Span) -> VarId {
        self.var(SmolStr::default(), shape, span)
    }

    /// A use of a variable at its own shape.
    pub fn read(&mut self, var: VarId, span: Span) -> ExprId {
        let generics = &self.program[var].generics;
        let shapes = generics.iter().map(|&generic| self.slots.shape_of(generic)).collect();
        self.expr(ExprKind::Var(Instance { var, shapes }), self.program[var].shape, span)
    }

    pub fn constant_shape(&self, constant: &Constant) -> ShapeId {
        self.scalar(match constant {
            Constant::Unit => Scalar::Unit,
            Constant::Bool(_) => Scalar::Bool,
            Constant::Int(_) => Scalar::Int,
            Constant::Bigint(_) => Scalar::Bigint,
            Constant::Char(_) => Scalar::Char,
            Constant::Float(_) => Scalar::Float,
            Constant::String(_) => Scalar::String,
        })
    }

    pub fn constant(&mut self, constant: Constant, span: Span) -> ExprId {
        let shape = self.constant_shape(&constant);
        self.expr(ExprKind::Constant(constant), shape, span)
    }

    pub fn construct(
        &mut self,
        constructor: ConstructorId,
        args: Vec<ExprId>,
        shape: ShapeId,
        span: Span,
    ) -> ExprId {
        self.expr(ExprKind::Construct { constructor, args }, shape, span)
    }

    pub fn variable_pattern(&mut self, var: VarId) -> PatternId {
        let Var { shape, span, .. } = self.program[var];
        self.new_pattern(PatternKind::Bind { var, inner: None }, shape, span)
    }

    pub fn let_in(&mut self, binding: Binding, body: ExprId, span: Span) -> ExprId {
        let kind = ExprKind::Let { binding: Box::new(binding), body };
        self.expr(kind, self.program[body].shape, span)
    }

    /// `match scrutinee with pattern -> body`
    pub fn destructure(&mut self, scrutinee: ExprId, pattern: PatternId, body: ExprId) -> ExprId {
        let cases = vec![Case { pattern, guard: None, body }];
        let exhaustive = self.covers(&[pattern]);
        let kind = ExprKind::Match { scrutinee, cases, handlers: Vec::new(), exhaustive };
        let span = self.program[pattern].span.to(self.program[body].span);
        self.expr(kind, self.program[body].shape, span)
    }

    pub fn is_atom(&self, expr: ExprId) -> bool {
        matches!(self.program[expr].kind, ExprKind::Var(_) | ExprKind::Constant(_))
    }

    /// A variable or constant with the value of `expr`, once the temporaries are computed.
    pub fn atom(&mut self, expr: ExprId, temporaries: &mut Temporaries) -> ExprId {
        if self.is_atom(expr) {
            return expr;
        }
        let Expr { shape, span, .. } = self.program[expr];
        let var = self.made_up_var(shape, span);
        temporaries.push((var, expr));
        self.read(var, span)
    }

    pub fn with_temporaries(&mut self, temporaries: Temporaries, body: ExprId) -> ExprId {
        let span = self.program[body].span;
        temporaries.into_iter().rfold(body, |body, (var, value)| {
            let pattern = self.variable_pattern(var);
            self.let_in(plain_binding(pattern, value), body, span)
        })
    }

    /// A second node for the same expression.
    pub fn repeat(&mut self, expr: ExprId) -> ExprId {
        let node = self.program[expr].clone();
        self.program.arenas.exprs.alloc(node)
    }

    /// The arrow of a parameter with no annotation. `lambda` gives it its result.
    pub fn inferred_arrow(&mut self, label: Label, var: VarId) -> Arrow {
        let parameter = self.ty(Type::Inferred(self.program[var].shape));
        let (parameter_modes, result_modes) = (Modes::default(), Modes::default());
        let binder = Some(var);
        Arrow { label, binder, parameter, parameter_modes, result: parameter, result_modes }
    }

    /// A function of the arrows' binders. Each arrow's result is set to the arrows after it.
    pub fn lambda(
        &mut self,
        arrows: Vec<Arrow>,
        result: Option<TypeId>,
        body: ExprId,
        span: Span,
    ) -> ExprId {
        let binder = |arrow: &Arrow| arrow.binder.expect("a parameter binds a variable");
        let parameters = arrows.iter().map(binder).collect();
        let mut shape = self.program[body].shape;
        let mut signature = result.unwrap_or_else(|| self.ty(Type::Inferred(shape)));
        for arrow in arrows.into_iter().rev() {
            let parameter = self.program[binder(&arrow)].shape;
            shape = self.shape(Shape::Arrow(arrow.label.clone(), parameter, shape));
            signature = self.ty(Type::Arrow(Arrow { result: signature, ..arrow }));
        }
        self.expr(ExprKind::Lambda(Lambda { parameters, signature, body }), shape, span)
    }

    /// A function with no labels and no annotations.
    pub fn plain_lambda(&mut self, parameters: &[VarId], body: ExprId, span: Span) -> ExprId {
        let arrows = parameters.iter().map(|&var| self.inferred_arrow(Label::None, var)).collect();
        self.lambda(arrows, None, body, span)
    }

    /// The arrows that a type starts with, seen through abbreviations that have no parameters.
    pub fn leading_arrows(&self, mut ty: TypeId, limit: usize) -> Vec<Arrow> {
        let mut arrows = Vec::new();
        while arrows.len() < limit
            && let Type::Arrow(arrow) = &self.program[self.unabbreviated(ty)]
        {
            ty = arrow.result;
            arrows.push(arrow.clone());
        }
        arrows
    }
}
