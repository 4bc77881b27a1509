//! Small questions about the IR that several stages ask.

use rustc_hash::FxHashSet;

use crate::{
    Arrow, Binding, Connective, DeclKind, ExprId, ExprKind, Lambda, PatternKind, Program, Scalar,
    Shape, ShapeId, Type, TypeId, VarId,
};

/// What the values of a shape may hold, at any depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// An exception or an abstract type may hide one.
    pub function: bool,
    pub float: bool,
    pub mutable: bool,
    pub ghost: bool,
    pub type_variable: bool,
    /// Data whose constructors the logic does not know.
    pub opaque: bool,
}

impl Contents {
    /// Whether `=` is equality of logical values.
    pub fn is_plain_data(self) -> bool {
        self == Contents::default()
    }
}

impl Program {
    pub fn contents(&self, shape: ShapeId) -> Contents {
        let mut found = Contents::default();
        let (mut seen_shapes, mut seen_decls) = (FxHashSet::default(), FxHashSet::default());
        // In a declaration's fields a variable is a parameter, whose argument is visited anyway.
        let mut pending = vec![(shape, false)];
        while let Some((shape, in_decl)) = pending.pop() {
            let parts = match &self[shape] {
                Shape::Named(_, parts) | Shape::Tuple(parts) => parts,
                leaf => {
                    found.type_variable |= matches!(leaf, Shape::Var(_)) && !in_decl;
                    found.float |= matches!(leaf, Shape::Scalar(Scalar::Float));
                    found.function |= matches!(leaf, Shape::Arrow(..));
                    continue;
                }
            };
            if !seen_shapes.insert((shape, in_decl)) {
                continue;
            }
            pending.extend(parts.iter().map(|&part| (part, in_decl)));
            let Shape::Named(id, _) = self[shape] else { continue };
            if !seen_decls.insert(id) {
                continue;
            }
            let decl = &self[id];
            found.opaque |= !decl.logical && !matches!(decl.kind, DeclKind::Iarray);
            found.mutable |= matches!(decl.kind, DeclKind::Array);
            found.function |= matches!(decl.kind, DeclKind::Exception | DeclKind::Abstract);
            for field in decl.constructors().iter().flat_map(|&id| &self[id].fields) {
                found.mutable |= field.mutable;
                found.ghost |= field.modes.ghost;
                pending.push((field.shape, true));
            }
        }
        found
    }

    pub fn lambda(&self, expr: ExprId) -> Option<&Lambda> {
        match &self[expr].kind {
            ExprKind::Lambda(lambda) => Some(lambda),
            _ => None,
        }
    }

    /// The parameters of a function and of the lambdas directly inside it, and the body of the last.
    pub fn spine(&self, mut expr: ExprId) -> (Vec<VarId>, ExprId) {
        let mut parameters = Vec::new();
        while let Some(lambda) = self.lambda(expr) {
            parameters.extend(&lambda.parameters);
            expr = lambda.body;
        }
        (parameters, expr)
    }

    /// The arrow of each of a lambda's parameters, and the type of its body.
    pub fn signature(&self, lambda: &Lambda) -> (Vec<&Arrow>, TypeId) {
        let mut ty = lambda.signature;
        let mut next = || {
            let Type::Arrow(arrow) = &self[ty] else { panic!("a parameter has no arrow") };
            ty = arrow.result;
            arrow
        };
        let arrows = lambda.parameters.iter().map(|_| next()).collect();
        (arrows, ty)
    }

    /// The variable that a binding gives its whole value to.
    pub fn bound_var(&self, binding: &Binding) -> Option<VarId> {
        match self[binding.pattern].kind {
            PatternKind::Bind { var, inner: None } => Some(var),
            _ => None,
        }
    }

    /// The top-level binding of a variable, if it is given the whole value.
    pub fn top_level_binding(&self, var: VarId) -> Option<&Binding> {
        let bindings = self[self[var].definition?].bindings();
        bindings.iter().find(|binding| self.bound_var(binding) == Some(var))
    }

    /// The operands of a chain of `&&`, left to right.
    pub fn conjuncts(&self, predicate: ExprId) -> Vec<ExprId> {
        let (mut found, mut pending) = (Vec::new(), vec![predicate]);
        while let Some(expr) = pending.pop() {
            match self[expr].kind {
                ExprKind::Connective { op: Connective::And, left, right } => {
                    pending.extend([right, left]);
                }
                _ => found.push(expr),
            }
        }
        found
    }
}
