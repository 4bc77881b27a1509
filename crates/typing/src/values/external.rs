//! `external` declarations, which give a name and perhaps a contract to a primitive.

use std::mem;

use refrain_diagnostics::{FileId, Span};
use refrain_ir::{Arrow, Binding, DeclId, ExprKind, Hidden, Primitive, ShapeId, VarId};
use refrain_syntax::ast::AttributeKind::{Cost, Raises, Terminates};
use refrain_syntax::ast::{self, Name};

use crate::build::plain_binding;
use crate::errors;
use crate::names::Entry;
use crate::typer::{Checked, Typer};

pub enum External {
    /// A name for the primitive itself.
    Name(Entry),
    /// A function that calls the primitive, for the verifier to check against its type.
    Function(Binding),
}

impl Typer<'_> {
    pub fn external(
        &mut self,
        declaration: &ast::ValueDeclaration,
        symbol: &Name,
        span: Span,
    ) -> Checked<External> {
        let name = &declaration.name;
        let var = self.declared_var(name, &declaration.annotation)?;
        let (shape, ty) =
            (self.program[var].shape, self.program[var].declared.expect("it has a type"));
        let modes = self.modes(&declaration.modalities)?;
        let pattern = self.variable_pattern(var);
        if self.attempt.salvaging {
            let value = self.expr(ExprKind::Error, shape, span);
            return Ok(External::Function(Binding {
                annotation: Some(ty),
                modes,
                ..plain_binding(pattern, value)
            }));
        }
        let op = match Primitive::named(&symbol.text)
            .filter(|op| self.scope.in_library || !op.is_trusted())
        {
            Some(op) => self.overloaded(op, shape),
            None if symbol.text.starts_with('%') => {
                return Err(errors::unknown_primitive(symbol).into());
            }
            None => {
                let path = format!("{}.{}", self.scope.unit, self.scope.qualify(&name.text));
                if !self.settings.trusted.contains(&path) {
                    return Err(errors::untrusted_external(name, &path, symbol).into());
                }
                let (claims, others): (Vec<_>, Vec<_>) = (declaration.attributes.iter().cloned())
                    .partition(|it| matches!(it.kind, Terminates | Raises(_) | Cost(_)));
                self.refuse_attributes(&others)?;
                let mut binding = self.hidden_binding(var, modes, Hidden::Trusted, span);
                self.read_attributes(&claims, &mut binding)?;
                return Ok(External::Function(binding));
            }
        };
        let mismatch = || errors::primitive_type(declaration.annotation.span, op);
        let mut arrows = self.leading_arrows(ty, op.arity());
        let Some(&Arrow { result, .. }) = arrows.get(op.arity() - 1) else {
            return Err(mismatch().into());
        };
        let is_bare = declaration.modalities.is_empty()
            && declaration.attributes.is_empty()
            && !self.has_contract(ty);
        // A name for the primitive is no definition, so a functor's copy could not rename its type.
        let is_built_in = |&decl: &DeclId| self.program[decl].definition.is_none();
        let is_name =
            is_bare && (self.scope.in_library || self.decls_in(shape).iter().all(is_built_in));
        if is_name {
            self.program[var].name = self.scope.qualify(&name.text);
        }
        if is_name && self.scope.in_library {
            return Ok(External::Name(Entry::Primitive(op, var)));
        }

        let general = self.primitive_var(op, name, span)?;
        let (external, instance_shape) = self.instantiate(general, span)?;
        let (mut rest, mut parameters, mut args) = (shape, Vec::new(), Vec::new());
        for arrow in &mut arrows {
            let parameter;
            (_, parameter, rest) =
                self.head_arrow(rest).expect("a shape has the arrows of its type");
            let var = *arrow.binder.get_or_insert_with(|| self.made_up_var(parameter, span));
            args.push(self.read(var, span));
            parameters.push(parameter);
        }
        // The written variables are generalised already, so they cannot be made more specific.
        let unlabelled =
            parameters.into_iter().rfold(rest, |result, parameter| self.arrow(parameter, result));
        self.unify(unlabelled, instance_shape).map_err(|_| mismatch())?;
        if is_name {
            return Ok(External::Name(Entry::Primitive(op, var)));
        }
        let body = self.expr(ExprKind::Primitive { op, external, args }, rest, symbol.span);
        let value = self.lambda(arrows, Some(result), body, span);
        self.program[var].declared = self.program.lambda(value).map(|lambda| lambda.signature);
        let mut binding = Binding { modes, ..plain_binding(pattern, value) };
        let meaningful = declaration
            .attributes
            .iter()
            .filter(|attribute| attribute.kind != ast::AttributeKind::Unboxed);
        self.read_attributes(&meaningful.cloned().collect::<Vec<_>>(), &mut binding)?;
        Ok(External::Function(binding))
    }

    fn overloaded(&self, op: Primitive, shape: ShapeId) -> Primitive {
        let subject =
            self.head_arrow(shape).and_then(|(_, parameter, _)| self.head_decl(parameter));
        if subject == Some(self.program.builtins.iarray) { op.on_iarray() } else { op }
    }

    /// A variable of a written type, general in all its type variables.
    pub fn declared_var(&mut self, name: &Name, ty: &ast::Type) -> Checked<VarId> {
        self.attempt.level += 1;
        let (explicit, written) = self.scoped(|typer| typer.scheme(ty))?;
        self.attempt.level -= 1;
        let var = self.named_var(name, written.shape);
        (self.program[var].generics, self.program[var].declared) = (explicit, Some(written.ty));
        self.generalize(&[var]);
        Ok(var)
    }

    /// A variable with the most general type of a primitive, read where no name is shadowed.
    fn primitive_var(&mut self, op: Primitive, name: &Name, span: Span) -> Checked<VarId> {
        let text = format!("val primitive : {}", op.signature().replace("Bigint.t", "bigint"));
        let (items, _) = refrain_syntax::parse_interface(FileId::default(), &text);
        let ast::ItemKind::Val(declaration) = &items[0].kind else { unreachable!("it is a `val`") };
        let builtins = self.builtin_scope(true);
        let outer = mem::replace(&mut self.scope, builtins);
        let var = self.transaction(span, |typer| typer.declared_var(name, &declaration.annotation));
        self.scope = outer;
        var
    }
}
