//! A group of type declarations.

use std::borrow::Cow;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Decl, DeclId, DeclKind, ShapeId, Type, Variance};
use refrain_syntax::ast::{self, AttributeKind, Name, Representation, TypeDeclaration, TypeKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::errors;
use crate::infer::Slot;
use crate::modules::Renaming;
use crate::names::{Bar, Entry, Namespace};
use crate::typer::{Checked, Typer};

/// The constructors or fields that a declaration binds.
pub fn member_names(declaration: &TypeDeclaration) -> (Namespace, Vec<&Name>) {
    match &declaration.representation {
        Representation::Abstract => (Namespace::Constructor, Vec::new()),
        Representation::Variant(cases) => {
            (Namespace::Constructor, cases.iter().map(|case| &case.name).collect())
        }
        Representation::Record(fields) => {
            (Namespace::Field, fields.iter().map(|field| &field.name).collect())
        }
    }
}

pub fn distinct<'n>(names: impl IntoIterator<Item = &'n Name>) -> Checked<()> {
    let mut seen = FxHashMap::default();
    for name in names {
        if let Some(first) = seen.insert(&name.text, name.span) {
            return Err(errors::repeated_name(name, first).into());
        }
    }
    Ok(())
}

impl Typer<'_> {
    /// Declares the types, and binds their names and members unless there is an error.
    pub fn type_group(
        &mut self,
        group: &[TypeDeclaration],
        recursive: bool,
        span: Span,
    ) -> Checked<Vec<DeclId>> {
        let restates = |declaration: &TypeDeclaration| {
            declaration.manifest.is_some() && declaration.representation != Representation::Abstract
        };
        // `type t = u = A | B` is an abbreviation, whose constructors are checked afterwards.
        let abbreviated = |declaration: &TypeDeclaration| match restates(declaration) {
            true => TypeDeclaration {
                representation: Representation::Abstract,
                private: false,
                attributes: Vec::new(),
                ..declaration.clone()
            },
            false => declaration.clone(),
        };
        let own: Cow<[_]> = if group.iter().any(restates) {
            group.iter().map(abbreviated).collect()
        } else {
            group.into()
        };
        let decls = self.transaction(span, |typer| typer.declare_types(&own, recursive, span))?;
        for (declaration, &decl) in group.iter().zip(&decls) {
            self.declare(Namespace::Type, &declaration.name, Entry::Decl(decl));
            self.bind_all_members(decl);
        }
        for (declaration, &decl) in
            group.iter().zip(&decls).filter(|(declaration, _)| restates(declaration))
        {
            let restated = [TypeDeclaration { manifest: None, ..declaration.clone() }];
            let restated =
                self.transaction(span, |typer| typer.declare_types(&restated, false, span))?[0];
            self.program[restated].logical = false;
            let mut renaming = Renaming::default();
            self.equate(restated, decl, &mut renaming);
            self.check_declaration(restated, decl, &mut renaming, declaration.span)?;
            let [restated, original] = [restated, self.datatype_of(decl)].map(|decl| {
                let mark = self.scope.mark();
                self.bind_all_members(decl);
                self.scope.close(mark)
            });
            self.note_links(&restated, &original);
            self.scope.bind_all(&original);
        }
        Ok(decls)
    }

    pub fn bind_all_members(&mut self, decl: DeclId) {
        for constructor in self.program[decl].constructors().to_vec() {
            let name = self.program[constructor].name.rsplit('.').next().unwrap_or_default().into();
            self.bind_members(constructor, &name);
        }
    }

    pub fn bind_broken_types(&mut self, group: &[TypeDeclaration]) {
        for declaration in group {
            self.declare(Namespace::Type, &declaration.name, Entry::Broken);
            let (namespace, names) = member_names(declaration);
            names.iter().for_each(|name| self.declare(namespace, name, Entry::Broken));
        }
    }

    fn declare_types(
        &mut self,
        group: &[TypeDeclaration],
        recursive: bool,
        span: Span,
    ) -> Checked<Vec<DeclId>> {
        self.attempt.declaring = true;
        distinct(group.iter().map(|declaration| &declaration.name))?;
        let decls = group.iter().map(|declaration| self.reserve(declaration));
        let decls = decls.collect::<Checked<Vec<_>>>()?;
        for (declaration, &decl) in group.iter().zip(&decls).filter(|_| recursive) {
            self.declare(Namespace::Type, &declaration.name, Entry::Decl(decl));
            let (namespace, names) = member_names(declaration);
            for name in names {
                self.scope.bind(
                    namespace,
                    &name.text,
                    Entry::Barred(Bar::OwnDeclaration, name.span),
                );
            }
        }
        let mut kinds = Vec::new();
        for index in abbreviations_first(group) {
            let kind = self.scoped(|typer| typer.define_type(&group[index], decls[index]))?;
            kinds.push((decls[index], kind));
        }
        // Until here the group's own types have no members that a predicate could find.
        for (decl, kind) in kinds {
            self.program[decl].kind = kind;
        }
        self.check_sizes(span)?;
        self.infer_variance(group, &decls)?;
        self.classify(&decls);
        for (declaration, &decl) in group.iter().zip(&decls) {
            self.scoped(|typer| typer.check_claims(declaration, decl))?;
        }
        Ok(decls)
    }

    /// A declaration that has its name and parameters, and says whether it is an abbreviation.
    fn reserve(&mut self, declaration: &TypeDeclaration) -> Checked<DeclId> {
        let is_abstract = declaration.representation == Representation::Abstract;
        if declaration.private && is_abstract {
            return Err(errors::not_yet(
                declaration.name.span,
                "private abbreviations in a group or after `with`",
            )
            .into());
        }
        distinct(declaration.parameters.iter().filter_map(|parameter| parameter.name.as_ref()))?;
        distinct(member_names(declaration).1)?;
        let mut parameters = Vec::new();
        for parameter in &declaration.parameters {
            let name = parameter.name.as_ref().map_or("_".into(), |name| name.text.clone());
            let (variable, _) = self.type_variable(name, Slot::Known);
            if let Some(kind) = &parameter.kind {
                self.declare_kind(variable, kind)?;
            }
            parameters.push((variable, Variance::Unused));
        }
        let kind = match declaration.manifest {
            Some(_) => DeclKind::Alias(self.ty(Type::Tuple(Vec::new()))),
            None => DeclKind::Abstract,
        };
        let (name, span) = (self.scope.qualify(&declaration.name.text), declaration.name.span);
        let decl = Decl { name, span, parameters, kind, logical: false, definition: None };
        let decl = self.program.arenas.decls.alloc(decl);
        self.private.extend(declaration.private.then_some(decl));
        Ok(decl)
    }

    pub fn parameter_shapes(&self, decl: DeclId) -> Vec<ShapeId> {
        self.program[decl].parameters.iter().map(|&(id, _)| self.slots.shape_of(id)).collect()
    }

    fn bind_parameters(&mut self, declaration: &TypeDeclaration, decl: DeclId) {
        for (parameter, shape) in declaration.parameters.iter().zip(self.parameter_shapes(decl)) {
            if let Some(name) = &parameter.name {
                self.declare(Namespace::TypeVariable, name, Entry::Shape(shape));
            }
        }
    }

    fn define_type(&mut self, declaration: &TypeDeclaration, decl: DeclId) -> Checked<DeclKind> {
        self.bind_parameters(declaration, decl);
        if let Some(manifest) = &declaration.manifest {
            let body = self.written(manifest)?;
            self.expansions.insert(decl, body.shape);
            self.program[decl].kind = DeclKind::Alias(body.ty);
            if self.has_contract(body.ty) {
                self.contracts.insert(decl);
            }
            return Ok(DeclKind::Alias(body.ty));
        }
        Ok(match &declaration.representation {
            Representation::Abstract if self.scope.in_signature => {
                DeclKind::Sealed(self.promise(declaration.kind.as_ref())?)
            }
            Representation::Abstract => DeclKind::Abstract,
            Representation::Record(fields) => {
                DeclKind::Record(self.record_constructor(fields, decl)?)
            }
            Representation::Variant(cases) => {
                let cases = cases.iter().enumerate();
                let constructors =
                    cases.map(|(tag, case)| self.declare_constructor(case, decl, tag));
                DeclKind::Variant(constructors.collect::<Checked<_>>()?)
            }
        })
    }

    /// Checks `[@@inductive]`, `[@@unboxed]` and the kind.
    fn check_claims(&mut self, declaration: &TypeDeclaration, decl: DeclId) -> Checked<()> {
        let constructors = self.program[decl].constructors();
        let mut fields = constructors.iter().flat_map(|&id| &self.program[id].fields);
        let has_ghost_field = fields.any(|field| field.modes.ghost);
        for attribute in &declaration.attributes {
            match attribute.kind {
                AttributeKind::Inductive if !self.program[decl].logical => {
                    return Err(errors::not_inductive(attribute.span, &declaration.name).into());
                }
                AttributeKind::Unboxed if has_ghost_field => {
                    return Err(errors::misplaced_ghost(attribute.span, "an unboxed record").into());
                }
                _ => {}
            }
        }
        let Some(kind) = &declaration.kind else { return Ok(()) };
        let shape = match self.program[decl].kind {
            // One has no values, so any kind is true of them; the other's is checked where it is matched.
            DeclKind::Abstract | DeclKind::Sealed(_) => self.unknown(),
            DeclKind::Alias(_) => self.expansions[&decl],
            _ => self.named(decl, &self.parameter_shapes(decl)),
        };
        self.bind_parameters(declaration, decl);
        self.claim_kind(shape, kind)
    }
}

