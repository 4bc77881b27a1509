//! Small questions about the IR that several stages ask.

use rustc_hash::FxHashSet;

use crate::{
    Arrow, Binding, Connective, ConstructorId, DeclId, DeclKind, DefId, ExprId, ExprKind, Hidden,
    Lambda, PatternKind, Program, Scalar, Shape, ShapeId, Type, TypeId, VarId,
};

/// What the values of a shape may hold, at any depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    /// An exception or an abstract type may hide one.
    pub function: bool,
    /// A function that total code can get at.
    pub callable: bool,
    pub float: bool,
    pub mutable: bool,
    pub ghost: bool,
    pub type_variable: bool,
    /// Data whose constructors the logic does not know.
    pub opaque: bool,
    /// A pointer, a heap or a token.
    pub cells: bool,
    /// A type that a signature hides.
    pub sealed: bool,
    /// One of those that a run cannot show by what it means, as it can cells and owned arrays.
    pub private: bool,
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
        let mut pending = vec![(shape, false, true)];
        while let Some((shape, in_decl, in_reach)) = pending.pop() {
            let (parts, id) = match &self[shape] {
                Shape::Named(id, parts) => (parts, Some(*id)),
                Shape::Tuple(parts) => (parts, None),
                leaf => {
                    found.type_variable |= matches!(leaf, Shape::Var(_)) && !in_decl;
                    found.float |= matches!(leaf, Shape::Scalar(Scalar::Float));
                    found.function |= matches!(leaf, Shape::Arrow(..));
                    found.callable |= matches!(leaf, Shape::Arrow(..)) && in_reach;
                    continue;
                }
            };
            if !seen_shapes.insert((shape, in_decl, in_reach)) {
                continue;
            }
            let in_reach = in_reach && id.is_none_or(|id| self[id].is_reachable());
            pending.extend(parts.iter().map(|&part| (part, in_decl, in_reach)));
            let Some(id) = id.filter(|&id| seen_decls.insert((id, in_reach))) else { continue };
            let decl = &self[id];
            if let DeclKind::Sealed(promise) = decl.kind {
                found.sealed = true;
                found.cells |= self.heap_type(id).is_some();
                found.private |= self.heap_type(id).is_none() && self.handle(id).is_none();
                found.opaque |= !promise.logical;
                found.mutable |= !promise.immutable;
                found.function |= !promise.no_function;
                found.callable |= !promise.no_function && in_reach;
                continue;
            }
            found.opaque |= !decl.is_transparent();
            found.mutable |= matches!(decl.kind, DeclKind::Array);
            found.function |= matches!(decl.kind, DeclKind::Exception | DeclKind::Abstract);
            for field in decl.constructors().iter().flat_map(|&id| &self[id].fields) {
                found.mutable |= field.mutable;
                found.opaque |= field.mutable;
                found.ghost |= field.modes.ghost;
                pending.push((field.shape, true, in_reach && !field.mutable));
            }
        }
        found
    }

    /// Whether total code can reach a function in its values, whatever its arguments are.
    pub fn has_callable_field(&self, decl: DeclId) -> bool {
        let mut fields = self[decl].constructors().iter().flat_map(|&id| &self[id].fields);
        match self[decl].kind {
            DeclKind::Sealed(promise) => !promise.no_function,
            _ => {
                self[decl].is_transparent()
                    && fields.any(|field| !field.mutable && self.contents(field.shape).callable)
            }
        }
    }

    /// The constructor that values are built with, behind any signatures.
    pub fn representation(&self, constructor: ConstructorId) -> ConstructorId {
        std::iter::successors(Some(constructor), |&id| self[id].behind)
            .last()
            .unwrap_or(constructor)
    }

    /// Whether it is the library's declaration of a primitive whose contract is trusted.
    pub fn is_trusted_external(&self, binding: &Binding) -> bool {
        self.lambda(binding.value).is_some_and(|lambda| {
            matches!(self[lambda.body].kind, ExprKind::Primitive { op, external: ref it, .. }
                if op.is_trusted() && self[it.var].span == self[binding.pattern].span)
        })
    }

    /// The variable that an expression is, if it is nothing more.
    pub fn variable(&self, expr: ExprId) -> Option<VarId> {
        match &self[expr].kind {
            ExprKind::Var(instance) => Some(instance.var),
            _ => None,
        }
    }

    /// The code that a signature or a polymorphic field hides, if this is such a value.
    pub fn behind_seal(&self, expr: ExprId) -> Option<ExprId> {
        match self[expr].kind {
            ExprKind::Hidden(Hidden::Sealed(behind)) => Some(behind),
            _ => None,
        }
    }

    /// The code that is given to a polymorphic field, if this is the value of one.
    pub fn behind_packing(&self, expr: ExprId) -> Option<ExprId> {
        let is_packed = |_: &ExprId| matches!(self[self[expr].shape], Shape::Named(decl, _) if decl == self.builtins.packed);
        self.behind_seal(expr).filter(is_packed)
    }

    /// Whether it is top-level in the library.
    pub fn is_library_var(&self, var: VarId) -> bool {
        self[var].definition.is_some_and(|id| self[id].library)
    }

    pub fn is_library_decl(&self, decl: DeclId) -> bool {
        self[decl].definition.is_some_and(|id| self[id].library)
    }

    pub fn is_library_type(&self, decl: DeclId, name: &str) -> bool {
        self[decl].name == name && self.is_library_decl(decl)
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

    /// The [`Program::bound_var`] of each binding of a definition that has one.
    pub fn defined_vars(&self, id: DefId) -> impl Iterator<Item = VarId> {
        self[id].bindings().iter().filter_map(|binding| self.bound_var(binding))
    }

    /// The first wanted top-level value after a type, which is where a signature declares its operations.
    pub(crate) fn value_after(
        &self,
        decl: DeclId,
        is_wanted: impl Fn(VarId) -> bool,
    ) -> Option<VarId> {
        let later = self.definitions().skip(self[decl].definition?.into_raw().into_u32() as usize);
        later.flat_map(|(id, _)| self.defined_vars(id)).find(|&var| is_wanted(var))
    }

    /// The top-level binding of a variable, if it is given the whole value.
    pub fn top_level_binding(&self, var: VarId) -> Option<&Binding> {
        let bindings = self[self[var].definition?].bindings();
        bindings.iter().find(|binding| self.bound_var(binding) == Some(var))
    }

    /// Whether only its type is known: it is behind a signature, or has no code.
    pub fn is_hidden(&self, var: VarId) -> bool {
        self.top_level_binding(var)
            .is_some_and(|binding| matches!(self[binding.value].kind, ExprKind::Hidden(_)))
    }

    /// The binding of a library function that rejects some arguments, if this is a full call of one.
    pub fn guarded_callee(&self, callee: ExprId, arguments: usize) -> Option<&Binding> {
        let binding = self.top_level_binding(self.variable(callee)?)?;
        (self.is_guarded(binding) && arguments >= self.spine(binding.value).0.len())
            .then_some(binding)
    }

    /// A result of any type at all, which no argument has, can only be had by not returning.
    pub fn never_returns(&self, function: VarId, arguments: usize) -> bool {
        let (mut result, mut parameters) = (self[function].shape, Vec::new());
        while let (Shape::Arrow(_, parameter, rest), true) =
            (&self[result], parameters.len() < arguments)
        {
            parameters.push(*parameter);
            result = *rest;
        }
        let is_broken = self[function].definition.is_some_and(|id| self[id].broken);
        matches!(&self[result], Shape::Var(var) if self[function].generics.contains(var)
            && !is_broken
            && !parameters.iter().any(|&parameter| self.has_type_variable(parameter, *var)))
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
