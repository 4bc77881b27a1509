//! Skipping proofs that an earlier run has made. Trusted: a stale success is a proved falsehood.
//!
//! A key is a hash of a definition and of what it can see of each definition that it mentions.
//! Whatever else comes to enter a query has to enter the key, in `content`.

mod content;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use refrain_diagnostics::{FileId, Sources, deep};
use refrain_ir::{Binding, DefId, DefinitionKind, Program, VarId};
use refrain_modes::Modes;
use rustc_hash::FxHashMap;

use crate::symbolic::{Earlier, Executor, Unfolding};

pub type Key = [u8; 32];

/// A set of successes. It must hold only those of this very checker and solver.
pub trait Cache: Sync {
    fn contains(&self, key: &Key) -> bool;
    fn insert(&self, key: Key);
    /// Only a hint, since a failure may rest on more than its key. See `Verifier::hurry_to`.
    fn has_failed(&self, key: &Key) -> bool;
    fn insert_failure(&self, key: Key);
}

#[derive(Clone, Copy)]
pub enum Claim {
    /// Verifying the definition gives no diagnostic.
    Holds(DefId),
    /// It gives only warnings, which are looked for again.
    HoldsWithWarnings(DefId),
    /// The operations of this top-level function are safe.
    IsTotal(VarId),
}

/// A hash that is worked out once. A definition with none is verified in every run.
type Lazy = OnceLock<Option<Key>>;

pub struct Memory<'p> {
    program: &'p Program,
    modes: &'p Modes,
    sources: &'p Sources,
    cache: &'p dyn Cache,
    entries: OnceLock<Keys>,
    /// See `Verifier::on_top_of`.
    base: Option<(Option<&'p Keys>, &'p [FileId])>,
    misses: AtomicUsize,
}

#[derive(Default)]
pub struct Keys(FxHashMap<DefId, Entry>);

struct Entry {
    /// Among the definitions with its label. Equal texts are still different symbols.
    ordinal: usize,
    whole: Lazy,
    visible: Lazy,
}

impl<'p> Memory<'p> {
    pub fn new(
        program: &'p Program,
        modes: &'p Modes,
        sources: &'p Sources,
        cache: &'p dyn Cache,
    ) -> Self {
        let (entries, misses) = Default::default();
        Memory { program, modes, sources, cache, entries, base: None, misses }
    }

    pub fn on_top_of(self, keys: Option<&'p Keys>, replaced: &'p [FileId]) -> Self {
        Memory { base: Some((keys, replaced)), ..self }
    }

    pub fn into_keys(self) -> Keys {
        self.entries.into_inner().unwrap_or_default()
    }

    pub fn recalls(&self, claim: Claim, earlier: &dyn Earlier) -> bool {
        let is_known = self.knows(claim, earlier);
        self.misses.fetch_add(usize::from(!is_known), Ordering::Relaxed);
        is_known
    }

    /// Unlike `recalls`, it counts no miss.
    pub fn knows(&self, claim: Claim, earlier: &dyn Earlier) -> bool {
        self.key(claim, earlier).is_some_and(|key| self.cache.contains(&key))
    }

    pub fn misses(&self) -> usize {
        self.misses.load(Ordering::Relaxed)
    }

    /// Keeps a success, unless its proof looked into a body that keys leave out.
    pub fn keep(&self, claim: Claim, proof: &Executor, earlier: &dyn Earlier) {
        let own = self.subject(claim);
        let calls = proof.calls.all.values();
        let unfolded = calls.filter(|call| matches!(call.unfolding, Unfolding::Done { .. }));
        let mut functions = unfolded.filter_map(|call| call.function);
        let is_left_out = |var: VarId| {
            self.program[var].definition.is_some_and(|id| {
                Some(id) != own && self.modes.conditions(var).is_none() && self.hides_bodies(id)
            })
        };
        // A key does not tell which lemmas were used, and these give the definition their status.
        if self.base.is_none() && !functions.any(is_left_out) && proof.lemmas.relied_on.is_empty() {
            self.key(claim, earlier).into_iter().for_each(|key| self.cache.insert(key));
        }
    }

