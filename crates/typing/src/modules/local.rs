//! Modules inside expressions. A definition that needs nothing local, and does nothing, moves to
//! the top level; each of the others becomes a `let`.

use std::mem;

use refrain_diagnostics::{Span, deep};
use refrain_ir::{ConstructorId, DeclId, DeclKind, DefId, DefinitionKind, ExprId, ExprKind, Node};
use refrain_syntax::ast::{self, ModuleExprKind, Name};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::errors;
use crate::names::{Entry, Namespace, Table};
use crate::typer::{Checked, Failure, Typer};

/// What is left of a module once the rest has moved to the top level.
#[derive(Default)]
struct Local {
    steps: Vec<(DefId, DefinitionKind)>,
    open_types: Vec<DeclId>,
}

impl Typer<'_> {
    /// Elaborates a module, and then `rest` in the scope of its definitions.
    pub fn with_local_module(
        &mut self,
        name: Option<&Name>,
        module: &ast::ModuleExpr,
        span: Span,
        rest: impl FnOnce(&mut Self, Entry) -> Checked<ExprId>,
    ) -> Checked<ExprId> {
        if let ModuleExprKind::Path(path) = &module.kind {
            let entry = self.lookup(Namespace::Module, path)?;
            return self.scoped(|typer| rest(typer, entry));
        }
        // Its items would move ahead of the declaration, and could mention what that declares.
        if self.attempt.declaring {
            let features = "modules that are defined inside the declaration of a type or exception";
            return Err(errors::not_yet(module.span, features).into());
        }
        let (first, start) = (self.program.arenas.definitions.len(), self.start_of_types());
        let (level, due) =
            (self.scope.outer_level.replace(self.attempt.level), mem::take(&mut self.scope.due));
        let (entry, emitted) =
            self.collect(|typer| typer.inside(name, |typer| typer.module(module)));
        (self.scope.outer_level, self.scope.due) = (level, due);
        let first_own = self.emitted.len();
        let local = self.localise(first, emitted, entry.as_ref().ok(), module.span);
        let (entry, local) = (entry?, local?);
        let body = self.scoped(|typer| rest(typer, entry));
        self.close_types(&local.open_types, start);
        let body = body?;
        if !local.open_types.is_empty() {
            self.check_confined(first_own, start, self.program[body].shape, span)?;
        }
        Ok(self.defining(local.steps.into_iter().map(|(_, step)| step).collect(), body, span))
    }

    /// Takes the local definitions, among those from `first` on, out of the program's own.
    fn localise(
        &mut self,
        first: usize,
        emitted: Vec<DefId>,
        module: Option<&Entry>,
        span: Span,
    ) -> Checked<Local> {
        let runs: FxHashSet<DefId> = emitted.iter().copied().collect();
        let mut exported = FxHashSet::default();
        module.inspect(|module| self.definitions_in(module, &mut exported));
        let (mut local, mut failure) = (Local::default(), None);
        for id in self.definitions_since(first) {
            let (decls, constructors) = self.defined_types(id);
            let does_something = runs.contains(&id) && !self.is_inert(id);
            if !does_something && !self.needs_local_values(id) {
                let variables = self.foreign_variables(id);
                if variables.is_empty() || !decls.is_empty() {
                    for decl in decls.into_iter().filter(|_| !variables.is_empty()) {
                        self.open_types.insert(decl, variables.clone());
                        local.open_types.push(decl);
                    }
                    continue;
                }
            }
            // The `val`s of a signature that is matched and sealed have done their work.
            let is_spent = !runs.contains(&id) && !exported.contains(&id) && self.is_hole(id);
            self.defined_vars(id).into_iter().for_each(|var| self.program[var].definition = None);
            constructors
                .iter()
                .for_each(|&constructor| self.program[constructor].definition = None);
            let definition = &mut self.program[id];
            definition.names.clear();
            if let (DefinitionKind::Value(binding), Some(_)) =
                (&mut definition.kind, definition.original)
            {
                binding.auto = false;
            }
            let (kind, is_broken) = (
                mem::replace(&mut definition.kind, DefinitionKind::Types(Vec::new())),
                definition.broken,
            );
            if !decls.is_empty() || !(runs.contains(&id) || is_spent) {
                decls.into_iter().for_each(|decl| self.program[decl].kind = DeclKind::Abstract);
                let features = "local types and functors that mention local variables";
                failure.get_or_insert(errors::not_yet(span, features).into());
            } else if is_broken {
                failure.get_or_insert(Failure::Silent);
            } else if !is_spent {
                local.steps.push((id, kind));
            }
        }
        let order: FxHashMap<DefId, usize> = emitted.iter().copied().zip(0..).collect();
        local.steps.sort_by_key(|(id, _)| order[id]);
        self.place(&emitted);
        failure.map_or(Ok(local), Err)
    }

    /// Whether a module has items that did not move to the top level.
    pub(super) fn has_locals(&self, module: &Table) -> bool {
        module.visible().any(|(_, _, entry)| match entry {
            Entry::Module(inner) => deep(|| self.has_locals(inner)),
            Entry::Var(_) | Entry::Constructor(_) => self.definition_of(entry).is_none(),
            _ => false,
        })
    }

    fn needs_local_values(&self, id: DefId) -> bool {
        let program = &self.program;
        let mentions = program.mentions(Node::Definition(id));
        let constructors = self.defined_types(id).1;
        let fields = constructors.iter().flat_map(|&constructor| &program[constructor].fields);
        let binders: Vec<_> = fields.filter_map(|field| field.binder).collect();
        let made: Vec<_> = (program.descendants(Node::Definition(id)))
            .filter_map(|node| match node {
                Node::Expr(expr) => match program[expr].kind {
                    ExprKind::LetException { constructor, .. } => Some(constructor),
                    _ => None,
                },
                _ => None,
            })
            .collect();
        let is_local_exception = |id: &ConstructorId| {
            let is_built_in = program[*id].span == Span::default();
            program[*id].definition.is_none() && !is_built_in && !made.contains(id)
        };
        mentions.vars.iter().any(|var| program[*var].definition.is_none() && !binders.contains(var))
            || mentions.constructors.iter().any(is_local_exception)
            || !program[id].bindings().is_empty()
                && program.lemmas_in_scope(id).iter().any(|&it| program[it].definition.is_none())
    }

    /// Whether it can run once for all the times that the expression does.
    pub(super) fn is_inert(&self, id: DefId) -> bool {
        let definition = &self.program[id];
        let mut pending: Vec<ExprId> =
            definition.bindings().iter().map(|binding| binding.value).collect();
        while let Some(expr) = pending.pop() {
            match &self.program[expr].kind {
                ExprKind::Constant(_)
                | ExprKind::Var(_)
                | ExprKind::Lambda(_)
                | ExprKind::Hidden(_)
                | ExprKind::Error => {}
                ExprKind::Annotated { value, .. } | ExprKind::Ghost(value) => pending.push(*value),
                ExprKind::Tuple(parts) | ExprKind::Iarray(parts) => pending.extend(parts),
                ExprKind::Construct { constructor, args }
                    if !self.has_mutable_field(*constructor) =>
                {
                    pending.extend(args)
                }
                _ => return false,
            }
        }
        definition.bindings().iter().all(|binding| binding.exhaustive)
            && !matches!(definition.kind, DefinitionKind::Exception(_))
    }
}
