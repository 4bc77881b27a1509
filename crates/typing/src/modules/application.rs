//! Applying a functor: its argument is matched, and its body is copied.

use std::mem;
use std::sync::Arc;

use refrain_diagnostics::Span;
use refrain_ir::DefId;
use refrain_syntax::ast::{self, ModuleExprKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Functor, Renaming, Template};
use crate::errors;
use crate::names::{Address, Entry, Namespace, Table};
use crate::typer::{Checked, Failure, Typer};

/// As in OCaml, applications of a functor to the same named module have the same types.
#[derive(Clone, Default)]
pub struct Applications {
    known: FxHashMap<(Address, Address), Application>,
    /// The definitions that applications in paths have made, and that do not run.
    left_out: Vec<DefId>,
}

#[derive(Clone)]
struct Application {
    /// From the parameter, the body's types and the values that those mention.
    shared: Renaming,
    /// Their definitions, if those are in no template. Each file that uses them runs them.
    definitions: Vec<DefId>,
    /// Kept, so that no other module comes to have their addresses.
    _modules: (Arc<Functor>, Arc<Table>),
}

impl Typer<'_> {
    /// `functor (argument)`, or `functor ()`.
    pub(super) fn applied_functor(
        &mut self,
        functor: &ast::ModuleExpr,
        argument: Option<&ast::ModuleExpr>,
        span: Span,
    ) -> Checked<Entry> {
        let first = self.emitted.len();
        let Entry::Functor(applied) = self.module(functor)? else {
            return Err(errors::not_a_functor(functor.span).into());
        };
        if applied.is_declared && self.scope.outer_level.is_some() {
            return Err(errors::not_yet(span, "local applications of a functor's parameter").into());
        }
        match (argument, &applied.parameter) {
            (Some(ast::ModuleExpr { kind: ModuleExprKind::Path(path), span }), Some(_)) => {
                let argument = self.lookup(Namespace::Module, path)?;
                self.apply_to_named(&applied, &argument, *span)
            }
            (Some(argument), Some(parameter)) => {
                let middle = self.emitted.len();
                let matching = self.matched(argument, parameter)?;
                self.run_argument_first(first, middle);
                Ok(self.instance(&applied, matching.renaming))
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

    /// OCaml computes an argument before its functor. The functor's definitions start at `first`,
    /// and the argument's at `middle`; those that need the functor's stay behind them.
    fn run_argument_first(&mut self, first: usize, middle: usize) {
        if self.has_deferred(&self.emitted[first..]) {
            return;
        }
        let mut late: FxHashSet<DefId> = self.emitted[first..middle].iter().copied().collect();
        for &id in self.emitted[middle..].iter().filter(|_| first < middle) {
            if self.rests_on(id).iter().any(|needed| late.contains(needed)) {
                if !self.is_inert(id) {
                    return;
                }
                late.insert(id);
            }
        }
        self.emitted[first..].sort_by_key(|id| late.contains(id));
    }

    pub(super) fn apply_to(
        &mut self,
        functor: &Arc<Functor>,
        argument: Option<&Entry>,
        site: Span,
    ) -> Checked<Entry> {
        let renaming = self.pass_module(functor, argument, site)?;
        Ok(self.instance(functor, renaming))
    }

    /// Matches the argument with the parameter. `()` stands for an empty structure too.
    fn pass_module(
        &mut self,
        functor: &Arc<Functor>,
        argument: Option<&Entry>,
        site: Span,
    ) -> Checked<Renaming> {
        let Some(parameter) = &functor.parameter else {
            return argument.map_or(Ok(Renaming::default()), |_| {
                Err(errors::generative_argument(site).into())
            });
        };
        let mut matching = self.start_matching(parameter, site);
        let empty = Entry::Module(Arc::default());
        self.finish_matching(argument.unwrap_or(&empty), parameter, &mut matching);
        Ok(matching.renaming)
    }

    fn instance(&mut self, functor: &Arc<Functor>, mut renaming: Renaming) -> Entry {
        self.enter_body(functor, &mut renaming);
        self.copy_body(functor, &mut renaming);
        self.copy_entry(&functor.body.module, &mut renaming)
    }

    fn enter_body(&mut self, functor: &Arc<Functor>, renaming: &mut Renaming) {
        functor.parameter.iter().for_each(|parameter| self.copy_unnamed(parameter, renaming));
        renaming.prefixes = (functor.body.prefix.clone(), self.scope.prefix.clone());
    }

    /// What the parameter defines without naming it is needed too.
    fn copy_unnamed(&mut self, parameter: &Template, renaming: &mut Renaming) {
        for &id in &parameter.definitions {
            if !self.defined_vars(id).into_iter().any(|var| self.program.is_hidden(var)) {
                self.copy_definition(id, renaming);
            }
        }
    }

    fn apply_to_named(
        &mut self,
        functor: &Arc<Functor>,
        argument: &Entry,
        site: Span,
    ) -> Checked<Entry> {
        match argument {
            Entry::Module(table)
                if !self.is_deferred(functor)
                    && (self.scope.outer_level.is_none() || self.is_applied(functor, table)) =>
            {
                let shared = self.shared_part(functor, table, site)?;
                Ok(self.instance(functor, shared))
            }
            _ => self.apply_to(functor, Some(argument), site),
        }
    }

    fn is_applied(&self, functor: &Arc<Functor>, argument: &Arc<Table>) -> bool {
        self.applications.known.contains_key(&(Address::of(functor), Address::of(argument)))
    }

    /// What all applications of a functor to one module have in common. It goes into the outermost
    /// template that it can, so that it is copied with all its users, and only if it varies.
    fn shared_part(
        &mut self,
        functor: &Arc<Functor>,
        argument: &Arc<Table>,
        site: Span,
    ) -> Checked<Renaming> {
        let key = (Address::of(functor), Address::of(argument));
        if let Some(Application { shared, definitions, .. }) = self.applications.known.get(&key) {
            let (shared, definitions) = (shared.clone(), definitions.clone());
            self.place_at(0, &definitions);
            return Ok(shared);
        }
        let (errors, count) = (self.diagnostics.len(), self.program.arenas.definitions.len());
        let (shared, mut definitions) = self.collect(|typer| {
            let module = Entry::Module(argument.clone());
            let mut shared = typer.pass_module(functor, Some(&module), site)?;
            typer.enter_body(functor, &mut shared);
            if functor.parameter.is_some() {
                let needed = typer.behind_paths(&functor.body);
                for &id in functor.body.definitions.iter().filter(|id| needed.contains(id)) {
                    typer.copy_definition(id, &mut shared);
                }
            }
            Checked::Ok(shared)
        });
        // The functors of the argument have proofs too, in templates of their own.
        let made = self.definitions_since(count);
        let home = self.home_of(&made);
        self.limit_shared_lemmas(&made, home, argument);
        self.place_at(home, &definitions);
        let shared = shared?;
        if self.diagnostics.len() == errors {
            definitions.retain(|_| home == 0);
            let _modules = (functor.clone(), argument.clone());
            self.applications
                .known
                .insert(key, Application { shared: shared.clone(), definitions, _modules });
        }
        Ok(shared)
    }

    /// The proofs of a shared part serve all its users, so they get only lemmas that all those have.
    fn limit_shared_lemmas(&mut self, definitions: &[DefId], home: usize, argument: &Arc<Table>) {
        let own = FxHashSet::from_iter(definitions.iter().copied());
        let mut needed = definitions.iter().flat_map(|&id| self.program.dependencies(id));
        let needs_this_file = needed.any(|id| !own.contains(&id) && !self.is_of_another_file(id));
        let mut given = FxHashSet::default();
        self.definitions_in(&Entry::Module(argument.clone()), &mut given);
        for &id in definitions {
            self.limit_lemmas(id, |typer, lemma| {
                let is_everywhere = typer.program[lemma].library && typer.is_of_another_file(lemma);
                let is_ours = needs_this_file || given.contains(&lemma) || is_everywhere;
                typer.program[id].original.is_some()
                    || own.contains(&lemma)
                    || is_ours && typer.nesting.depth_of(lemma) <= home
            });
        }
    }

    /// Whether it runs with a file that is complete.
    pub(super) fn is_of_another_file(&self, id: DefId) -> bool {
        self.program.run_order.contains(&id)
    }

    /// `functor (argument)` in the path of a type, which runs only what the types mention.
    pub fn applied_in_path(&mut self, functor: Entry, argument: &ast::Path) -> Checked<Entry> {
        let (span, earlier) = (argument.span(), self.applications.left_out.len());
        let (Entry::Functor(functor), Entry::Module(argument)) =
            (functor, self.lookup(Namespace::Module, argument)?)
        else {
            return Err(errors::not_a_functor(span).into());
        };
        if functor.parameter.is_none() {
            return Err(errors::not_a_functor(span).into());
        }
        if self.has_locals(&argument) || self.is_deferred(&functor) {
            return Err(errors::not_yet(
                span,
                "paths with a local argument, or a functor that is only declared,",
            )
            .into());
        }
        // The functor relies on its argument's values, so those have to be computed after all.
        let needed = self.applications.left_out.split_off(earlier);
        if !needed.iter().all(|&id| self.is_inert(id)) {
            let features = "paths whose argument comes from a functor that computes values";
            return Err(errors::not_yet(span, features).into());
        }
        self.place_at(self.home_of(&needed), &needed);
        if self.leaves_out_an_effect(&functor.body) {
            let features = "paths through a functor whose module types or inner functors rely on a computed value";
            return Err(errors::not_yet(span, features).into());
        }
        let (outer, errors) = (mem::take(&mut self.attempt), self.diagnostics.len());
        let level = self.scope.outer_level.take();
        let shared = self.shared_part(&functor, &argument, span);
        let module = shared.map(|shared| {
            let (module, left_out) = self.collect(|typer| typer.instance(&functor, shared));
            self.applications.left_out.extend(left_out);
            module
        });
        (self.attempt, self.scope.outer_level) = (outer, level);
        if self.diagnostics.len() == errors { module } else { Err(Failure::Silent) }
    }
}
