//! Type expressions, each read as a refined type and as its shape.

use std::mem;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Arrow, DeclId, DeclKind, ExprId, Label, Modes, Refinement, Scalar, Shape, ShapeId, Type,
    TypeId, TypeVarId,
};
use refrain_syntax::ast::{self, Name, Path, TypeKind};

use crate::build;
use crate::errors::{self, Subject};
use crate::index::RegionKind;
use crate::infer::{Level, Slot};
use crate::names::{Entry, Named, Namespace};
use crate::recovery::Suspects;
use crate::typer::{Checked, Failure, Typer};

#[derive(Clone, Copy)]
pub struct Written {
    pub ty: TypeId,
    pub shape: ShapeId,
}

impl Typer<'_> {
    pub fn written(&mut self, ty: &ast::Type) -> Checked<Written> {
        self.note_region(ty.span, RegionKind::Type);
        let written = self.tolerate(|_| Suspects::default(), |typer| typer.written_node(ty))?;
        Ok(written.unwrap_or_else(|| self.any_type()))
    }

    /// The type `_`.
    pub fn any_type(&mut self) -> Written {
        let shape = self.unknown();
        self.plain(shape)
    }

    fn written_node(&mut self, ty: &ast::Type) -> Checked<Written> {
        deep(|| match &ty.kind {
            TypeKind::Error => Err(Failure::Silent),
            TypeKind::Wildcard if self.needs_closed_types() => {
                Err(errors::free_type_variable(ty.span, "_").into())
            }
            TypeKind::Wildcard => Ok(self.any_type()),
            TypeKind::Variable(name) => self.named_variable(name).map(|shape| self.plain(shape)),
            TypeKind::Named(path, arguments) => self.applied_name(path, arguments, ty.span),
            TypeKind::Tuple(components) => {
                let (types, shapes) = self.all_written(components)?;
                Ok(Written {
                    ty: self.ty(Type::Tuple(types)),
                    shape: self.shape(Shape::Tuple(shapes)),
                })
            }
            TypeKind::Arrow(arrow) => self.scoped(|typer| typer.written_arrow(arrow)),
            TypeKind::Refined { binder, payload, predicate } => {
                let base = self.written(payload)?;
                let var = self.var(binder.text.clone(), base.shape, binder.span);
                let predicate = self.scoped(|typer| {
                    typer.declare(Namespace::Value, binder, Entry::Var(var));
                    typer.predicate(predicate)
                })?;
                let refinement = Refinement { binder: var, base: base.ty, predicate };
                Ok(Written { ty: self.ty(Type::Refined(refinement)), ..base })
            }
            TypeKind::Forall(..) | TypeKind::LocallyAbstract(..) => {
                Err(errors::inner_polymorphism(ty.span).into())
            }
            TypeKind::Kinded(inner, kind) => {
                let inner = self.written(inner)?;
                self.demand_kind(inner.shape, kind)?;
                Ok(inner)
            }
            TypeKind::Alias(inner, name) => {
                let inner = self.written(inner)?;
                // Its other uses would stand for the shape alone, and so claim less than they seem to.
                if self.has_contract(inner.ty) {
                    return Err(errors::refined_type_alias(ty.span).into());
                }
                let variable = self.named_variable(name)?;
                self.expect_of(Subject::Annotation, ty.span, inner.shape, variable)?;
                Ok(inner)
            }
        })
    }

    pub fn predicate(&mut self, predicate: &ast::Expr) -> Checked<ExprId> {
        self.library_needs.has_predicate |= !self.scope.in_library;
        let outer = mem::replace(&mut self.attempt.in_predicate, true);
        let checked = self.check(predicate, self.scalar(Scalar::Bool));
        self.attempt.in_predicate = outer;
        checked
    }

    /// The type of a whole binding, which may begin `'a.` or `type a.`. Its variables are rigid one
    /// level down, where the value is checked, and come into scope.
    pub fn scheme(&mut self, ty: &ast::Type) -> Checked<(Vec<TypeVarId>, Written)> {
        let (namespace, binders, body) = match &ty.kind {
            TypeKind::Forall(binders, body) => (Namespace::TypeVariable, &binders[..], &**body),
            TypeKind::LocallyAbstract(binders, body) => (Namespace::Type, &binders[..], &**body),
            _ => (Namespace::Type, &[][..], ty),
        };
        self.attempt.level += 1;
        let rigid = binders.iter().map(|binder| self.rigid(namespace, binder, self.attempt.level));
        let scheme = (rigid.collect::<Checked<_>>()?, self.written(body)?);
        self.attempt.level -= 1;
        // A hole is one type for all instances, so it must not come to mention a rigid variable.
        self.lower_unknowns(scheme.1.shape);
        Ok(scheme)
    }

    /// Binds a type variable that nothing outside its level may come to mention.
    pub fn rigid(
        &mut self,
        namespace: Namespace,
        binder: &ast::TypeBinder,
        level: Level,
    ) -> Checked<TypeVarId> {
        let (variable, shape) = self.type_variable(binder.name.text.clone(), Slot::Rigid(level));
        self.declare(namespace, &binder.name, Entry::Shape(shape));
        if let Some(kind) = &binder.kind {
            self.declare_kind(variable, kind)?;
        }
        Ok(variable)
    }

    pub fn plain(&mut self, shape: ShapeId) -> Written {
        Written { ty: self.ty(Type::Plain(shape)), shape }
    }

    pub fn optional(&mut self, payload: Written) -> Written {
        let option = self.program.builtins.option;
        let ty = self.ty(Type::Named(option, vec![payload.ty]));
        Written { ty, shape: self.named(option, &[payload.shape]) }
    }

    fn needs_closed_types(&self) -> bool {
        self.attempt.declaring && !self.attempt.in_predicate
    }

    fn all_written(&mut self, types: &[ast::Type]) -> Checked<(Vec<TypeId>, Vec<ShapeId>)> {
        types.iter().map(|ty| self.written(ty).map(|part| (part.ty, part.shape))).collect()
    }

    fn named_variable(&mut self, name: &Name) -> Checked<ShapeId> {
        if let Some(&Named { entry: Entry::Shape(shape), declared, .. }) =
            self.scope.named(Namespace::TypeVariable, &name.text)
        {
            self.note(Namespace::TypeVariable, name, &Entry::Shape(shape), declared);
            if self.attempt.in_predicate {
                self.attempt.named_in_predicates.insert(shape);
            }
            return Ok(shape);
        }
        if self.attempt.declaring {
            return Err(errors::free_type_variable(name.span, &format!("'{}", name.text)).into());
        }
        // It means one type throughout the top-level definition, so only that may generalise it.
        let shape = self.attempt.type_variables.get(&name.text).copied().unwrap_or_else(|| {
            self.unknown_at(self.scope.outer_level.unwrap_or(0) + 1, Some(name.text.clone()))
        });
        self.attempt.type_variables.insert(name.text.clone(), shape);
        self.note(Namespace::TypeVariable, name, &Entry::Shape(shape), None);
        Ok(shape)
    }

    fn applied_name(
        &mut self,
        path: &Path,
        arguments: &[ast::Type],
        span: Span,
    ) -> Checked<Written> {
        let entry = self.lookup(Namespace::Type, path)?;
        let arity = match entry {
            Entry::Decl(decl) => self.program[decl].parameters.len(),
            _ => 0,
        };
        if arguments.len() != arity {
            return Err(errors::type_arity(span, path, arity, arguments.len()).into());
        }
        let decl = match entry {
            Entry::Decl(decl) => decl,
            Entry::Shape(shape) => return Ok(self.plain(shape)),
            _ => unreachable!("only types are bound as types"),
        };
        let (types, shapes) = self.all_written(arguments)?;
        let shape = self.shape_of_name(decl, &shapes, path)?;
        Ok(Written { ty: self.ty(Type::Named(decl, types)), shape })
    }

    fn shape_of_name(
        &mut self,
        decl: DeclId,
        arguments: &[ShapeId],
        path: &Path,
    ) -> Checked<ShapeId> {
        if !matches!(self.program[decl].kind, DeclKind::Alias(_)) {
            self.specialize(decl, arguments, &mut [], path.span())?;
            return Ok(self.named(decl, arguments));
        }
        let Some(&expansion) = self.expansions.get(&decl) else {
            return Err(errors::cyclic_abbreviation(path.span(), path).into());
        };
        let mut shape = [expansion];
        self.specialize(decl, arguments, &mut shape, path.span())?;
        Ok(shape[0])
    }

    fn written_arrow(&mut self, arrow: &ast::Arrow) -> Checked<Written> {
        let label = build::label_of(&arrow.label);
        let mut parameter = self.written(&arrow.domain)?;
        let parameter_modes = self.modes(&arrow.domain_modes)?;
        if matches!(label, Label::Optional(_)) {
            parameter = self.optional(parameter);
        }
        let binder = arrow.binder.as_ref().map(|name| {
            let var = self.var(name.text.clone(), parameter.shape, name.span);
            self.declare(Namespace::Value, name, Entry::Var(var));
            var
        });
        let result = self.written(&arrow.codomain)?;
        let result_modes = self.modes(&arrow.codomain_modes)?;
        let shape = self.shape(Shape::Arrow(label.clone(), parameter.shape, result.shape));
        let (parameter, result) = (parameter.ty, result.ty);
        let arrow = Arrow { label, binder, parameter, parameter_modes, result, result_modes };
        Ok(Written { ty: self.ty(Type::Arrow(arrow)), shape })
    }

    /// The shape of a declared type at these arguments, with an abbreviation expanded.
    pub fn shape_of_decl(&mut self, decl: DeclId, arguments: &[ShapeId]) -> ShapeId {
        match self.expansions.get(&decl) {
            Some(&expansion) => self.substituted(&self.parameters_of(decl), arguments, expansion),
            None => self.named(decl, arguments),
        }
    }

    /// Whether a type says more than its shape: it holds a refinement or a mode.
    pub fn has_contract(&self, ty: TypeId) -> bool {
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            match &self.program[ty] {
                Type::Plain(_) | Type::Inferred(_) => {}
                Type::Refined(_) => return true,
                Type::Named(decl, _) if self.contracts.contains(decl) => return true,
                Type::Named(_, parts) | Type::Tuple(parts) => pending.extend(parts),
                Type::Applied { body, .. } => pending.push(*body),
                Type::Arrow(arrow) => {
                    if [arrow.parameter_modes, arrow.result_modes] != [Modes::default(); 2] {
                        return true;
                    }
                    pending.extend([arrow.parameter, arrow.result]);
                }
            }
        }
        false
    }

    /// What a type abbreviates, as far as the abbreviations have no parameters.
    pub fn unabbreviated(&self, mut ty: TypeId) -> TypeId {
        while let Type::Named(decl, arguments) = &self.program[ty]
            && let (DeclKind::Alias(body), []) = (&self.program[*decl].kind, &arguments[..])
        {
            ty = *body;
        }
        ty
    }
}