    pub fn recalls_failure(&self, id: DefId, earlier: &dyn Earlier) -> bool {
        self.whole(id, earlier).is_some_and(|key| self.cache.has_failed(&key))
    }

    pub fn keep_failure(&self, id: DefId, earlier: &dyn Earlier) {
        self.whole(id, earlier).into_iter().for_each(|key| self.cache.insert_failure(key));
    }

    fn subject(&self, claim: Claim) -> Option<DefId> {
        match claim {
            Claim::Holds(id) | Claim::HoldsWithWarnings(id) => Some(id),
            Claim::IsTotal(var) => self.program[var].definition,
        }
    }

    fn key(&self, claim: Claim, earlier: &dyn Earlier) -> Option<Key> {
        let whole = self.whole(self.subject(claim)?, earlier)?;
        match claim {
            Claim::Holds(_) => Some(whole),
            Claim::HoldsWithWarnings(_) => Some(content::hash(("warnings", whole))),
            Claim::IsTotal(var) => Some(content::hash(("total", whole, self.position(var)?))),
        }
    }

    fn whole(&self, id: DefId, earlier: &dyn Earlier) -> Option<Key> {
        *self.entry(id).whole.get_or_init(|| deep(|| content::of(self, earlier, id, true)))
    }

    /// All that the proof of another definition can learn of this one, short of `f_def`.
    fn visible(&self, id: DefId, earlier: &dyn Earlier) -> Option<Key> {
        let entry = self.entry(id);
        *entry.visible.get_or_init(|| {
            let content = match self.hides_bodies(id) {
                true => deep(|| content::of(self, earlier, id, false)),
                false => self.whole(id, earlier),
            };
            let identity = (self.label(id), entry.ordinal);
            Some(content::hash((identity, content?, earlier.has_failed(id), earlier.holds(id))))
        })
    }

    /// Whether its functions are never unfolded unasked, and are total or not without any proof.
    fn hides_bodies(&self, id: DefId) -> bool {
        let program = self.program;
        let hides = |binding: &Binding| {
            let Some(var) = program.bound_var(binding) else { return false };
            program.lambda(binding.value).is_some()
                && !program.is_guarded(binding)
                && self.modes.conditions(var).is_none_or(|needs| {
                    binding.opaque && needs.operations.is_empty() && needs.globals.is_empty()
                })
        };
        let bindings = program[id].bindings();
        !bindings.is_empty() && bindings.iter().all(hides)
    }

    /// The place of a top-level variable among those of its definition.
    fn position(&self, var: VarId) -> Option<usize> {
        bound_vars(self.program, self.program[var].definition?).position(|bound| bound == var)
    }

    fn entry(&self, id: DefId) -> &Entry {
        if let Some(entry) = self.base.and_then(|(keys, _)| keys?.0.get(&id)) {
            return entry;
        }
        let entries = self.entries.get_or_init(|| {
            let replaced = self.base.map_or(&[][..], |(_, replaced)| replaced);
            let mut counts = FxHashMap::default();
            let entry = |(id, _)| {
                let count = counts.entry(self.label(id)).or_insert(0);
                let ordinal = *count;
                *count += usize::from(!replaced.contains(&self.program[id].span.file));
                (id, Entry { ordinal, whole: Lazy::new(), visible: Lazy::new() })
            };
            Keys(self.program.definitions().map(entry).collect())
        });
        &entries.0[&id]
    }

    /// Its file, less the folder, and its first name.
    fn label(&self, id: DefId) -> (&'p str, &'p str) {
        let program = self.program;
        let path = &self.sources[program[id].span.file].name;
        let name = match &program[id].kind {
            DefinitionKind::Value(_) | DefinitionKind::Recursive(_) => {
                bound_vars(program, id).next().map_or("", |var| &program[var].name)
            }
            DefinitionKind::Types(decls) => decls.first().map_or("", |&decl| &program[decl].name),
            DefinitionKind::Exception(constructor) => &program[*constructor].name,
        };
        (path.rsplit(std::path::is_separator).next().unwrap_or(path), name)
    }
}

fn bound_vars(program: &Program, id: DefId) -> impl Iterator<Item = VarId> {
    program[id].bindings().iter().flat_map(|binding| program.bound_vars(binding.pattern))
}
