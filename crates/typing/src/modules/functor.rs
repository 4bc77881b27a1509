//! Functors and their types. The body is checked once, against the parameter's signature.

use std::collections::BTreeSet;
use std::rc::Rc;

use refrain_diagnostics::Span;
use refrain_ir::{DeclId, DefId, DefinitionKind};
use refrain_syntax::ast::{self, FunctorParameter};
use smol_str::format_smolstr;

use super::progress::Matching;
use super::{Functor, Template, Wanted};
use crate::errors;
use crate::names::{Entry, Namespace};
use crate::typer::{Checked, Typer};

impl Typer<'_> {
    pub(super) fn functor(
        &mut self,
        parameter: &FunctorParameter,
        body: &ast::ModuleExpr,
        wanted: Option<Wanted>,
    ) -> Checked<Entry> {
        let declared = wanted.and_then(|Wanted { matching, module }| match module {
            Entry::Functor(declared)
                if !declared.is_closed
                    && declared.parameter.is_some()
                        != matches!(parameter, FunctorParameter::Unit) =>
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
                typer.finish_matching(&given.module, &own, &mut view);
                let seen = typer.copy_entry(&own.module, &mut view.renaming);
                name.iter()
                    .for_each(|name| typer.scope.bind(Namespace::Module, &name.text, seen.clone()));
            }
            let found =
                typer.module_for(body, Some(Wanted { matching, module: &declared.body.module }))?;
            typer.finish_matching(&found, &declared.body, matching);
            Ok(found)
        })?;
        matching.functors.insert(Rc::as_ptr(declared), functor.body.definitions.clone());
        Ok(Entry::Functor(functor))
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
        Ok(Entry::Functor(functor))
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
                Entry::Functor(functor) if !functor.is_closed => {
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
    ) -> Checked<Rc<Functor>> {
        let (first_shape, first_solved) = (self.program.arenas.shapes.len(), self.solved.len());
        let body = self.template(|typer| typer.scoped(|typer| body(typer, parameter.as_ref())))?;

        // A weak type variable from outside would have another meaning in each application.
        let own: BTreeSet<DefId> =
            parameter.iter().chain([&body]).flat_map(|part| part.definitions.clone()).collect();
        let older = self.solved[first_solved..]
            .iter()
            .filter(|shape| (u32::from(shape.into_raw()) as usize) < first_shape);
        let home = |decl: DeclId| self.program[decl].definition.filter(|id| own.contains(id));
        let mut reached = older.flat_map(|&shape| self.decls_in(shape));
        // So would one from inside, if its value is copied before the type that it stands for.
        let later = |&id: &DefId| {
            let shapes = self.defined_vars(id).into_iter().map(|var| self.program[var].shape);
            shapes.flat_map(|shape| self.decls_in(shape)).find(|&decl| home(decl) > Some(id))
        };
        if let Some(decl) = reached
            .find(|&decl| home(decl).is_some())
            .or_else(|| body.definitions.iter().find_map(later))
        {
            let span = if span == Span::default() { self.program[decl].span } else { span };
            return Err(errors::escaping_type(span, &self.program[decl].name).into());
        }
        if parameter.is_some() && !matches!(body.module, Entry::Functor(_)) {
            for id in self.behind_types(&body) {
                let definition = &mut self.program[id];
                if definition.original.is_some() && !definition.is_shared {
                    // An effect in a copy is this functor's fault, and not that of the original.
                    (definition.span, definition.library) = (span, self.scope.in_library);
                }
                definition.is_shared = true;
            }
        }
        Ok(self.new_functor(parameter, body))
    }

    pub(super) fn new_functor(&self, parameter: Option<Template>, body: Template) -> Rc<Functor> {
        Rc::new(Functor { parameter, body, is_closed: self.nesting.depth() == 0 })
    }

    /// A body's types, and those of its definitions that they depend on.
    pub(super) fn behind_types(&self, body: &Template) -> BTreeSet<DefId> {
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
            typer.finish_matching(&result, &declared.body, matching);
            Ok(())
        });
        match outcome {
            Ok(()) => _ = matching.functors.insert(Rc::as_ptr(declared), definitions),
            Err(failure) => self.report(failure, None),
        }
    }
}
