//! Uniqueness, locality, portability and contention, inferred for one definition at a time.
//!
//! A walk gives each value a slot, and states what the code implies of the slots ([`graph`]).
//! It counts the [`uses`] of each value, since one that has a rival cannot be unique.

mod bindings;
mod data;
mod errors;
mod expr;
mod graph;
mod owned;
mod place;
mod predicates;
mod primitives;
mod scheme;
mod scope;
mod summary;
mod types;
mod uses;

use std::sync::Arc;

use refrain_diagnostics::{Diagnostic, Span, deep};
use refrain_ir::{
    Binding, DefId, DefinitionKind, ExprId, ExprKind, Facets, Program, ShapeId, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Cells;
use crate::loans::finish;
use errors::Why;
use graph::{Graph, Reason, Slot};
use place::{Inside, Place};
use scheme::Scheme;
use scope::{Frame, Variable};
pub use summary::InferredModes;
use uses::{Path, Root};

/// What is carried from one definition to the next.
#[derive(Clone, Default)]
pub struct Owners {
    schemes: FxHashMap<VarId, Arc<Scheme>>,
    /// Whether each definition that has been looked at has an error.
    has_error: FxHashMap<DefId, bool>,
    facets: FxHashMap<ShapeId, Facets>,
    takes_receivers: FxHashMap<ShapeId, bool>,
    /// Shapes with no arrow and no variable.
    plain: FxHashSet<ShapeId>,
    /// The data that is built with a partial function in it, which no predicate can call.
    pub partial_data: FxHashSet<ExprId>,
}

struct Inference<'p> {
    program: &'p Program,
    cells: &'p Cells,
    owners: &'p mut Owners,
    span: Span,
    is_library: bool,
    graph: Graph,
    variables: FxHashMap<VarId, Variable>,
    frames: Vec<Frame>,
    roots: usize,
    /// The first root inside the innermost region of a borrow.
    region_start: Root,
    /// The number of the predicate at hand, or 0.
    predicate: usize,
    /// Inside an or-pattern: the path of the whole.
    alternatives: Option<Path>,
    /// The borrows that have a region.
    borrows: FxHashSet<ExprId>,
    visited: FxHashSet<ExprId>,
    /// For the automatic finish of loans: the variables that name one part, each use, and each call.
    named: Vec<VarId>,
    taken: Vec<(ExprId, Path, Slot)>,
    calls: Vec<(ExprId, Slot)>,
    errors: Vec<Diagnostic>,
}

impl Owners {
    /// Code with no mode in sight breaks no rule. Plain library code waits until something uses it.
    pub fn must_check(program: &Program, id: DefId) -> bool {
        let (definition, files) = (&program[id], &program.owning_files);
        match definition.library && definition.original.is_none() {
            true => files.contains(&definition.span.file),
            false => !files.is_empty(),
        }
    }

    /// Gives the errors of a definition, and notes who owns what in it.
    pub fn check(
        &mut self,
        program: &Program,
        cells: &Cells,
        id: DefId,
        ownership: Option<&mut finish::Ownership>,
    ) -> Vec<Diagnostic> {
        let definition = &program[id];
        self.has_error.insert(id, definition.broken);
        if definition.broken {
            return Vec::new();
        }
        for used in program.dependencies(id) {
            if !self.has_error.contains_key(&used) {
                deep(|| self.check(program, cells, used, None));
            }
        }
        let errors = Inference::new(program, cells, self, id).definition(id, ownership);
        self.has_error.insert(id, !errors.is_empty());
        let is_repeated =
            definition.original.is_some_and(|it| self.has_error.get(&it) == Some(&true));
        if is_repeated { Vec::new() } else { errors }
    }
}

impl<'p> Inference<'p> {
    fn new(program: &'p Program, cells: &'p Cells, owners: &'p mut Owners, id: DefId) -> Self {
        let (graph, variables, frames, alternatives, borrows, visited) = Default::default();
        let (named, taken, calls, errors, roots, region_start, predicate) = Default::default();
        let (span, is_library) = (program[id].span, program[id].library);
        Inference {
            program,
            cells,
            owners,
            span,
            is_library,
            graph,
            variables,
            frames,
            roots,
            region_start,
            predicate,
            alternatives,
            borrows,
            visited,
            named,
            taken,
            calls,
            errors,
        }
    }

    fn definition(
        mut self,
        id: DefId,
        ownership: Option<&mut finish::Ownership>,
    ) -> Vec<Diagnostic> {
        let (program, bindings) = (self.program, self.program[id].bindings());
        match &program[id].kind {
            DefinitionKind::Value(binding) => {
                let (subject, _) = self.bound(binding, false);
                self.pattern(binding.pattern, &subject);
            }
            _ => _ = self.recursive(bindings),
        }
        self.predicates(id);
        let exported: Vec<_> = bindings.iter().flat_map(|binding| self.export(binding)).collect();

        let truths = self.graph.all_truths();
        for (&end, last) in self.graph.falsehoods.iter().filter(|it| truths.0.contains_key(it.0)) {
            let (start, mut links) = truths.path(end);
            links.extend(last.links());
            let facets = [start, end].map(|(_, index)| Facets::at(index));
            let error = errors::conflict(program, facets, &links, self.span);
            // One mistake can break several rules, and two uses of a value each spoil the other.
            let is_same = |it: &Diagnostic| it.span == error.span || it.message == error.message;
            if !self.errors.iter().any(is_same) {
                self.errors.push(error);
            }
        }
        for (var, place) in &exported {
            let scheme = Scheme::of(place, &self.graph, &truths, self.is_library);
            self.owners.schemes.insert(*var, Arc::new(scheme));
        }
        if let Some(ownership) = ownership {
            *ownership =
                self.ownership(exported.iter().flat_map(|it| it.1.inside.slots()).collect());
        }
        self.errors
    }

    fn export(&mut self, binding: &Binding) -> Vec<(VarId, Place)> {
        let program = self.program;
        let mut value = binding.value;
        while let ExprKind::Annotated { value: inner, .. } = program[value].kind {
            value = inner;
        }
        let is_computed = !matches!(
            program[value].kind,
            ExprKind::Lambda(_) | ExprKind::Var(_) | ExprKind::Hidden(_)
        );
        let export = |var: VarId| {
            let (own, span) = (self.variables[&var].place.clone(), program[var].span);
            let (slot, facets) = (self.graph.slot(), self.facets(program[var].shape));
            let reason = Reason::at(span, Why::TopLevel);
            self.graph.flow(own.slot, slot, facets, &Reason::Obvious);
            self.graph.affirm(slot, facets & Facets::DEFAULT, &reason);
            self.graph.deny(slot, facets & Facets::LOCAL, &reason);
            let mut rest = own.inside.clone();
            while let (Inside::Arrow(ends), true) = (rest, binding.auto) {
                for slot in ends[0].inside.slots().into_iter().chain([ends[0].slot]) {
                    self.graph.affirm(slot, Facets::ALIASED, &Reason::at(span, Why::Automatic));
                }
                rest = ends[1].inside.clone();
            }
            if is_computed {
                scheme::settle(&mut self.graph, &own.inside.slots(), &reason);
            }
            (var, Place { slot, ..own })
        };
        program.bound_vars(binding.pattern).into_iter().map(export).collect()
    }
}
