//! Functors and their types. The body is checked once, against the parameter's signature.

use std::sync::Arc;

use refrain_diagnostics::Span;
use refrain_ir::DefId;
use refrain_syntax::ast::{self, FunctorParameter};
use smol_str::format_smolstr;

use super::deferred::StandIn;
use super::progress::Matching;
use super::{Functor, Template, Wanted};
use crate::errors;
use crate::names::{Address, Entry, Namespace};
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
            return self.abstracted(parameter, false, |typer| typer.module(body));
        };
        // Written for a signature, it takes the declared parameter, so its body can inherit.
        let given = self.declared_parameter(declared, matching);
        let functor = self.generic(given, body.span, false, |typer, given| {
            if let (FunctorParameter::Module(name, written), Some(given)) = (parameter, given) {
                let own = typer.module_parameter(name.as_ref(), written)?;
                let mut view = typer.start_matching(&own, written.span);
                typer.finish_matching(&given.module, &own, &mut view);
                typer.keep_automatic(&own.module, &view.renaming);
                let seen = typer.copy_entry(&own.module, &mut view.renaming);
                name.iter().for_each(|name| typer.declare(Namespace::Module, name, seen.clone()));
            }
            let found =
                typer.module_for(body, Some(Wanted { matching, module: &declared.body.module }))?;
            typer.finish_matching(&found, &declared.body, matching);
            Ok(found)
        })?;
        let definitions = functor.body.definitions.clone();
        self.stand_in(declared, functor.parameter.clone(), definitions, matching);
        Ok(Entry::Functor(functor))
    }

    /// A functor, or the type of one, whose body `body` emits.
    pub(super) fn abstracted(
        &mut self,
        parameter: &FunctorParameter,
        is_declared: bool,
        body: impl FnOnce(&mut Self) -> Checked<Entry>,
    ) -> Checked<Entry> {
        let (name, signature, span) = match parameter {
            FunctorParameter::Unit => (None, None, Span::default()),
            FunctorParameter::Module(name, written) => {
                (name.as_ref(), Some(self.module_parameter(name.as_ref(), written)?), written.span)
            }
        };
        let functor = self.generic(signature, span, is_declared, |typer, signature| {
            if let Some((name, signature)) = name.zip(signature) {
                typer.declare(Namespace::Module, name, signature.module.clone());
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
        let signature = signature?;
        let parts = |it: &Arc<Functor>| {
            it.parameter.iter().chain([&it.body]).any(|part| !functors_in(&part.module).is_empty())
        };
        if functors_in(&signature.module).iter().any(parts) {
            let features = "parameters whose functors take or give functors";
            return Err(errors::not_yet(written.span, features).into());
        }
        Ok(signature)
    }

    /// Checks a body once and for all arguments.
    fn generic(
        &mut self,
        parameter: Option<Template>,
        span: Span,
        is_declared: bool,
        body: impl FnOnce(&mut Self, Option<&Template>) -> Checked<Entry>,
    ) -> Checked<Arc<Functor>> {
        let body = self.template(|typer| typer.scoped(|typer| body(typer, parameter.as_ref())))?;
        Ok(self.new_functor(parameter, body, is_declared, Some(span)))
    }

    /// Demands, for the code at `span`, that all copies of a definition have the same value.
    pub(super) fn share(&mut self, id: DefId, span: Span) {
        let definition = &mut self.program[id];
        if definition.original.is_some() && !definition.is_shared {
            // An effect in a copy is the fault of that code, and not of the original.
            (definition.span, definition.library) = (span, self.scope.in_library);
        }
        definition.is_shared = true;
    }

    /// `written` is its place, unless it is made from another. A copy may hold more than its
    /// original, where that applied a functor that was only declared.
    pub(super) fn new_functor(
        &mut self,
        parameter: Option<Template>,
        body: Template,
        is_declared: bool,
        written: Option<Span>,
    ) -> Arc<Functor> {
        if parameter.is_some() {
            for id in self.behind_types(&body) {
                self.share(id, written.unwrap_or(self.program[id].span));
            }
        }
        Arc::new(Functor { parameter, body, is_declared, is_closed: self.nesting.depth() == 0 })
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

    /// From here on a declared functor means the definitions that have matched its result.
    fn stand_in(
        &mut self,
        declared: &Arc<Functor>,
        parameter: Option<Template>,
        definitions: Vec<DefId>,
        matching: &mut Matching,
    ) {
        let renaming = &mut matching.renaming;
        let module = self.copy_entry(&declared.body.module, renaming);
        let body = Template { definitions, module, prefix: self.scope.prefix.clone() };
        let results = self.items_of(Some(&declared.body)).renamed(renaming);
        let functor = self.new_functor(parameter, body, false, None);
        renaming.functors.insert(Address::of(declared), StandIn { functor, results });
    }

    /// A functor has a type if, applied to the declared parameter, it gives the declared result.
    pub(super) fn conform_functor(
        &mut self,
        found: &Arc<Functor>,
        declared: &Arc<Functor>,
        matching: &mut Matching,
    ) {
        if matching.renaming.functors.contains_key(&Address::of(declared)) {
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
            Ok(()) => self.stand_in(declared, argument, definitions, matching),
            Err(failure) => self.report(failure, None),
        }
    }
}

/// The functors that a signature declares.
fn functors_in(module: &Entry) -> Vec<Arc<Functor>> {
    let (mut found, mut pending) = (Vec::new(), vec![module]);
    while let Some(entry) = pending.pop() {
        match entry {
            Entry::Functor(functor) if functor.is_declared => found.push(functor.clone()),
            Entry::Module(table) => pending.extend(table.visible().map(|(_, _, entry)| entry)),
            _ => {}
        }
    }
    found
}
