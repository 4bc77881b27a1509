//! The declarations of constructors, record fields and exceptions.

use std::mem;

use refrain_ir::{Constructor, ConstructorId, DeclId, DeclKind, Field, Shape};
use refrain_syntax::ast::{self, ConstructorArguments, ConstructorDeclaration, FieldDeclaration};
use smol_str::SmolStr;

use super::declare::distinct;
use crate::errors;
use crate::names::{Bar, Entry, Namespace};
use crate::typer::{Checked, Typer};

impl Typer<'_> {
    /// Brings into scope a constructor of this name, or the fields of a record.
    pub fn bind_members(&mut self, constructor: ConstructorId, name: &SmolStr) {
        let owner = self.program[constructor].owner;
        let mut bind = |namespace, name: &SmolStr, entry: Entry| {
            self.scope.bind(namespace, name, entry.clone());
            if owner != self.program.builtins.exn {
                self.members.insert((owner, name.clone()), entry);
            }
        };
        if !matches!(self.program[owner].kind, DeclKind::Record(_)) {
            return bind(Namespace::Constructor, name, Entry::Constructor(constructor));
        }
        let binders = self.program[constructor].fields.iter().filter_map(|field| field.binder);
        for (index, binder) in binders.enumerate() {
            bind(Namespace::Field, &self.program[binder].name, Entry::Field(constructor, index));
        }
    }

    /// The names that a type has in a namespace, without their modules.
    pub fn member_names(&self, decl: DeclId, namespace: Namespace) -> Vec<SmolStr> {
        match (&self.program[decl].kind, namespace) {
            (DeclKind::Record(constructor), Namespace::Field) => self.field_names(*constructor),
            (DeclKind::Variant(constructors), Namespace::Constructor) => {
                let names = constructors.iter().map(|&id| &self.program[id].name);
                names.filter_map(|name| name.rsplit('.').next()).map(SmolStr::new).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Empty unless it builds a record or has an inline one.
    pub fn field_names(&self, constructor: ConstructorId) -> Vec<SmolStr> {
        let binders = self.program[constructor].fields.iter().filter_map(|field| field.binder);
        binders.map(|binder| self.program[binder].name.clone()).collect()
    }

    pub fn declare_exception(
        &mut self,
        exception: &ConstructorDeclaration,
    ) -> Checked<ConstructorId> {
        let outer = mem::replace(&mut self.attempt.declaring, true);
        let constructor = self.declare_constructor(exception, self.program.builtins.exn, 0)?;
        self.attempt.declaring = outer;
        // A local exception can see the variables of `(type a)` and `'a.`.
        let shapes: Vec<_> =
            self.program[constructor].fields.iter().map(|field| field.shape).collect();
        if let Some(&variable) = self.variables_in(&shapes).first() {
            let name = self.printer().show(variable);
            return Err(errors::free_type_variable(exception.span, &name).into());
        }
        Ok(constructor)
    }

    pub(super) fn declare_constructor(
        &mut self,
        case: &ConstructorDeclaration,
        owner: DeclId,
        tag: usize,
    ) -> Checked<ConstructorId> {
        let fields = self.scoped(|typer| {
            if let Some(result) = &case.result {
                typer.bind_result_variables(result, owner)?;
            }
            match &case.arguments {
                ConstructorArguments::Record(fields) => typer.fields(fields),
                ConstructorArguments::Tuple(arguments) => arguments
                    .iter()
                    .map(|(ty, modalities)| typer.plain_argument(ty, modalities))
                    .collect(),
            }
        })?;
        let (name, span) = (self.scope.qualify(&case.name.text), case.name.span);
        let (definition, behind, is_promised) = (None, None, self.scope.in_signature);
        let constructor =
            Constructor { name, span, owner, tag, fields, definition, behind, is_promised };
        let constructor = self.program.arenas.constructors.alloc(constructor);
        self.note(Namespace::Constructor, &case.name, &Entry::Constructor(constructor), None);
        if let ConstructorArguments::Record(fields) = &case.arguments {
            self.note_fields(constructor, fields);
        }
        Ok(constructor)
    }

    pub(super) fn record_constructor(
        &mut self,
        written: &[FieldDeclaration],
        owner: DeclId,
    ) -> Checked<ConstructorId> {
        let fields = self.fields(written)?;
        let (name, span) = (SmolStr::default(), self.program[owner].span);
        let (definition, behind, is_promised) = (None, None, self.scope.in_signature);
        let constructor =
            Constructor { name, span, owner, tag: 0, fields, definition, behind, is_promised };
        let constructor = self.program.arenas.constructors.alloc(constructor);
        self.note_fields(constructor, written);
        Ok(constructor)
    }

    /// `C : … -> ('a, 'b) t` gives the parameters of `t` new names. Anything else is a GADT.
    fn bind_result_variables(&mut self, result: &ast::Type, owner: DeclId) -> Checked<()> {
        let parameters = self.parameter_shapes(owner);
        let ast::TypeKind::Named(_, arguments) = &result.kind else {
            return Err(errors::constructor_result(result.span, &self.program[owner].name).into());
        };
        for (argument, &shape) in arguments.iter().zip(&parameters) {
            let ast::TypeKind::Variable(name) = &argument.kind else {
                return Err(errors::gadt(result.span).into());
            };
            self.declare(Namespace::TypeVariable, name, Entry::Shape(shape));
        }
        let written = self.written(result)?;
        match self.head(written.shape) {
            Some(Shape::Named(decl, given)) if *decl == owner && *given == parameters => Ok(()),
            Some(Shape::Named(decl, _)) if *decl == owner => Err(errors::gadt(result.span).into()),
            _ => Err(errors::constructor_result(result.span, &self.program[owner].name).into()),
        }
    }

    fn plain_argument(&mut self, ty: &ast::Type, modalities: &[ast::Name]) -> Checked<Field> {
        let written = self.written(ty)?;
        let modes = self.modes(modalities)?;
        if modes.ghost {
            return Err(errors::misplaced_ghost(ty.span, "a constructor's plain argument").into());
        }
        Ok(Field { binder: None, ty: written.ty, shape: written.shape, mutable: false, modes })
    }

    /// The type of each field sees the immutable fields before it.
    fn fields(&mut self, declarations: &[FieldDeclaration]) -> Checked<Vec<Field>> {
        distinct(declarations.iter().map(|field| &field.name))?;
        for ast::Name { text, span } in declarations.iter().map(|field| &field.name) {
            if self.scope.get(Namespace::Value, text).is_none() {
                self.scope.bind(Namespace::Value, text, Entry::Barred(Bar::LaterField, *span));
            }
        }
        let mut fields = Vec::new();
        for FieldDeclaration { name, mutable, annotation, modalities, span } in declarations {
            let written = self.written_field(annotation)?;
            let modes = self.modes(modalities)?;
            if modes.ghost && *mutable {
                return Err(errors::misplaced_ghost(*span, "a mutable field").into());
            }
            let binder = self.var(name.text.clone(), written.shape, name.span);
            let entry = match mutable {
                true => Entry::Barred(Bar::MutableField, name.span),
                false => Entry::Var(binder),
            };
            self.scope.bind(Namespace::Value, &name.text, entry);
            let (binder, mutable) = (Some(binder), *mutable);
            fields.push(Field { binder, ty: written.ty, shape: written.shape, mutable, modes });
        }
        Ok(fields)
    }
}
