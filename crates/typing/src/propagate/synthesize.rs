//! The written type of an expression, as far as annotations elsewhere give it one.

use refrain_diagnostics::deep;
use refrain_ir::{
    Arrow, ConstructorId, DeclId, ExprId, ExprKind, Instance, Node, PatternId, PatternKind,
    Primitive, Shape, ShapeId, Type, TypeId, VarId,
};

use super::form::Fixed;
use super::solve::Problem;
use crate::typer::Typer;

/// A function's type, applied to some arguments.
pub struct Call {
    /// One for each argument. A parameter's type has the earlier arguments fixed, if they are atoms.
    pub arrows: Vec<Arrow>,
    pub result: TypeId,
}

impl Typer<'_> {
    /// `None` if nothing says more than its shape, or if the value is ghost.
    pub fn type_of(&mut self, expr: ExprId) -> Option<TypeId> {
        deep(|| self.synthesize(expr))
    }

    fn synthesize(&mut self, expr: ExprId) -> Option<TypeId> {
        use ExprKind::*;
        match self.program[expr].kind.clone() {
            Var(instance) => self.instance_type(&instance, &[], None),
            Annotated { modes, .. } if modes.ghost => None,
            Annotated { ty: Some(ty), .. } | Assume { ty, .. } => self.telling(ty),
            Annotated { value, .. } => self.type_of(value),
            Lambda(lambda) => self.telling(lambda.signature),
            Apply { callee, args } => {
                let callee = self.callee_type(callee, &args, None)?;
                self.result_type(callee, &args)
            }
            Primitive { external, args, .. } => {
                let callee = self.instance_type(&external, &args, None)?;
                self.result_type(callee, &args)
            }
            Tuple(components) => {
                let types = components.iter().map(|&component| self.type_of(component)).collect();
                self.assemble(expr, types)
            }
            Construct { constructor, args } => {
                let types = self.constructor_arguments(constructor, &args, None);
                self.assemble(expr, types)
            }
            Iarray(elements) => self.array_type(expr, self.program.builtins.iarray, &elements),
            Array(elements) => self.array_type(expr, self.program.builtins.array, &elements),
            Field { record, constructor, index } => {
                let whole = self.type_of(record);
                self.read_field(constructor, index, whole, self.program[record].shape)
            }
            Let { body, .. } | LetRec { body, .. } => self.joined(&[body]),
            Sequence(steps) => self.joined(&steps[steps.len() - 1..]),
            If { then, otherwise, .. } => self.joined(&[then, otherwise]),
            Match { cases, handlers, .. } => self
                .joined(&cases.iter().chain(&handlers).map(|case| case.body).collect::<Vec<_>>()),
            Try { body, handlers } => self
                .joined(&handlers.iter().map(|case| case.body).chain([body]).collect::<Vec<_>>()),
            _ => None,
        }
    }

    /// Whether an expression holds no value of which a refinement could be false.
    pub fn fits_any_refinement(&self, expr: ExprId) -> bool {
        matches!(&self.program[expr].kind, ExprKind::Construct { args, .. } if args.is_empty())
            || self.never_returns(expr)
    }

    fn never_returns(&self, expr: ExprId) -> bool {
        match self.program[expr].kind {
            ExprKind::Primitive { op: Primitive::Raise(_), .. } | ExprKind::Unreachable => true,
            ExprKind::Assert(condition) => self.is_false(condition),
            _ => false,
        }
    }

    /// The type that all the branches agree on. A predicate that mentions a local variable or an
    /// argument may be safe to run only on its own path, so it does not come out.
    fn joined(&mut self, branches: &[ExprId]) -> Option<TypeId> {
        let (empty, full): (Vec<ExprId>, Vec<_>) =
            branches.iter().partition(|&&branch| self.fits_any_refinement(branch));
        let types: Vec<_> = full.into_iter().map(|branch| self.type_of(branch)).collect();
        let mut ty = self.common(types.into_iter())?;
        // `[]` has any refinement of its elements, but not of itself.
        if empty.iter().any(|&branch| !self.never_returns(branch)) {
            let width =
                self.program[self.head_decl(self.program[empty[0]].shape)?].parameters.len();
            let arguments = self.parts_of(Some(ty), width);
            ty = self.assemble(empty[0], arguments)?;
        }
        let ty = self.without(ty, |typer, var| typer.program[var].definition.is_none())?;
        let fixes = |node| matches!(node, Node::Type(ty) if matches!(self.program[ty], Type::Applied { .. }));
        (!self.program.descendants(Node::Type(ty)).any(fixes)).then_some(ty)
    }

    /// The type of a tuple or of a declared type's value, from those of its parts.
    fn assemble(&mut self, expr: ExprId, parts: Vec<Option<TypeId>>) -> Option<TypeId> {
        parts.iter().flatten().next()?;
        let (decl, shapes) = match self.head(self.program[expr].shape)?.clone() {
            Shape::Named(decl, shapes) => (Some(decl), shapes),
            Shape::Tuple(shapes) => (None, shapes),
            _ => return None,
        };
        let parts = self.or_plain(parts, &shapes).into_iter().map(|part| part.ty).collect();
        Some(self.ty(match decl {
            Some(decl) => Type::Named(decl, parts),
            None => Type::Tuple(parts),
        }))
    }

    fn array_type(&mut self, expr: ExprId, decl: DeclId, elements: &[ExprId]) -> Option<TypeId> {
        let (variables, shapes) = (self.parameters_of(decl), self.parameter_shapes(decl));
        let operands = elements.iter().map(|&element| (shapes[0], element)).collect();
        let result = self.named(decl, &shapes);
        let types = self.solve_variables(&Problem {
            variables: &variables,
            operands,
            result,
            wanted: None,
        });
        self.assemble(expr, types)
    }

    /// The arguments of the type that a constructor builds.
    pub fn constructor_arguments(
        &mut self,
        constructor: ConstructorId,
        args: &[ExprId],
        wanted: Option<TypeId>,
    ) -> Vec<Option<TypeId>> {
        let owner = self.program[constructor].owner;
        let fields = self.program[constructor].fields.iter().map(|field| field.shape);
        let operands = fields.zip(args.iter().copied()).collect();
        let (variables, result) =
            (self.parameters_of(owner), self.named(owner, &self.parameter_shapes(owner)));
        self.solve_variables(&Problem { variables: &variables, operands, result, wanted })
    }

    fn read_field(
        &mut self,
        constructor: ConstructorId,
        index: usize,
        whole: Option<TypeId>,
        shape: ShapeId,
    ) -> Option<TypeId> {
        if self.program[constructor].fields[index].modes.ghost {
            return None;
        }
        let ty = self.field_type(constructor, index, whole, shape)?;
        self.without(ty, |typer, var| typer.is_field_of(constructor, var))
    }

    /// The variables of a record's fields are made in order.
    fn is_field_of(&self, constructor: ConstructorId, var: VarId) -> bool {
        self.program[constructor]
            .fields
            .binary_search_by_key(&Some(var), |field| field.binder)
            .is_ok()
    }

    pub fn callee_type(
        &mut self,
        callee: ExprId,
        args: &[ExprId],
        wanted: Option<TypeId>,
    ) -> Option<TypeId> {
        match self.program[callee].kind.clone() {
            ExprKind::Var(instance) => self.instance_type(&instance, args, wanted),
            _ => self.type_of(callee),
        }
    }

    /// The type of a variable where it is applied to `args`, which may be none.
    pub fn instance_type(
        &mut self,
        instance: &Instance,
        args: &[ExprId],
        wanted: Option<TypeId>,
    ) -> Option<TypeId> {
        let var = &self.program[instance.var];
        let ty = var.declared.or(self.attempt.local_types.get(&instance.var).copied())?;
        let (is_finished, mut result) = (var.definition.is_some(), var.shape);
        let variables = var.generics[..instance.shapes.len()].to_vec();
        let mut operands = Vec::new();
        for &arg in args.iter().filter(|_| !variables.is_empty()) {
            let Some((_, parameter, rest)) = self.head_arrow(result) else { break };
            operands.push((parameter, arg));
            result = rest;
        }
        let wanted = wanted.filter(|_| operands.len() == args.len());
        let types =
            self.solve_variables(&Problem { variables: &variables, operands, result, wanted });
        if types.iter().all(Option::is_none) {
            self.telling(ty)?;
        }
        // The parameters of a function that is being defined can be its own arguments.
        if variables.is_empty() && (is_finished || args.is_empty()) {
            return Some(ty);
        }
        let types = self.or_plain(types, &instance.shapes);
        Some(self.copy_type(ty, &variables, &types))
    }

    pub fn call_type(&mut self, mut ty: TypeId, args: &[ExprId]) -> Option<Call> {
        let (mut arrows, mut fixed) = (Vec::new(), Fixed::new());
        for &arg in args {
            let mut arrow = self.arrow_of(ty)?;
            arrow.parameter = self.fix(&fixed, arrow.parameter);
            fixed.extend(arrow.binder.zip(self.atom_of(arg)));
            ty = arrow.result;
            arrows.push(arrow);
        }
        Some(Call { arrows, result: self.fix(&fixed, ty) })
    }

    fn result_type(&mut self, callee: TypeId, args: &[ExprId]) -> Option<TypeId> {
        let Call { arrows, result } = self.call_type(callee, args)?;
        if arrows.last()?.result_modes.ghost {
            return None;
        }
        self.without(result, |_, var| arrows.iter().any(|arrow| arrow.binder == Some(var)))
    }

    /// Notes the type of each variable of a pattern, given that of the value that it matches.
    pub fn note_pattern(&mut self, pattern: PatternId, ty: Option<TypeId>) {
        let mut pending = vec![(pattern, ty)];
        while let Some((pattern, ty)) = pending.pop() {
            match self.program[pattern].kind.clone() {
                PatternKind::Annotated { inner, ty } => pending.push((inner, self.telling(ty))),
                PatternKind::Bind { var, inner } => {
                    self.attempt.local_types.extend(ty.map(|ty| (var, ty)));
                    pending.extend(inner.map(|inner| (inner, ty)));
                }
                PatternKind::Tuple(parts) => {
                    let types = self.parts_of(ty, parts.len());
                    pending.extend(parts.into_iter().zip(types));
                }
                PatternKind::Construct { constructor, fields } => {
                    for (index, field) in fields.into_iter().enumerate() {
                        if !matches!(self.program[field].kind, PatternKind::Any) {
                            pending.push((
                                field,
                                self.read_field(
                                    constructor,
                                    index,
                                    ty,
                                    self.program[pattern].shape,
                                ),
                            ));
                        }
                    }
                }
                _ => {}
            }
        }
    }
}
