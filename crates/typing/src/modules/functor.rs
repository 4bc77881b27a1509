//! Functors. The body is checked once, against the parameter's signature; an application copies it.

use std::collections::BTreeSet;
use std::rc::Rc;

use refrain_diagnostics::Span;
use refrain_ir::{DefId, DefinitionKind};
use refrain_syntax::ast::{self, FunctorParameter, ModuleExprKind};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use super::matching::Matching;
use super::{Functor, Renaming, Template, Wanted};
use crate::errors;
use crate::names::{Entry, Namespace, Table};
use crate::typer::{Checked, Failure, Typer};

/// As in OCaml, applications of a functor to the same named module have the same types.
#[derive(Default)]
pub struct Applications(FxHashMap<(*const Functor, *const Table), Application>);

struct Application {
    /// From the parameter, the body's types and the values that those mention.
    shared: Renaming,
    /// What has to have run before those values are used.
    definitions: Vec<DefId>,
    /// Kept, so that no other module comes to have their addresses.
    _modules: (Rc<Functor>, Rc<Table>),
}

impl Typer<'_> {
    pub(super) fn functor(
        &mut self,
        parameter: &FunctorParameter,
        body: &ast::ModuleExpr,
        wanted: Option<Wanted>,
    ) -> Checked<Entry> {
        let declared = wanted.and_then(|Wanted { matching, module }| match module {
            Entry::Functor(declared)
                if declared.parameter.is_some() != matches!(parameter, FunctorParameter::Unit) =>
            {
                Some((declared, matching))
            }
            _ => None,
        });
        let Some((declared, matching)) = declared else {
            return self.abstracted(parameter, |typer| typer.module(body));
        };
        // Written for a signature, it takes the declared parameter, so its body can inherit.
        let given = self.declared_parameter(declared, matching);
        let functor = self.generic(given, body.span, |typer, given| {
            if let (FunctorParameter::Module(name, written), Some(given)) = (parameter, given) {
                let own = typer.module_parameter(name.as_ref(), written)?;
                let mut view = typer.start_matching(&own, written.span);
                typer.conform(&given.module, &own.module, &mut view);
                let seen = typer.copy_entry(&own.module, &mut view.renaming);
                name.iter()
                    .for_each(|name| typer.scope.bind(Namespace::Module, &name.text, seen.clone()));
            }
            let found =
                typer.module_for(body, Some(Wanted { matching, module: &declared.body.module }))?;
            typer.conform(&found, &declared.body.module, matching);
            Ok(found)
        })?;
        matching.functors.insert(Rc::as_ptr(declared), functor.body.definitions.clone());
        Ok(Entry::Functor(Rc::new(functor)))
    }

    /// A functor, or the type of one, whose body `body` emits.
    pub(super) fn abstracted(
        &mut self,
        parameter: &FunctorParameter,
        body: impl FnOnce(&mut Self) -> Checked<Entry>,
    ) -> Checked<Entry> {
        let (name, signature, span) = match parameter {
            FunctorParameter::Unit => (None, None, Span::default()),
            FunctorParameter::Module(name, written) => {
                (name.as_ref(), Some(self.module_parameter(name.as_ref(), written)?), written.span)
            }
        };
        let functor = self.generic(signature, span, |typer, signature| {
            if let Some((name, signature)) = name.zip(signature) {
                typer.scope.bind(Namespace::Module, &name.text, signature.module.clone());
            }
            body(typer)
        })?;
        Ok(Entry::Functor(Rc::new(functor)))
    }

    fn module_parameter(
        &mut self,
        name: Option<&ast::Name>,
        written: &ast::ModuleType,
    ) -> Checked<Template> {
        let prefix = name.map(|name| format_smolstr!("{}.", name.text)).unwrap_or_default();
        let outer = std::mem::replace(&mut self.scope.prefix, prefix);
        let signature = self.module_type(written);
        self.scope.prefix = outer;
        let mut pending =
            vec![signature.as_ref().map_or(&Entry::Broken, |signature| &signature.module)];
        while let Some(entry) = pending.pop() {
            match entry {
                Entry::Functor(_) => {
                    return Err(errors::not_yet(written.span, "functors that take functors").into());
                }
                Entry::Module(table) => pending.extend(table.visible().map(|(_, _, entry)| entry)),
                _ => {}
            }
        }
        signature
    }

    /// Checks a body once and for all arguments.
    fn generic(
        &mut self,
        parameter: Option<Template>,
        span: Span,
        body: impl FnOnce(&mut Self, Option<&Template>) -> Checked<Entry>,
    ) -> Checked<Functor> {
        let (first_shape, first_solved) = (self.program.arenas.shapes.len(), self.solved.len());
        let body = self.template(|typer| typer.scoped(|typer| body(typer, parameter.as_ref())))?;

        // A weak type variable from outside would have another meaning in each application.
        let own: BTreeSet<DefId> =
            parameter.iter().chain([&body]).flat_map(|part| part.definitions.clone()).collect();
        let older = self.solved[first_solved..]
            .iter()
            .filter(|shape| (u32::from(shape.into_raw()) as usize) < first_shape);
        let mut reached = older.flat_map(|&shape| self.decls_in(shape));
        if let Some(decl) =
            reached.find(|&decl| self.program[decl].definition.is_some_and(|id| own.contains(&id)))
        {
            let span = if span == Span::default() { self.program[decl].span } else { span };
            return Err(errors::escaping_type(span, &self.program[decl].name).into());
        }
        if parameter.is_some() && !matches!(body.module, Entry::Functor(_)) {
            self.behind_types(&body).into_iter().for_each(|id| self.program[id].is_shared = true);
        }
        Ok(Functor { parameter, body })
    }

    /// A body's types, and those of its definitions that they depend on.
    fn behind_types(&self, body: &Template) -> BTreeSet<DefId> {
        let own: BTreeSet<DefId> = body.definitions.iter().copied().collect();
        let is_type = |id: &DefId| matches!(self.program[*id].kind, DefinitionKind::Types(_));
        let (mut found, mut pending) =
            (BTreeSet::new(), own.iter().copied().filter(is_type).collect::<Vec<_>>());
        while let Some(id) = pending.pop() {
            if own.contains(&id) && found.insert(id) {
                pending.extend(self.program.dependencies(id));
            }
        }
        found
    }

    /// The parameter of a functor in a signature, in terms of the module that is being matched.
    fn declared_parameter(
        &mut self,
        declared: &Functor,
        matching: &mut Matching,
    ) -> Option<Template> {
        self.also_match(&declared.body, matching);
        declared
            .parameter
            .as_ref()
            .map(|parameter| self.copy_template(parameter, &mut matching.renaming))
    }

    /// A functor has a type if, applied to the declared parameter, it gives the declared result.
    pub(super) fn conform_functor(
        &mut self,
        found: &Rc<Functor>,
        declared: &Rc<Functor>,
        matching: &mut Matching,
    ) {
        if matching.functors.contains_key(&Rc::as_ptr(declared)) {
            return;
        }
        self.is_ready(&Entry::Functor(declared.clone()), matching);
        let argument = self.declared_parameter(declared, matching);
        let (outcome, definitions) = self.collect(|typer| {
            let result = typer.apply_to(
                found,
                argument.as_ref().map(|argument| &argument.module),
                matching.site,
            )?;
            typer.conform(&result, &declared.body.module, matching);
            Ok(())
        });
        match outcome {
            Ok(()) => _ = matching.functors.insert(Rc::as_ptr(declared), definitions),
            Err(failure) => self.report(failure, None),
        }
    }

    /// `functor (argument)`, or `functor ()`.
    pub(super) fn applied_functor(
        &mut self,
        functor: &ast::ModuleExpr,
        argument: Option<&ast::ModuleExpr>,
        span: Span,
    ) -> Checked<Entry> {
        let Entry::Functor(applied) = self.module(functor)? else {
            return Err(errors::not_a_functor(functor.span).into());
        };
        match (argument, &applied.parameter) {
            (Some(ast::ModuleExpr { kind: ModuleExprKind::Path(path), span }), Some(_)) => {
                let argument = self.lookup(Namespace::Module, path)?;
                self.apply_to_named(&applied, &argument, *span)
            }
            (Some(argument), Some(parameter)) => {
                let matching = self.matched(argument, parameter)?;
                Ok(self.instance(&applied, matching.renaming).0)
            }
            (Some(ast::ModuleExpr { kind: ModuleExprKind::Structure(items), .. }), None)
                if items.is_empty() =>
            {
                self.apply_to(&applied, None, span)
            }
            (Some(_), None) => Err(errors::generative_argument(span).into()),
            (None, _) => self.apply_to(&applied, None, span),
        }
    }

    fn apply_to(
        &mut self,
        functor: &Functor,
        argument: Option<&Entry>,
        site: Span,
    ) -> Checked<Entry> {
        let renaming = self.pass_module(functor, argument, site)?;
        Ok(self.instance(functor, renaming).0)
    }

    /// Matches the argument with the parameter. `()` stands for an empty structure too.
    fn pass_module(
        &mut self,
        functor: &Functor,
        argument: Option<&Entry>,
        site: Span,
    ) -> Checked<Renaming> {
        let Some(parameter) = &functor.parameter else {
            return argument.map_or(Ok(Renaming::default()), |_| {
                Err(errors::generative_argument(site).into())
            });
        };
        let mut matching = self.start_matching(parameter, site);
        self.conform(
            argument.unwrap_or(&Entry::Module(Rc::default())),
            &parameter.module,
            &mut matching,
        );
        Ok(matching.renaming)
    }

    fn instance(&mut self, functor: &Functor, mut renaming: Renaming) -> (Entry, Renaming) {
        // What the parameter defines without naming it is needed too.
        functor.parameter.iter().for_each(|parameter| self.copy_unnamed(parameter, &mut renaming));
        renaming.prefixes = (functor.body.prefix.clone(), self.scope.prefix.clone());
        (self.adopt(&functor.body, &mut renaming), renaming)
    }

    fn copy_unnamed(&mut self, parameter: &Template, renaming: &mut Renaming) {
        for &id in &parameter.definitions {
            if !self.defined_vars(id).into_iter().any(|var| self.program.is_hidden(var)) {
                self.copy_definition(id, renaming);
            }
        }
    }

    pub fn apply_to_named(
        &mut self,
        functor: &Rc<Functor>,
        argument: &Entry,
        site: Span,
    ) -> Checked<Entry> {
        let Entry::Module(table) = argument else {
            return self.apply_to(functor, Some(argument), site);
        };
        let key = (Rc::as_ptr(functor), Rc::as_ptr(table));
        if let Some(Application { shared, definitions, .. }) = self.applications.0.get(&key) {
            // The first application may be one that never runs, or that runs later.
            let shared = shared.clone();
            self.emitted.extend(definitions);
            return Ok(self.instance(functor, shared).0);
        }
        let (errors, first) = (self.diagnostics.len(), self.emitted.len());
        let passed = self.pass_module(functor, Some(argument), site)?;
        let mut definitions = self.emitted[first..].to_vec();
        let (module, whole) = self.instance(functor, passed.clone());
        let mut shared = passed;
        for id in self.behind_types(&functor.body) {
            let (vars, (decls, constructors)) = (self.defined_vars(id), self.defined_types(id));
            definitions
                .extend(vars.first().and_then(|&var| self.program[whole.var(var)].definition));
            shared.vars.extend(vars.into_iter().map(|var| (var, whole.var(var))));
            shared.decls.extend(decls.into_iter().map(|decl| (decl, whole.decl(decl))));
            shared
                .constructors
                .extend(constructors.into_iter().map(|id| (id, whole.constructor(id))));
        }
        if self.diagnostics.len() == errors && self.scope.outer_level.is_none() {
            let _modules = (functor.clone(), table.clone());
            self.applications.0.insert(key, Application { shared, definitions, _modules });
        }
        Ok(module)
    }

    /// `functor (argument)` in the path of a type, which runs nothing.
    pub fn applied_in_path(&mut self, functor: Entry, argument: &ast::Path) -> Checked<Entry> {
        let argument_module = self.lookup(Namespace::Module, argument)?;
        match functor {
            Entry::Functor(functor) if functor.parameter.is_some() => {
                let (outer, errors) = (std::mem::take(&mut self.attempt), self.diagnostics.len());
                let (module, _) = self.collect(|typer| {
                    typer.apply_to_named(&functor, &argument_module, argument.span())
                });
                self.attempt = outer;
                if self.diagnostics.len() == errors { module } else { Err(Failure::Silent) }
            }
            _ => Err(errors::not_a_functor(argument.span()).into()),
        }
    }
}
