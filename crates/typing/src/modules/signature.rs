//! Module types, and the items of signatures.

use std::mem;
use std::sync::Arc;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Binding, DeclId, DefinitionKind, ExprKind, Hidden, Modes, VarId};
use refrain_syntax::ast::{self, AttributeKind, ItemKind, ModuleTypeKind, Name, TypeKind};
use smol_str::format_smolstr;

use super::{Template, within_limit};
use crate::build::plain_binding;
use crate::errors;
use crate::names::{Entry, Namespace, Table};
use crate::typer::{Checked, Failure, Typer};

impl Typer<'_> {
    /// A signature with definitions of its own.
    pub(super) fn module_type(&mut self, written: &ast::ModuleType) -> Checked<Template> {
        self.template(|typer| typer.declared_module(written))
    }

    /// `module type name = …`
    pub fn module_type_item(
        &mut self,
        name: &Name,
        written: Option<&ast::ModuleType>,
        item: &ast::Item,
    ) {
        if let Some(written) = written.filter(|_| item.broken) {
            self.skim(item.span, |typer| typer.module_type(written));
        }
        let signature = self.unless_broken(item, &[name], |typer| {
            let written =
                written.ok_or_else(|| errors::refused(name.span, "abstract module types"))?;
            typer.inside(Some(name), |typer| typer.module_type(written))
        });
        let entry =
            signature.map_or(Entry::Broken, |signature| Entry::Signature(Arc::new(signature)));
        self.declare(Namespace::ModuleType, name, entry);
    }

    /// Emits the declarations of a module of this type.
    fn declared_module(&mut self, written: &ast::ModuleType) -> Checked<Entry> {
        let entry = deep(|| match &written.kind {
            ModuleTypeKind::Error => Err(Failure::Silent),
            ModuleTypeKind::Path(path) => {
                let Entry::Signature(named) = self.lookup(Namespace::ModuleType, path)? else {
                    unreachable!("only signatures are bound as module types")
                };
                Ok(self.adopt(&named, &mut self.renaming_for(&named)))
            }
            ModuleTypeKind::Signature(items) => Ok(Entry::Module(self.signature_items(items))),
            ModuleTypeKind::Functor(parameter, result) => {
                self.abstracted(parameter, true, |typer| typer.declared_module(result))
            }
            ModuleTypeKind::With(inner, constraints) => {
                let mut signature = self.module_type(inner)?;
                for constraint in constraints {
                    signature = self.template(|typer| typer.constrained(&signature, constraint))?;
                }
                self.place(&signature.definitions);
                Ok(signature.module)
            }
            ModuleTypeKind::TypeOf(module) => self.type_of_module(module),
        })?;
        within_limit(entry, written.span)
    }

    pub(super) fn signature_items(&mut self, items: &[ast::Item]) -> Arc<Table> {
        let (mark, outer) = (self.scope.mark(), mem::replace(&mut self.scope.in_signature, true));
        let outer_depth = self.scope.signature_depth;
        self.scope.signature_depth.get_or_insert(self.nesting.depth());
        let mut defaults: &[Name] = &[];
        for (index, item) in items.iter().enumerate() {
            self.noting_item(item, |typer| match &item.kind {
                ItemKind::DefaultModalities(words) => defaults = words,
                ItemKind::Val(declaration) | ItemKind::External(declaration, _) => {
                    typer.val(declaration, defaults, &items[index + 1..], item);
                }
                _ => typer.signature_item(item),
            });
        }
        (self.scope.in_signature, self.scope.signature_depth) = (outer, outer_depth);
        Arc::new(self.scope.close(mark))
    }

    fn signature_item(&mut self, item: &ast::Item) {
        match &item.kind {
            ItemKind::ModuleDeclaration(name, written) => {
                let declare = |typer: &mut Self| {
                    typer.inside(Some(name), |typer| typer.declared_module(written))
                };
                let entry = self.unless_broken(item, &[name], declare);
                self.declare(Namespace::Module, name, entry.unwrap_or(Entry::Broken));
            }
            ItemKind::IncludeSignature(written, modalities) => {
                let table = self.unless_broken(item, &[], |typer| {
                    typer.included_signature(written, modalities)
                });
                self.scope.include(table);
            }
            // What `:=` defines is in scope for the rest of the signature, but is no part of it.
            ItemKind::TypeSubstitution(declarations) => {
                self.opening(|typer| typer.types(declarations, false, item));
            }
            ItemKind::ModuleSubstitution(name, path) => self.opening(|typer| {
                let entry = typer
                    .unless_broken(item, &[name], |typer| typer.lookup(Namespace::Module, path));
                typer.declare(Namespace::Module, name, entry.unwrap_or(Entry::Broken));
            }),
            ItemKind::Let(_) => {
                let first = self.emitted.len();
                self.item(item);
                // The implementation and the clients each have a copy, so both must give the same.
                for &id in &self.emitted[first..] {
                    let definition = &mut self.program[id];
                    definition.is_shared = true;
                    definition
                        .bindings_mut()
                        .iter_mut()
                        .for_each(|binding| binding.modes.total = true);
                }
            }
            // The same goes for whatever is computed here in order to be opened.
            ItemKind::Open(_) => {
                let first = self.emitted.len();
                self.item(item);
                for at in first..self.emitted.len() {
                    self.share(self.emitted[at], item.span);
                }
            }
            _ => self.item(item),
        }
    }

    fn opening(&mut self, bind: impl FnOnce(&mut Self)) {
        let mark = self.scope.mark();
        bind(self);
        let table = self.scope.close(mark);
        self.scope.open(Some(Arc::new(table)));
    }

    fn included_signature(
        &mut self,
        written: &ast::ModuleType,
        modalities: &[Name],
    ) -> Checked<Arc<Table>> {
        let modes = self.transaction(written.span, |typer| typer.modes(modalities))?;
        let first = self.emitted.len();
        let Entry::Module(table) = self.declared_module(written)? else {
            return Err(errors::not_a_structure(written.span).into());
        };
        for &id in &self.emitted[first..] {
            for binding in self.program[id].bindings_mut() {
                binding.modes.total |= modes.total;
                binding.modes.ownership = binding.modes.ownership.or(modes.ownership);
            }
        }
        Ok(table)
    }

    /// `later` are the items after it, where `[@@def transparent]` finds its equation.
    fn val(
        &mut self,
        declaration: &ast::ValueDeclaration,
        defaults: &[Name],
        later: &[ast::Item],
        item: &ast::Item,
    ) {
        let name = &declaration.name;
        let says_partial = declaration.modalities.iter().any(|word| word.text == "partial");
        let declare = |typer: &mut Self| {
            let mut annotation = None;
            let mut auto = false;
            let mut terminates = false;
            let (mut raises, mut cost) = (None, None);
            let is_salvaging = typer.attempt.salvaging;
            for attribute in declaration.attributes.iter().filter(|_| !is_salvaging) {
                match attribute.kind {
                    AttributeKind::Def { transparent: true } => {
                        let missing = || errors::no_equation(attribute.span, name);
                        annotation = Some(with_equation(declaration, later).ok_or_else(missing)?);
                    }
                    AttributeKind::Terminates => terminates = true,
                    AttributeKind::Cost(ref bound) => cost = Some((bound, attribute.span)),
                    AttributeKind::Raises(ref cases) => raises = Some((cases, attribute.span)),
                    AttributeKind::Def { transparent: false } | AttributeKind::Unboxed => {}
                    AttributeKind::Auto => (auto, typer.has_auto) = (true, true),
                    _ => return Err(errors::attribute_not_yet(attribute).into()),
                }
            }
            let var =
                typer.declared_var(name, annotation.as_ref().unwrap_or(&declaration.annotation))?;
            let mut modes = typer.modes(&declaration.modalities)?;
            let defaults = typer.modes(defaults)?;
            modes.ownership = modes.ownership.or(defaults.ownership);
            modes.total |= defaults.total && !says_partial;
            modes.total |= auto;
            let mut binding = typer.hidden_binding(var, modes, Hidden::Declared, item.span);
            if let Some((cases, span)) = raises {
                typer.read_raises(cases, span, &mut binding)?;
            }
            if let Some((bound, span)) = cost {
                typer.read_cost(bound, span, &mut binding)?;
                terminates = true;
            }
            Ok(DefinitionKind::Value(Binding { terminates, auto, ..binding }))
        };
        let (kind, broken) = self.check_or_salvage(item.span, item.broken, |_| Some(name), declare);
        // A type with a syntax error in it is only the parser's guess.
        let kind = kind
            .filter(|_| !item.broken)
            .unwrap_or_else(|| self.unknown_binding(&[name], item.span).kind);
        let id = self.define(kind, &[], item.span, broken);
        self.declare(Namespace::Value, name, Entry::Var(self.defined_vars(id)[0]));
    }

    /// `let var : its declared type = hidden`
    pub fn hidden_binding(
        &mut self,
        var: VarId,
        modes: Modes,
        hidden: Hidden,
        span: Span,
    ) -> Binding {
        let value = self.expr(ExprKind::Hidden(hidden), self.program[var].shape, span);
        let annotation = self.program[var].declared;
        Binding {
            annotation,
            modes,
            opaque: true,
            ..plain_binding(self.variable_pattern(var), value)
        }
    }

    /// `type t = private u` is an abstract type and a total function from it to `u`, which `:>`
    /// calls. The function's name is one that no program can write.
    pub fn private_abbreviation(&mut self, declaration: &ast::TypeDeclaration, item: &ast::Item) {
        let (name, span) = (&declaration.name, declaration.span);
        let abstracted =
            ast::TypeDeclaration { manifest: None, private: false, ..declaration.clone() };
        let outer = mem::replace(&mut self.scope.in_signature, true);
        self.types(std::slice::from_ref(&abstracted), true, item);
        self.scope.in_signature = outer;
        let (Some(&Entry::Decl(decl)), Some(codomain)) =
            (self.scope.get(Namespace::Type, &name.text), declaration.manifest.clone())
        else {
            return;
        };
        let argument = |parameter: &ast::TypeParameter| ast::Type {
            kind: parameter.name.clone().map_or(TypeKind::Wildcard, TypeKind::Variable),
            span,
        };
        let domain = ast::Type {
            kind: TypeKind::Named(
                name.clone().into(),
                declaration.parameters.iter().map(argument).collect(),
            ),
            span,
        };
        let (label, domain_modes, codomain_modes) =
            (ast::ArgumentLabel::None, Vec::new(), Vec::new());
        let arrow =
            ast::Arrow { label, binder: None, domain, domain_modes, codomain, codomain_modes };
        let coercion = ast::ValueDeclaration {
            name: Name { text: format_smolstr!("{} :> _", name.text), span },
            annotation: ast::Type { kind: TypeKind::Arrow(Box::new(arrow)), span },
            modalities: vec![Name { text: "total".into(), span }],
            attributes: Vec::new(),
        };
        self.val(&coercion, &[], &[], item);
        if let Some(&Entry::Var(var)) = self.scope.get(Namespace::Value, &coercion.name.text) {
            self.declare_coercion(decl, var);
        }
    }

    pub(super) fn declare_coercion(&mut self, decl: DeclId, function: VarId) {
        self.coercions.entry(decl).or_insert(function);
        self.coerced.insert(function, decl);
    }
}

