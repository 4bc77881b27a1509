//! Generalisation, the value restriction, and instantiation.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Constant, ConstructorId, DeclId, ExprId, ExprKind, Instance, Node, Primitive, RaiseOp, Shape,
    ShapeId, Type, TypeId, TypeVar, TypeVarId, VarId, Variance,
};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::Slot;
use super::show::letter_name;
use crate::typer::{Checked, Typer};
use crate::{MAX_TYPE_SIZE, errors};

impl Typer<'_> {
    /// Every shape in a written type, those of the expressions in its predicates included.
    pub fn shapes_in(&self, ty: TypeId) -> Vec<ShapeId> {
        let mut shapes = Vec::new();
        for node in self.program.descendants(Node::Type(ty)) {
            match node {
                Node::Type(id) => {
                    if let Type::Plain(shape) | Type::Inferred(shape) = self.program[id] {
                        shapes.push(shape);
                    }
                }
                Node::Expr(id) => {
                    shapes.push(self.program[id].shape);
                    if let ExprKind::Var(instance) = &self.program[id].kind {
                        shapes.extend(&instance.shapes);
                    }
                }
                Node::Pattern(id) => shapes.push(self.program[id].shape),
                Node::Definition(_) => {}
            }
        }
        shapes
    }

    /// Whether a variable was made inside the `let` that has just ended, and is seen only there.
    fn is_inner(&self, variable: ShapeId) -> bool {
        match self.slots.get(variable) {
            Slot::Unknown { level, .. } | Slot::Rigid(level) => level > self.attempt.level,
            Slot::Link(_) | Slot::Known => false,
        }
    }

    /// The relaxed value restriction: if running `value` could make a mutable cell, only variables
    /// that are covariant in its type stay general.
    pub fn restrict(&mut self, value: ExprId, annotation: Option<TypeId>) -> Checked<()> {
        let shape = self.program[value].shape;
        let contract = annotation.filter(|&ty| self.has_contract(ty));
        let mut fixed = contract.map_or(Vec::new(), |ty| self.shapes_in(ty));
        let variables = self.variables_in(&[&[shape], &fixed[..]].concat());
        if !variables.iter().any(|&variable| self.is_inner(variable)) || self.is_value(value) {
            return Ok(());
        }
        let (mut pending, mut seen) = (vec![shape], FxHashSet::default());
        while let Some(shape) = pending.pop() {
            match self.head(shape).filter(|_| seen.insert(shape)) {
                Some(Shape::Tuple(components)) => pending.extend(components),
                Some(Shape::Arrow(_, parameter, result)) => {
                    fixed.push(*parameter);
                    pending.push(*result);
                }
                Some(Shape::Named(decl, arguments)) => {
                    for (&argument, (_, variance)) in
                        arguments.iter().zip(&self.program[*decl].parameters)
                    {
                        match variance {
                            Variance::Covariant | Variance::Unused => pending.push(argument),
                            Variance::Contravariant | Variance::Invariant => fixed.push(argument),
                        }
                    }
                }
                _ => {}
            }
        }
        for variable in self.variables_in(&fixed) {
            if self.lower(variable, self.attempt.level).is_err() {
                let name = self.printer().show(variable);
                return Err(errors::not_a_value(self.program[value].span, &name).into());
            }
        }
        Ok(())
    }

    /// Whether a type may be proposed for a variable, once `restrict` has run. If the value is
    /// computed, the type must leave no variable general that its predicates could mention.
    pub fn may_declare(&mut self, var: VarId, ty: TypeId, value: ExprId) -> bool {
        let variables = self.variables_in(&self.shapes_in(ty));
        if !variables.iter().any(|&variable| self.is_inner(variable)) || self.is_value(value) {
            return true;
        }
        let in_shape = self.variables_in(&[self.program[var].shape]);
        !in_shape.iter().any(|&variable| self.is_inner(variable))
            && variables
                .into_iter()
                .all(|variable| self.lower(variable, self.attempt.level).is_ok())
    }

    /// Whether the result of an expression cannot hold a mutable cell that the expression made.
    pub fn is_value(&self, root: ExprId) -> bool {
        use ExprKind::*;
        let mut pending = vec![root];
        while let Some(expr) = pending.pop() {
            match &self.program[expr].kind {
                Constant(_) | Var(_) | Lambda(_) | Unreachable | Hidden(_) | Error => {}
                Let { binding, body } => pending.extend([binding.value, *body]),
                If { then, otherwise, .. } => pending.extend([then, otherwise]),
                Sequence(steps) => pending.extend(steps.last()),
                Tuple(args) | Iarray(args) => pending.extend(args),
                Array(args) if args.is_empty() => {}
                Construct { constructor, args } if !self.has_mutable_field(*constructor) => {
                    pending.extend(args)
                }
                Match { scrutinee, cases, handlers, .. } if handlers.is_empty() => {
                    pending.push(*scrutinee);
                    pending.extend(cases.iter().map(|case| case.body));
                }
                Primitive { op, args, .. } if is_raise(*op) => pending.extend(args),
                Assert(condition) if self.is_false(*condition) => {}
                LetRec { body: inner, .. }
                | Field { record: inner, .. }
                | Annotated { value: inner, .. }
                | Ghost(inner) => pending.push(*inner),
                _ => return false,
            }
        }
        true
    }

    pub fn has_mutable_field(&self, constructor: ConstructorId) -> bool {
        self.program[constructor].fields.iter().any(|field| field.mutable)
    }

    pub fn is_false(&self, expr: ExprId) -> bool {
        matches!(self.program[expr].kind, ExprKind::Constant(Constant::Bool(false)))
    }

    /// Gives its generics to each variable of a `let` that has just ended, after any explicit ones
    /// that it has already. They are found in its shape and in its declared type.
    pub fn generalize(&mut self, vars: &[VarId]) {
        // The types of top-level values are the ones that users see, so they start at `'a`.
        if self.attempt.level == 0 {
            self.attempt.invented_names = 0;
        }
        let mut generalized = Vec::new();
        for &var in vars {
            let mut shapes = vec![self.program[var].shape];
            let contract = self.program[var].declared.and_then(|ty| self.telling(ty));
            shapes.extend(contract.into_iter().flat_map(|ty| self.shapes_in(ty)));
            let explicit: FxHashSet<_> = self.program[var].generics.iter().copied().collect();
            for shape in self.variables_in(&shapes) {
                if self.is_inner(shape) {
                    let variable = self.make_rigid(shape);
                    generalized.push(shape);
                    if !explicit.contains(&variable) {
                        self.program[var].generics.push(variable);
                    }
                }
            }
        }
        for shape in generalized {
            self.set_slot(shape, Slot::Known);
        }
    }

    fn make_rigid(&mut self, shape: ShapeId) -> TypeVarId {
        if let Slot::Unknown { level, name } = self.slots.get(shape) {
            let variable = name.unwrap_or_else(|| {
                let name = self.invent_name();
                self.program.arenas.type_vars.alloc(TypeVar { name })
            });
            self.program[shape] = Shape::Var(variable);
            self.slots.variables.insert(variable, shape);
            self.set_slot(shape, Slot::Rigid(level));
        }
        let Shape::Var(variable) = self.program[shape] else { unreachable!("it is a variable") };
        variable
    }

    fn invent_name(&mut self) -> SmolStr {
        loop {
            let name = letter_name(self.attempt.invented_names);
            self.attempt.invented_names += 1;
            if !self.attempt.type_variables.contains_key(&name) {
                return name;
            }
        }
    }

    /// A use of a variable, with new unknowns for its generics, and the shape of that use.
    pub fn instantiate(&mut self, var: VarId, span: Span) -> Checked<(Instance, ShapeId)> {
        let generics = self.program[var].generics.clone();
        let shapes = self.unknowns(generics.len());
        let mut shape = [self.program[var].shape];
        self.substitute(&generics, &shapes, &mut shape, span)?;
        Ok((Instance { var, shapes }, shape[0]))
    }

    /// Replaces the parameters of a declaration by `arguments` in each of `shapes`.
    pub fn specialize(
        &mut self,
        decl: DeclId,
        arguments: &[ShapeId],
        shapes: &mut [ShapeId],
        span: Span,
    ) -> Checked<()> {
        self.substitute(&self.parameters_of(decl), arguments, shapes, span)
    }

    /// Replaces type variables in each of `shapes`. What holds none of them is shared, not copied.
    pub fn substitute(
        &mut self,
        variables: &[TypeVarId],
        arguments: &[ShapeId],
        shapes: &mut [ShapeId],
        span: Span,
    ) -> Checked<()> {
        if variables.is_empty() {
            return Ok(());
        }
        self.start_substitution(variables, arguments);
        for (&variable, &argument) in variables.iter().zip(arguments) {
            self.inherit_kind(variable, argument, span);
        }
        for shape in shapes {
            let before = self.slots.slots.len();
            *shape = self.copy_shape(*shape);
            if self.slots.slots.len() - before > MAX_TYPE_SIZE as usize {
                return Err(errors::type_too_large(span).into());
            }
        }
        Ok(())
    }

    /// `substitute`, for one shape whose instance has been checked already.
    pub fn substituted(
        &mut self,
        variables: &[TypeVarId],
        arguments: &[ShapeId],
        shape: ShapeId,
    ) -> ShapeId {
        self.start_substitution(variables, arguments);
        self.copy_shape(shape)
    }

    fn start_substitution(&mut self, variables: &[TypeVarId], arguments: &[ShapeId]) {
        self.slots.start_walk();
        for (&variable, &argument) in variables.iter().zip(arguments) {
            self.slots.remember(self.slots.shape_of(variable), argument);
        }
    }

    fn copy_shape(&mut self, shape: ShapeId) -> ShapeId {
        let shape = self.find(shape);
        if let Some(copy) = self.slots.recall(shape) {
            return copy;
        }
        let inner: Vec<ShapeId> = self.program[shape].parts().collect();
        let inner = inner.into_iter().map(|part| deep(|| self.copy_shape(part))).collect();
        let copy = self.with_parts(shape, inner);
        self.slots.remember(shape, copy);
        copy
    }
}

fn is_raise(op: Primitive) -> bool {
    op == Primitive::Raise(RaiseOp::Raise)
}
