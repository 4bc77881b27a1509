//! Modules inside expressions. A definition that needs nothing local, and does nothing, moves to
//! the top level; each of the others becomes a `let`.

use std::mem;

use la_arena::RawIdx;
use refrain_diagnostics::{Span, deep};
use refrain_ir::{ConstructorId, DeclKind, DefId, DefinitionKind, ExprId, ExprKind, Node, Shape};
use refrain_syntax::ast::{self, ModuleExprKind, Name};
use rustc_hash::FxHashSet;

use crate::errors;
use crate::names::{Entry, Namespace, Table};
use crate::typer::{Checked, Failure, Typer};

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
        let first = self.program.arenas.definitions.len();
        let (level, due) =
            (self.scope.outer_level.replace(self.attempt.level), mem::take(&mut self.scope.due));
        let (entry, emitted) =
            self.collect(|typer| typer.inside(name, |typer| typer.module(module)));
        (self.scope.outer_level, self.scope.due) = (level, due);
        let steps = self.localise(first, emitted, module.span);
        let (entry, steps) = (entry?, steps?);
        let body = self.scoped(|typer| rest(typer, entry))?;
        Ok(self.defining(steps, body, span))
    }

    /// Takes the local definitions, among those from `first` on, out of the program's own.
    fn localise(
        &mut self,
        first: usize,
        emitted: Vec<DefId>,
        span: Span,
    ) -> Checked<Vec<DefinitionKind>> {
        let runs: FxHashSet<DefId> = emitted.iter().copied().collect();
        let (mut steps, mut failure) = (Vec::new(), None);
        for index in first..self.program.arenas.definitions.len() {
            let id = DefId::from_raw(RawIdx::from(index as u32));
            let does_something = runs.contains(&id) && !self.is_inert(id);
            if !does_something && !self.needs_locals(id) {
                continue;
            }
            self.defined_vars(id).into_iter().for_each(|var| self.program[var].definition = None);
            let (decls, constructors) = self.defined_types(id);
            constructors
                .iter()
                .for_each(|&constructor| self.program[constructor].definition = None);
            let definition = &mut self.program[id];
            definition.names.clear();
            let (kind, is_broken) = (
                mem::replace(&mut definition.kind, DefinitionKind::Types(Vec::new())),
                definition.broken,
            );
            if !decls.is_empty() || !runs.contains(&id) {
                decls.into_iter().for_each(|decl| self.program[decl].kind = DeclKind::Abstract);
                failure.get_or_insert(
                    errors::not_yet(
                        span,
                        "local types, signatures and functors that mention local variables",
                    )
                    .into(),
                );
            } else if is_broken {
                failure.get_or_insert(Failure::Silent);
            }
            steps.push(kind);
        }
        self.place(&emitted);
        failure.map_or(Ok(steps), Err)
    }

    /// Whether a module has items that did not move to the top level.
    pub(super) fn has_locals(&self, module: &Table) -> bool {
        module.visible().any(|(_, _, entry)| match entry {
            Entry::Module(inner) => deep(|| self.has_locals(inner)),
            Entry::Var(_) | Entry::Constructor(_) => self.definition_of(entry).is_none(),
            _ => false,
        })
    }

    fn needs_locals(&mut self, id: DefId) -> bool {
        let program = &self.program;
        let mentions = program.mentions(Node::Definition(id));
        let (vars, (decls, constructors)) = (self.defined_vars(id), self.defined_types(id));
        let fields = constructors.iter().flat_map(|&constructor| &program[constructor].fields);
        let binders: Vec<_> = fields.clone().filter_map(|field| field.binder).collect();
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
        if mentions
            .vars
            .iter()
            .any(|var| program[*var].definition.is_none() && !binders.contains(var))
            || mentions.constructors.iter().any(is_local_exception)
        {
            return true;
        }
        // A type variable of the enclosing function has no meaning at the top level.
        let own: Vec<_> = (vars.iter().flat_map(|&var| program[var].generics.clone()))
            .chain(decls.iter().flat_map(|&decl| self.parameters_of(decl)))
            .collect();
        let shapes: Vec<_> = (vars.iter().map(|&var| program[var].shape))
            .chain(fields.map(|field| field.shape))
            .chain(decls.iter().filter_map(|decl| self.expansions.get(decl).copied()))
            .collect();
        let is_foreign = |typer: &Self, shape| matches!(typer.head(shape), Some(Shape::Var(variable)) if !own.contains(variable));
        self.variables_in(&shapes).into_iter().any(|shape| is_foreign(self, shape))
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