/// The type of `val f` with the right-hand side of `val f_def` as a refinement of its result.
fn with_equation(declaration: &ast::ValueDeclaration, later: &[ast::Item]) -> Option<ast::Type> {
    let wanted = format_smolstr!("{}_def", declaration.name.text);
    let mut lemma = later.iter().find_map(|item| match &item.kind {
        ItemKind::Val(lemma) if lemma.name.text == wanted => Some(&lemma.annotation),
        _ => None,
    })?;
    let mut whole = declaration.annotation.clone();
    let mut result = &mut whole;
    while let TypeKind::Arrow(named) = &lemma.kind {
        let TypeKind::Arrow(arrow) = &mut result.kind else { return None };
        arrow.binder = named.binder.clone();
        (lemma, result) = (&named.codomain, &mut arrow.codomain);
    }
    let TypeKind::Refined { predicate, .. } = &lemma.kind else { return None };
    let ast::ExprKind::LogicalEqual(call, body) = &predicate.kind else { return None };
    let binder = Name { text: "the result".into(), span: call.span };
    let value = ast::Expr { kind: ast::ExprKind::Variable(binder.clone().into()), span: call.span };
    let equation = ast::ExprKind::LogicalEqual(Box::new(value), body.clone());
    let predicate = Box::new(ast::Expr { kind: equation, span: predicate.span });
    result.kind = TypeKind::Refined { binder, payload: Box::new(result.clone()), predicate };
    Some(whole)
}
