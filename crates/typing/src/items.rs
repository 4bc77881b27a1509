//! Top-level items. Each definition stands or falls alone, and one that falls keeps what it can.

use refrain_diagnostics::Span;
use refrain_ir::{ConstructorId, DeclId, DefId, Definition, DefinitionKind, PatternKind, VarId};
use refrain_syntax::ast::{self, ItemKind, Name};
use smol_str::SmolStr;

use crate::build::plain_binding;
use crate::errors;
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Failure, Typer};
use crate::values::{Bound, External, Group, check_distinct, rounds};

impl Typer<'_> {
    pub fn item(&mut self, item: &ast::Item) {
        match &item.kind {
            ItemKind::Let(bindings) => self.top_level_let(bindings, item),
            ItemKind::Expr(body) => self.top_level_expr(body, item),
            ItemKind::External(declaration, symbol) => {
                self.top_level_external(declaration, symbol, item)
            }
            ItemKind::Type { recursive, declarations } => {
                self.types(declarations, *recursive, item)
            }
            ItemKind::Exception(exception) => self.exception(exception, item),
            ItemKind::ExceptionAlias(name, path) => {
                let entry = self.unless_broken(item, &[name], |typer| typer.exception_at(path));
                self.declare(Namespace::Constructor, name, entry.unwrap_or(Entry::Broken));
            }
            ItemKind::Open(module) => {
                let module = self.unless_broken(item, &[], |typer| typer.opened_module(module));
                self.scope.open(module);
            }
            ItemKind::Module(name, module) => self.module_item(name.as_ref(), module, item),
            ItemKind::ModuleType(name, written) => {
                self.module_type_item(name, written.as_ref(), item)
            }
            ItemKind::Include(module) => {
                let module = self.unless_broken(item, &[], |typer| typer.opened_module(module));
                self.scope.include(module);
            }
            // The parser has reported whatever else stands in a structure.
            _ => _ = self.define(DefinitionKind::Types(Vec::new()), &[], item.span, true),
        }
    }

    /// Runs `step` on an item with no syntax error. If either fails, a broken definition stands for it.
    pub fn unless_broken<T>(
        &mut self,
        item: &ast::Item,
        names: &[&Name],
        step: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Option<T> {
        let result = if item.broken { Err(Failure::Silent) } else { step(self) };
        let recover = |failure| {
            self.report(failure, names.first().map(|name| &name.text));
            self.define(DefinitionKind::Types(Vec::new()), names, item.span, true);
        };
        result.map_err(recover).ok()
    }

    pub fn define(
        &mut self,
        kind: DefinitionKind,
        names: &[&Name],
        span: Span,
        broken: bool,
    ) -> DefId {
        let names = names.iter().map(|name| (self.scope.qualify(&name.text), name.span)).collect();
        let library = self.scope.in_library;
        let id = self.emit(Definition {
            names,
            span,
            kind,
            library,
            broken,
            original: None,
            is_shared: false,
            is_inclusion: false,
        });
        for var in self.defined_vars(id) {
            self.program[var].name = self.scope.qualify(&self.program[var].name);
        }
        id
    }

    /// Adds a definition to the module at hand, and makes it the home of all that it binds.
    pub fn emit(&mut self, definition: Definition) -> DefId {
        let lemmas = definition.original.is_none().then(|| self.lemmas_for(&definition));
        let id = self.program.arenas.definitions.alloc(definition);
        self.program.lemma_scopes.extend(lemmas.filter(|it| !it.is_empty()).map(|it| (id, it)));
        self.place(&[id]);
        let (decls, constructors) = self.defined_types(id);
        self.defined_vars(id).into_iter().for_each(|var| self.program[var].definition = Some(id));
        decls.into_iter().for_each(|decl| self.program[decl].definition = Some(id));
        constructors
            .into_iter()
            .for_each(|constructor| self.program[constructor].definition = Some(id));
        id
    }

    pub fn defined_vars(&self, id: DefId) -> Vec<VarId> {
        self.program[id]
            .bindings()
            .iter()
            .flat_map(|binding| self.program.bound_vars(binding.pattern))
            .collect()
    }

    /// The types of a definition, and their constructors or its exception.
    pub fn defined_types(&self, id: DefId) -> (Vec<DeclId>, Vec<ConstructorId>) {
        match &self.program[id].kind {
            DefinitionKind::Types(decls) => (
                decls.clone(),
                decls.iter().flat_map(|&decl| self.program[decl].constructors()).copied().collect(),
            ),
            DefinitionKind::Exception(constructor) => (Vec::new(), vec![*constructor]),
            DefinitionKind::Value(_) | DefinitionKind::Recursive(_) => Default::default(),
        }
    }

    fn top_level_let(&mut self, written: &ast::Bindings, item: &ast::Item) {
        let repeated = check_distinct(written).err().filter(|_| !item.broken);
        let broken = item.broken || repeated.is_some();
        repeated.into_iter().for_each(|failure| self.report(failure, None));
        for round in rounds(written) {
            let span_of = |group: &Group| match group.bindings.len() == written.bindings.len() {
                true => item.span,
                false => group.bindings[0].span.to(group.bindings[group.bindings.len() - 1].span),
            };
            let names: Vec<_> = round
                .iter()
                .flat_map(|group| self.top_level_group(group, span_of(group), broken))
                .collect();
            self.bind_values(names);
        }
    }

    /// Defines a group, and gives the names to bind.
    fn top_level_group(
        &mut self,
        group: &Group,
        span: Span,
        broken: bool,
    ) -> Vec<(SmolStr, Entry)> {
        let names = group.names();
        let check = |typer: &mut Self| {
            let bound = typer.group(group)?;
            typer.type_assumptions(&bound.kind)?;
            Ok(bound)
        };
        let culprit = |error: Span| {
            let binding = group.bindings.iter().position(|binding| binding.span.contains(error));
            names.get(binding.unwrap_or(0)).copied()
        };
        let (bound, broken) = self.check_or_salvage(span, broken, culprit, check);
        let Bound { kind, lemmas, names: entries } =
            bound.unwrap_or_else(|| self.unknown_group(group, span));
        self.define(kind, &names, span, broken);
        lemmas
            .into_iter()
            .for_each(|lemma| _ = self.define(DefinitionKind::Value(lemma), &[], span, broken));
        entries
    }

    /// Tries a definition whole, and failing that its header alone. Says too whether it is broken.
    pub fn check_or_salvage<'n, T>(
        &mut self,
        span: Span,
        broken: bool,
        culprit: impl Fn(Span) -> Option<&'n Name>,
        check: impl Fn(&mut Self) -> Checked<T>,
    ) -> (Option<T>, bool) {
        if broken {
            self.skim(span, &check);
        } else {
            match self.recovering(span, &check) {
                Ok(checked) => return (Some(checked), false),
                Err(errors) => {
                    for error in errors {
                        let name = culprit(error.span).map(|name| &name.text);
                        self.report(error.into(), name);
                    }
                }
            }
        }
        let salvaged = self.transaction(span, |typer| {
            typer.attempt.salvaging = true;
            check(typer)
        });
        (salvaged.ok(), true)
    }

    /// An expression by itself means `let _ = body`.
    fn top_level_expr(&mut self, body: &ast::Expr, item: &ast::Item) {
        let check = |typer: &mut Self| {
            typer.attempt.level += 1;
            let value = typer.infer(body)?;
            let pattern =
                typer.new_pattern(PatternKind::Any, typer.program[value].shape, item.span);
            let kind = DefinitionKind::Value(plain_binding(pattern, value));
            typer.type_assumptions(&kind)?;
            Ok(kind)
        };
        let checked = match item.broken {
            true => {
                self.skim(item.span, check);
                Err(Vec::new())
            }
            false => self.recovering(item.span, check),
        };
        let broken = checked.is_err();
        let kind = checked.unwrap_or_else(|errors| {
            self.diagnostics.extend(errors);
            DefinitionKind::Types(Vec::new())
        });
        self.define(kind, &[], item.span, broken);
    }

    fn top_level_external(
        &mut self,
        declaration: &ast::ValueDeclaration,
        symbol: &Name,
        item: &ast::Item,
    ) {
        let (name, span) = (&declaration.name, item.span);
        let check = |typer: &mut Self| typer.external(declaration, symbol, span);
        let (kind, broken) = match self.check_or_salvage(span, item.broken, |_| Some(name), check) {
            (Some(External::Name(entry)), _) => {
                return self.declare(Namespace::Value, name, entry);
            }
            (Some(External::Function(binding)), broken) if !item.broken => {
                (DefinitionKind::Value(binding), broken)
            }
            (_, broken) => (self.unknown_binding(&[name], span).kind, broken),
        };
        let id = self.define(kind, &[name], span, broken);
        let var =
            self.program.bound_var(&self.program[id].bindings()[0]).expect("it binds one name");
        self.declare(Namespace::Value, name, Entry::Var(var));
    }

    pub fn types(&mut self, group: &[ast::TypeDeclaration], recursive: bool, item: &ast::Item) {
        if let [only] = group
            && only.private
            && only.manifest.is_some()
            && only.representation == ast::Representation::Abstract
        {
            return self.private_abbreviation(only, item);
        }
        let names: Vec<_> = group.iter().map(|declaration| &declaration.name).collect();
        let declare = |typer: &mut Self| typer.type_group(group, recursive, item.span);
        match self.unless_broken(item, &names, declare) {
            Some(decls) => _ = self.define(DefinitionKind::Types(decls), &names, item.span, false),
            None => self.bind_broken_types(group),
        }
    }

    fn exception(&mut self, exception: &ast::ConstructorDeclaration, item: &ast::Item) {
        let name = &exception.name;
        let declare = |typer: &mut Self| {
            typer.transaction(item.span, |typer| typer.declare_exception(exception))
        };
        let Some(constructor) = self.unless_broken(item, &[name], declare) else {
            return self.declare(Namespace::Constructor, name, Entry::Broken);
        };
        self.define(DefinitionKind::Exception(constructor), &[name], item.span, false);
        self.bind_members(constructor, &name.text);
    }

    fn exception_at(&mut self, path: &ast::Path) -> Checked<Entry> {
        match self.lookup(Namespace::Constructor, path)? {
            Entry::Constructor(id) if self.program[id].owner == self.program.builtins.exn => {
                Ok(Entry::Constructor(id))
            }
            _ => Err(errors::not_an_exception(path).into()),
        }
    }
}