/// The positions of a group's declarations, with each abbreviation before whatever needs its
/// expansion. On a cycle, one is still unexpanded when it is needed, and that is the error.
fn abbreviations_first(group: &[TypeDeclaration]) -> Vec<usize> {
    let (aliases, others): (Vec<usize>, Vec<usize>) =
        (0..group.len()).partition(|&index| group[index].manifest.is_some());
    let mut order = Ordering {
        group,
        aliases: aliases.iter().map(|&index| (group[index].name.text.as_str(), index)).collect(),
        started: FxHashSet::default(),
        finished: Vec::new(),
    };
    aliases.iter().for_each(|&index| order.visit(index));
    [order.finished, others].concat()
}

struct Ordering<'a> {
    group: &'a [TypeDeclaration],
    aliases: FxHashMap<&'a str, usize>,
    started: FxHashSet<usize>,
    finished: Vec<usize>,
}

impl Ordering<'_> {
    fn visit(&mut self, index: usize) {
        if !self.started.insert(index) {
            return;
        }
        let mut pending: Vec<&ast::Type> = self.group[index].manifest.iter().collect();
        while let Some(ty) = pending.pop() {
            match &ty.kind {
                TypeKind::Error | TypeKind::Wildcard | TypeKind::Variable(_) => {}
                TypeKind::Named(path, arguments) => {
                    pending.extend(arguments);
                    let alias = path.unqualified().and_then(|name| self.aliases.get(&*name.text));
                    if let Some(&alias) = alias {
                        deep(|| self.visit(alias));
                    }
                }
                TypeKind::Tuple(components) => pending.extend(components),
                TypeKind::Arrow(arrow) => pending.extend([&arrow.domain, &arrow.codomain]),
                TypeKind::Refined { payload: inner, .. }
                | TypeKind::Forall(_, inner)
                | TypeKind::LocallyAbstract(_, inner)
                | TypeKind::Kinded(inner, _)
                | TypeKind::Alias(inner, _) => pending.push(inner),
            }
        }
        self.finished.push(index);
    }
}
