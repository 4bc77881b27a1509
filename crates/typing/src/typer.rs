//! The state of elaboration, and the transaction in which each definition is tried.

use std::mem;
use std::sync::Arc;

use refrain_diagnostics::{Diagnostic, Span};
use refrain_ir::{DeclId, DefId, ExprId, ExprKind, Program, ShapeId, TypeId, TypeVarId, VarId};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::index::Recorder;
use crate::infer::{Level, Slot, Slots};
use crate::modules::{Applications, DeferredApplications, Nesting, Units};
use crate::names::{Entry, LibraryNeeds, Scope, Seal, Table};
use crate::recovery::Recovery;
use crate::types::kind_instances::PendingKinds;
use crate::types::kinds::Demand;
use crate::types::logical::Parameter;
use crate::{Loader, Settings};

/// Why a definition is broken.
pub enum Failure {
    Error(Box<Diagnostic>),
    /// It depends on something whose error is already reported.
    Silent,
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::Error(Box::new(diagnostic))
    }
}

pub type Checked<T> = Result<T, Failure>;

pub struct Typer<'a> {
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    pub loader: &'a mut dyn Loader,
    pub settings: &'a Settings,
    pub builtin_names: Arc<Table>,
    pub units: Units,
    pub applications: Applications,
    pub deferred: DeferredApplications,
    /// The definitions so far of the file, functor or signature at hand.
    pub emitted: Vec<DefId>,
    pub nesting: Nesting,
    /// The types whose values only their own module may build or change.
    pub private: FxHashSet<DeclId>,
    /// The function that `:>` calls on each private abbreviation, and the other way round.
    pub coercions: FxHashMap<DeclId, VarId>,
    pub coerced: FxHashMap<VarId, DeclId>,
    /// The local types in scope that mention type variables of a function, and those variables.
    pub open_types: FxHashMap<DeclId, Vec<TypeVarId>>,
    pub slots: Slots,
    /// What each abbreviation stands for, over its own parameters.
    pub expansions: FxHashMap<DeclId, ShapeId>,
    /// The abbreviations that hold a refinement or a mode.
    pub contracts: FxHashSet<DeclId>,
    /// The constructors of each variant and the fields of each record, in scope or not.
    pub members: FxHashMap<(DeclId, SmolStr), Entry>,
    /// The parameters through which a recursive type would stop being a finite tree.
    pub unguarded: FxHashSet<Parameter>,
    pub kinds: FxHashMap<TypeVarId, Demand>,
    /// What is asked of the unknowns that a definition leaves for a later one to solve.
    pub weak_kinds: FxHashMap<ShapeId, Demand>,
    /// The functions whose result has no annotation, but has taken the type of their code.
    pub proposed: FxHashSet<ExprId>,
    /// Whether any lemma so far is `[@@auto]`.
    pub has_auto: bool,
    pub library_needs: LibraryNeeds,
    pub scope: Scope,
    pub attempt: Attempt,
    /// Present if an index is wanted.
    pub recorder: Option<Recorder>,
}

/// What lasts for one try at one top-level definition.
#[derive(Default)]
pub struct Attempt {
    pub level: Level,
    /// Shapes before this one belong to earlier definitions.
    pub first_shape: usize,
    /// What those shapes were before this attempt changed them.
    pub trail: Vec<(ShapeId, Slot)>,
    /// The meaning of each `'a` that no binder introduces.
    pub type_variables: FxHashMap<SmolStr, ShapeId>,
    /// How many names have been made up for type variables.
    pub invented_names: usize,
    /// Inside a declaration, where every type variable must be a parameter.
    pub declaring: bool,
    pub in_predicate: bool,
    pub named_in_predicates: FxHashSet<ShapeId>,
    /// How many functions enclose the current expression.
    pub function_depth: u32,
    /// The variables with these seals cannot be mentioned, since a signature is being read.
    pub sealed: Vec<Seal>,
    pub seal_count: u32,
    /// The names being defined, to explain why they are not in scope.
    pub defining: Vec<SmolStr>,
    /// The written type of each local variable that has one and is not ghost.
    pub local_types: FxHashMap<VarId, TypeId>,
    pub pending_kinds: PendingKinds,
    pub has_assume: bool,
    /// Only headers are read: the definition is broken, and this try saves what it can.
    pub salvaging: bool,
    /// Present if this try goes on after an error.
    pub recovery: Option<Recovery>,
}

