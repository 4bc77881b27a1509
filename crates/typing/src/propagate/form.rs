//! Taking written types apart.

use refrain_diagnostics::deep;
use refrain_ir::{
    Arrow, ConstructorId, DeclId, DeclKind, ExprId, ExprKind, Modes, Node, Shape, ShapeId, Type,
    TypeId, TypeVarId, VarId,
};

use crate::typer::Typer;
use crate::types::Written;

/// The top of a type, under its refinements and abbreviations.
pub enum Form {
    /// The arguments of a declared type, or the components of a tuple.
    Parts(Vec<TypeId>),
    Arrow(Arrow),
}

/// Dependent parameters and the arguments that they are fixed to, outermost first.
pub type Fixed = Vec<(VarId, ExprId)>;

impl Typer<'_> {
    pub fn form(&mut self, mut ty: TypeId) -> Form {
        let mut fixed = Fixed::new();
        loop {
            ty = match self.program[ty].clone() {
                Type::Refined(refinement) => refinement.base,
                Type::Applied { parameter, argument, body } => {
                    fixed.push((parameter, argument));
                    body
                }
                Type::Plain(shape) | Type::Inferred(shape) => match self.spelled_out(shape) {
                    Some(spelled) => spelled,
                    None => return Form::Parts(Vec::new()),
                },
                Type::Named(decl, parts) => match self.program[decl].kind {
                    DeclKind::Alias(body) => self.at_arguments(decl, &parts, body),
                    _ => return self.fixed_parts(&fixed, parts),
                },
                Type::Tuple(parts) => return self.fixed_parts(&fixed, parts),
                Type::Arrow(arrow) => {
                    let (parameter, result) =
                        (self.fix(&fixed, arrow.parameter), self.fix(&fixed, arrow.result));
                    return Form::Arrow(Arrow { parameter, result, ..arrow });
                }
            };
        }
    }

    fn fixed_parts(&mut self, fixed: &Fixed, parts: Vec<TypeId>) -> Form {
        Form::Parts(parts.into_iter().map(|part| self.fix(fixed, part)).collect())
    }

    /// The parts of a type that has this many, each only if it says more than its shape.
    pub fn parts_of(&mut self, ty: Option<TypeId>, count: usize) -> Vec<Option<TypeId>> {
        match ty.map(|ty| self.form(ty)) {
            Some(Form::Parts(parts)) if parts.len() == count => {
                parts.into_iter().map(|part| self.telling(part)).collect()
            }
            _ => vec![None; count],
        }
    }

    pub fn arrow_of(&mut self, ty: TypeId) -> Option<Arrow> {
        match self.form(ty) {
            Form::Arrow(arrow) => Some(arrow),
            Form::Parts(_) => None,
        }
    }

    /// A type, if it says more than its shape.
    pub fn telling(&self, ty: TypeId) -> Option<TypeId> {
        self.has_contract(ty).then_some(ty)
    }

    /// The top of a compound shape, as a type with plain parts.
    pub fn spelled_out(&mut self, shape: ShapeId) -> Option<TypeId> {
        let node = self.head(shape)?.clone();
        let inner: Vec<_> = node.parts().map(|part| self.plain(part).ty).collect();
        let ty = match node {
            Shape::Var(_) | Shape::Scalar(_) => return None,
            Shape::Named(decl, _) => Type::Named(decl, inner),
            Shape::Tuple(_) => Type::Tuple(inner),
            Shape::Arrow(label, ..) => {
                let (parameter_modes, result_modes) = (Modes::default(), Modes::default());
                let (parameter, result) = (inner[0], inner[1]);
                Type::Arrow(Arrow {
                    label,
                    binder: None,
                    parameter,
                    parameter_modes,
                    result,
                    result_modes,
                })
            }
        };
        Some(self.ty(ty))
    }

    /// A type from inside a declaration, with these arguments for the declaration's parameters.
    fn at_arguments(&mut self, decl: DeclId, arguments: &[TypeId], ty: TypeId) -> TypeId {
        if arguments.is_empty() {
            return ty;
        }
        let given: Vec<_> =
            arguments.iter().map(|&ty| Written { ty, shape: self.erased(ty) }).collect();
        self.copy_type(ty, &self.parameters_of(decl), &given)
    }

    pub fn parameters_of(&self, decl: DeclId) -> Vec<TypeVarId> {
        self.program[decl].parameters.iter().map(|&(variable, _)| variable).collect()
    }

    pub fn erased(&mut self, ty: TypeId) -> ShapeId {
        let all = |typer: &mut Self, parts: &[TypeId]| -> Vec<ShapeId> {
            parts.iter().map(|&part| deep(|| typer.erased(part))).collect()
        };
        match self.program[ty].clone() {
            Type::Plain(shape) | Type::Inferred(shape) => shape,
            Type::Refined(refinement) => self.program[refinement.binder].shape,
            Type::Applied { body, .. } => all(self, &[body])[0],
            Type::Tuple(parts) => {
                let parts = all(self, &parts);
                self.shape(Shape::Tuple(parts))
            }
            Type::Arrow(arrow) => {
                let parts = all(self, &[arrow.parameter, arrow.result]);
                self.shape(Shape::Arrow(arrow.label, parts[0], parts[1]))
            }
            Type::Named(decl, parts) => {
                let parts = all(self, &parts);
                self.shape_of_decl(decl, &parts)
            }
        }
    }

    /// The type of a field in a value of this type and shape. It may mention earlier fields.
    pub fn field_type(
        &mut self,
        constructor: ConstructorId,
        index: usize,
        whole: Option<TypeId>,
        shape: ShapeId,
    ) -> Option<TypeId> {
        let (owner, ty) =
            (self.program[constructor].owner, self.program[constructor].fields[index].ty);
        let Some(Shape::Named(_, shapes)) = self.head(shape).cloned() else { return None };
        let arguments = self.parts_of(whole, shapes.len());
        if arguments.iter().all(Option::is_none) {
            self.telling(ty)?;
        }
        let given = self.or_plain(arguments, &shapes);
        let ty = if given.is_empty() {
            ty
        } else {
            self.copy_type(ty, &self.parameters_of(owner), &given)
        };
        self.telling(ty)
    }

    pub fn or_plain(&mut self, types: Vec<Option<TypeId>>, shapes: &[ShapeId]) -> Vec<Written> {
        let written = |(ty, &shape): (Option<TypeId>, _)| {
            ty.map_or_else(|| self.plain(shape), |ty| Written { ty, shape })
        };
        types.into_iter().zip(shapes).map(written).collect()
    }

    /// `ty`, with those of the parameters that it mentions fixed to their arguments.
    pub fn fix(&mut self, fixed: &[(VarId, ExprId)], ty: TypeId) -> TypeId {
        if fixed.is_empty() || !self.has_contract(ty) {
            return ty;
        }
        let mentioned = self.program.mentions(Node::Type(ty)).vars;
        let needed = fixed.iter().filter(|(parameter, _)| mentioned.contains(parameter));
        needed.rfold(ty, |body, &(parameter, argument)| {
            self.ty(Type::Applied { parameter, argument, body })
        })
    }

    /// The variable or constant whose value an expression has.
    pub fn atom_of(&self, mut expr: ExprId) -> Option<ExprId> {
        while let ExprKind::Annotated { value, .. } | ExprKind::Assume { value, .. } =
            self.program[expr].kind
        {
            expr = value;
        }
        self.is_atom(expr).then_some(expr)
    }

    /// A type that mentions no variable that is `lost`. Only outermost refinements are given up.
    pub fn without(
        &mut self,
        mut ty: TypeId,
        lost: impl Fn(&Self, VarId) -> bool,
    ) -> Option<TypeId> {
        while self.program.mentions(Node::Type(ty)).vars.iter().any(|&var| lost(self, var)) {
            let mut fixed = Fixed::new();
            while let Type::Applied { parameter, argument, body } = self.program[ty] {
                fixed.push((parameter, argument));
                ty = body;
            }
            let Type::Refined(refinement) = self.program[ty] else { return None };
            ty = self.fix(&fixed, refinement.base);
        }
        self.telling(ty)
    }

    /// Whether two types are plainly the same.
    pub fn agree(&self, a: TypeId, b: TypeId) -> bool {
        let all =
            |a: &[TypeId], b: &[TypeId]| a.iter().zip(b).all(|(&a, &b)| deep(|| self.agree(a, b)));
        match (&self.program[a], &self.program[b]) {
            _ if a == b => true,
            (Type::Named(left, a), Type::Named(right, b)) if left == right => all(a, b),
            (Type::Tuple(a), Type::Tuple(b)) => all(a, b),
            _ => !self.has_contract(a) && !self.has_contract(b),
        }
    }
}
