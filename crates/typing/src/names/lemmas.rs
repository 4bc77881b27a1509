//! Which `[@@auto]` lemmas are in force: those that the code at hand could call by name, or could
//! before the name was shadowed. So using one assumes nothing that a written call would not.

use std::sync::Arc;

use refrain_diagnostics::deep;
use refrain_ir::{DefId, Definition, DefinitionKind, Node, VarId};

use super::{Entry, Table};
use crate::modules::Renaming;
use crate::typer::Typer;

/// The library's modules of laws, each with how the names of the functions that it is about begin.
const LAWS: [(&str, &[&str]); 2] = [
    ("List_spec", &["List.", "@"]),
    (
        "String_spec",
        &[
            "String.index",
            "String.rindex",
            "String.contains",
            "String.rcontains",
            "String.exists",
            "String.for_all",
            "String.trim",
        ],
    ),
];

/// The lemmas of one file's scope. Rows are read when a definition needs them, and only once.
#[derive(Default)]
pub struct InScope {
    /// Each lemma among the rows that were read, with its row.
    bound: Vec<(usize, VarId)>,
    rows_read: usize,
    /// The other files that this one has named.
    files: Vec<Arc<Table>>,
    latest: Arc<[VarId]>,
}

impl InScope {
    pub(super) fn truncate(&mut self, rows: usize) {
        self.rows_read = self.rows_read.min(rows);
        while self.bound.pop_if(|(row, _)| *row >= rows).is_some() {}
    }

    pub fn name_file(&mut self, module: &Arc<Table>) {
        if !self.files.iter().any(|known| Arc::ptr_eq(known, module)) {
            self.files.push(module.clone());
        }
    }
}

/// What the user's files have shown so far. The laws are read only for one that may need them.
#[derive(Clone, Copy, Default)]
pub struct LibraryNeeds {
    pub has_predicate: bool,
    uses_subject: [bool; LAWS.len()],
}

impl LibraryNeeds {
    pub fn add(&mut self, other: LibraryNeeds) {
        self.has_predicate |= other.has_predicate;
        self.uses_subject.iter_mut().zip(other.uses_subject).for_each(|(own, other)| *own |= other);
    }
}

impl Typer<'_> {
    /// The lemmas in force for a definition that is about to be added.
    pub fn lemmas_for(&mut self, definition: &Definition) -> Arc<[VarId]> {
        if !self.scope.in_library {
            self.bring_library_laws(definition);
        }
        if !self.has_auto {
            return Arc::default();
        }
        for row in self.scope.lemmas.rows_read..self.scope.bound.rows.len() {
            let found = self.lemmas_of(&self.scope.bound.rows[row].named.entry);
            self.scope.lemmas.bound.extend(found.into_iter().map(|lemma| (row, lemma)));
        }
        self.scope.lemmas.rows_read = self.scope.bound.rows.len();

        let InScope { bound, files, .. } = &self.scope.lemmas;
        let modules = self.scope.open_modules().iter().map(|(_, module)| module).chain(files);
        let mut all: Vec<_> = modules.flat_map(|module| self.lemmas_in(module)).copied().collect();
        all.extend(bound.iter().map(|&(_, lemma)| lemma));
        if let Some(depth) = self.scope.signature_depth {
            all.retain(|&lemma| !self.may_be_owed(lemma, depth));
        }
        all.sort();
        all.dedup();
        if *self.scope.lemmas.latest != all {
            self.scope.lemmas.latest = all.into();
        }
        self.scope.lemmas.latest.clone()
    }

    /// An implementation inherits a `let` once the `val`s that it names are defined. Had its proof
    /// used one unnamed, it could then serve to prove that very `val`.
    fn may_be_owed(&self, lemma: VarId, signature_depth: usize) -> bool {
        let program = &self.program;
        let is_owed =
            |id: DefId| program[id].is_shared || self.nesting.depth_of(id) >= signature_depth;
        program.is_declared(lemma) || program[lemma].definition.is_some_and(is_owed)
    }

    /// What must come before a definition: all that it names, and the lemmas that its proof may use.
    pub fn rests_on(&self, id: DefId) -> Vec<DefId> {
        let program = &self.program;
        let lemmas = program.lemmas_in_scope(id).iter().filter_map(|&it| program[it].definition);
        program.dependencies(id).into_iter().chain(lemmas).collect()
    }

    /// Leaves a proof only the lemmas whose definitions pass a test.
    pub fn limit_lemmas(&mut self, id: DefId, keeps: impl Fn(&Self, DefId) -> bool) {
        let all = self.program.lemmas_in_scope(id).iter().copied();
        let is_kept = |&it: &VarId| self.program[it].definition.is_some_and(|it| keeps(self, it));
        let kept: Arc<[VarId]> = all.filter(is_kept).collect();
        self.program.lemma_scopes.entry(id).and_modify(|lemmas| *lemmas = kept);
    }

    /// A copy has the lemmas of its original, or what stands for them.
    pub fn copy_lemma_scope(&mut self, original: DefId, copy: DefId, renaming: &Renaming) {
        let lemmas = self.program.lemmas_in_scope(original).iter();
        let mut lemmas: Vec<_> = lemmas.map(|&lemma| renaming.var(lemma)).collect();
        lemmas.sort();
        self.program.lemma_scopes.extend((!lemmas.is_empty()).then(|| (copy, lemmas.into())));
    }

    /// What has matched the automatic lemmas of a signature is automatic too.
    pub fn keep_automatic(&mut self, signature: &Entry, matched: &Renaming) {
        for lemma in self.lemmas_of(signature) {
            if let Some(id) = self.program[matched.var(lemma)].definition
                && let DefinitionKind::Value(binding) = &mut self.program[id].kind
            {
                binding.auto = true;
            }
        }
    }

    fn bring_library_laws(&mut self, definition: &Definition) {
        let program = &self.program;
        let roots = definition.bindings().iter().flat_map(|binding| {
            binding.annotation.map(Node::Type).into_iter().chain([Node::Expr(binding.value)])
        });
        let mentioned = roots.flat_map(|root| program.mentions(root).vars);
        for var in
            mentioned.filter(|&it| program[it].definition.is_some_and(|id| program[id].library))
        {
            for (is_used, (_, starts)) in self.library_needs.uses_subject.iter_mut().zip(LAWS) {
                *is_used |= starts.iter().any(|start| program[var].name.starts_with(start));
            }
        }
        let LibraryNeeds { has_predicate, uses_subject } = self.library_needs;
        for (is_used, (module, _)) in uses_subject.into_iter().zip(LAWS) {
            if is_used
                && has_predicate
                && let Some(laws) = self.library_module(&module.into())
            {
                self.scope.lemmas.name_file(&laws);
            }
        }
    }

    fn lemmas_of(&self, entry: &Entry) -> Vec<VarId> {
        match entry {
            &Entry::Var(var) if self.program.top_level_binding(var).is_some_and(|it| it.auto) => {
                vec![var]
            }
            Entry::Module(module) => deep(|| self.lemmas_in(module)).to_vec(),
            _ => Vec::new(),
        }
    }

    fn lemmas_in<'t>(&self, module: &'t Table) -> &'t [VarId] {
        let find = || module.visible().flat_map(|(_, _, entry)| self.lemmas_of(entry)).collect();
        module.lemmas.get_or_init(find)
    }
}