impl<'a> Typer<'a> {
    pub fn new(loader: &'a mut dyn Loader, settings: &'a Settings) -> Typer<'a> {
        let mut program = Program::default();
        let slots = Slots::new(&mut program);
        let mut typer = Typer {
            program,
            diagnostics: Vec::new(),
            loader,
            settings,
            builtin_names: Arc::default(),
            units: Units::default(),
            applications: Applications::default(),
            deferred: DeferredApplications::default(),
            emitted: Vec::new(),
            nesting: Nesting::default(),
            private: FxHashSet::default(),
            coercions: FxHashMap::default(),
            coerced: FxHashMap::default(),
            open_types: FxHashMap::default(),
            slots,
            expansions: FxHashMap::default(),
            contracts: FxHashSet::default(),
            members: FxHashMap::default(),
            unguarded: FxHashSet::default(),
            weak_kinds: FxHashMap::default(),
            kinds: FxHashMap::default(),
            proposed: FxHashSet::default(),
            has_auto: false,
            library_needs: LibraryNeeds::default(),
            scope: Scope::default(),
            attempt: Attempt::default(),
            recorder: None,
        };
        typer.declare_builtins();
        typer
    }

    /// Runs `step` in a scope of its own. If it fails, earlier definitions are left as they were.
    pub fn transaction<T>(
        &mut self,
        span: Span,
        step: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        let first_shape = self.program.arenas.shapes.len();
        let mut inner = Attempt { first_shape, ..Attempt::default() };
        if let Some(level) = self.scope.outer_level {
            // The items of a local module see what the expression around them does.
            let Attempt { function_depth, seal_count, .. } = self.attempt;
            inner = Attempt {
                level,
                function_depth,
                seal_count,
                sealed: self.attempt.sealed.clone(),
                ..inner
            };
        }
        let outer = mem::replace(&mut self.attempt, inner);
        let result = self.scoped(step).and_then(|done| {
            self.check_sizes(span)?;
            self.check_weak_variables(span)?;
            self.check_pending_kinds(span)?;
            Ok(done)
        });
        let attempt = mem::replace(&mut self.attempt, outer);
        if result.is_err() {
            self.slots.restore(attempt.trail);
        } else if self.scope.outer_level.is_some() {
            self.attempt.pending_kinds.absorb(attempt.pending_kinds);
        }
        result
    }

    /// Runs `step`, and then forgets the names that it bound.
    pub fn scoped<T>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scope.mark();
        let result = step(self);
        self.scope.truncate(mark);
        result
    }

    pub fn report(&mut self, failure: Failure, definition: Option<&SmolStr>) {
        if let Failure::Error(mut diagnostic) = failure {
            diagnostic.definition = definition.map(|name| self.scope.qualify(name).to_string());
            self.diagnostics.push(*diagnostic);
        }
    }

    pub fn finish(&mut self) {
        self.complete_recursive_instances();
        self.settle_shapes();
        self.program.private.clone_from(&self.private);
        self.program.kinds = self.kinds.iter().map(|(&var, kind)| (var, kind.promise())).collect();
        self.program.find_resources();
    }

    /// A polymorphic recursive call was given shapes for the annotation's own variables, before the
    /// function's other generics were known. Those stand for themselves.
    fn complete_recursive_instances(&mut self) {
        let arenas = &mut self.program.arenas;
        for (_, expr) in arenas.exprs.iter_mut() {
            if let ExprKind::Var(instance) = &mut expr.kind
                && !instance.shapes.is_empty()
            {
                let others = arenas.vars[instance.var].generics.iter().skip(instance.shapes.len());
                instance.shapes.extend(others.map(|&generic| self.slots.shape_of(generic)));
            }
        }
    }
}
