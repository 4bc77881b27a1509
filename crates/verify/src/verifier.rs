//! The verdict of each definition, settled once on demand from its own proof and the verdicts of what it uses.

mod attempt;
mod totality;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use refrain_diagnostics::{Diagnostic, FileId, Kind, Sources, catch_fault, deep, working_on};
use refrain_ir::{DefId, ExprId, ExprKind, Hidden, Node, Program, Type, VarId};
use refrain_modes::Modes;
use rustc_hash::{FxHashMap, FxHashSet};

use self::attempt::Attempt;
use self::totality::Totality;
use crate::cache::{Cache, Keys, Memory};
use crate::demands::makes_demands;
use crate::examiner::Examiner;
use crate::refute::Refuter;
use crate::report::Reporter;
use crate::symbolic::Earlier;
use crate::unreached::stubs;
use crate::{Options, Status, Verdict};

pub struct Verifier<'p> {
    pub(crate) program: &'p Program,
    pub(crate) modes: &'p Modes,
    pub(crate) sources: &'p Sources,
    options: Options,
    findings: Findings,
    base: Option<&'p Findings>,
    memory: Option<Memory<'p>>,
    examiner: Option<&'p dyn Examiner>,
    /// See [`Verifier::hurry_to`].
    urgent: Vec<DefId>,
    has_guessed: AtomicBool,
    library_files: FxHashSet<FileId>,
}

/// All that a verifier has worked out.
pub struct Findings {
    settled: FxHashMap<DefId, OnceLock<Settled>>,
    totality: FxHashMap<VarId, OnceLock<Totality>>,
    keys: Keys,
}

impl Findings {
    pub fn verdict(&self, definition: DefId) -> Option<&Verdict> {
        Some(&self.settled.get(&definition)?.get()?.verdict)
    }
}

struct Settled {
    verdict: Verdict,
    /// Whether its users must be verified on account of a refinement in it, or in what it uses.
    refines_users: bool,
    /// The message of a panic, which makes it invalid.
    crash: Option<String>,
    /// It is, or uses, a type that is too large to check. Each user would only find that out again.
    has_huge_type: bool,
}

impl Settled {
    fn failed(status: Status) -> Settled {
        let verdict = Verdict::new(status, Vec::new());
        Settled { verdict, refines_users: true, crash: None, has_huge_type: false }
    }
}

impl<'p> Verifier<'p> {
    pub fn new(
        program: &'p Program,
        modes: &'p Modes,
        sources: &'p Sources,
        options: Options,
    ) -> Self {
        let bindings = program.definitions().flat_map(|(_, definition)| definition.bindings());
        let globals = bindings.flat_map(|binding| program.bound_vars(binding.pattern));
        Verifier {
            program,
            modes,
            sources,
            options,
            findings: Findings {
                settled: program.definitions().map(|(id, _)| (id, OnceLock::new())).collect(),
                totality: globals.map(|var| (var, OnceLock::new())).collect(),
                keys: Keys::default(),
            },
            base: None,
            memory: None,
            examiner: None,
            urgent: Vec::new(),
            has_guessed: false.into(),
            library_files: (program.definitions().map(|(_, definition)| definition))
                .filter(|definition| definition.library)
                .map(|definition| definition.span.file)
                .collect(),
        }
    }

    pub fn with_cache(self, cache: Option<&'p dyn Cache>) -> Self {
        let memory = cache.map(|cache| Memory::new(self.program, self.modes, self.sources, cache));
        Verifier { memory, ..self }
    }

    /// A proof from the cache has no queries to show, so an examiner displaces the cache.
    pub fn with_examiner(self, examiner: Option<&'p dyn Examiner>) -> Self {
        Verifier { examiner, memory: self.memory.filter(|_| examiner.is_none()), ..self }
    }

    pub fn into_findings(self) -> Findings {
        Findings { keys: self.memory.map(Memory::into_keys).unwrap_or_default(), ..self.findings }
    }

    /// For a program that only adds definitions to an earlier one, in place of those of the files
    /// that are `replaced`. It is no program that the user wrote, so its proofs are not remembered.
    pub fn on_top_of(self, base: Option<&'p Findings>, replaced: &'p [FileId]) -> Self {
        let keys = base.map(|base| &base.keys);
        Verifier { base, memory: self.memory.map(|it| it.on_top_of(keys, replaced)), ..self }
    }

    /// So as to reach these definitions sooner, takes any other that failed before to fail again,
    /// and gives it no diagnostics. That can only block its users.
    pub fn hurry_to(&mut self, definitions: &[DefId]) {
        self.urgent = definitions.to_vec();
    }

    /// Whether its verdicts are all as they would have been with no hurry.
    pub fn stop_hurrying(&mut self) -> bool {
        self.urgent.clear();
        !*self.has_guessed.get_mut()
    }

    /// How many proofs were wanted from the cache so far, and had to be attempted.
    pub fn cache_misses(&self) -> usize {
        self.memory.as_ref().map_or(0, Memory::misses)
    }

    /// First settles the definitions that this one uses, or waits for the threads that are at them.
    pub fn verdict(&self, definition: DefId) -> &Verdict {
        &self.settled(definition).verdict
    }

    /// The fault in Refrain, if one kept this definition from a verdict.
    pub fn crash(&self, definition: DefId) -> Option<&str> {
        self.settled(definition).crash.as_deref()
    }

    /// What running a definition on small inputs breaks. If it is proved, anything is a bug in Refrain.
    pub fn test(&self, definition: DefId) -> Vec<Diagnostic> {
        let must_not_fail = |operation| self.modes.must_not_fail(operation);
        let found =
            Refuter::new(self.program, self.sources, &must_not_fail, self, definition).test();
        let reporter = Reporter { program: self.program, sources: self.sources, definition };
        found.iter().map(|refutation| reporter.refuted(refutation)).collect()
    }

    fn settled(&self, definition: DefId) -> &Settled {
        if let Some(settled) = self.base.and_then(|base| base.settled.get(&definition)?.get()) {
            return settled;
        }
        self.findings.settled[&definition].get_or_init(|| {
            let (program, sources) = (self.program, self.sources);
            let (span, name) = (program[definition].span, program[definition].name());
            let settle = || working_on(span, name, || deep(|| self.settle(definition)));
            catch_fault(settle).unwrap_or_else(|fault| {
                let mut settled = Settled::failed(Status::Invalid);
                if fault.is_limit {
                    let reporter = Reporter { program, sources, definition };
                    settled.verdict.diagnostics.push(reporter.too_large(&fault.message));
                    settled.has_huge_type = program[definition].bindings().is_empty();
                } else {
                    settled.crash = Some(fault.message);
                }
                settled
            })
        })
    }

    fn settle(&self, id: DefId) -> Settled {
        let (program, definition) = (self.program, &self.program[id]);
        let mut used: Vec<_> = program
            .dependencies(id)
            .into_iter()
            .chain(definition.original)
            .chain(program.promised_lemmas(id))
            .map(|used| self.settled(used))
            .collect();
        let has =
            |wanted: &dyn Fn(Node) -> bool| program.descendants(Node::Definition(id)).any(wanted);
        let inherits = used.iter().any(|used| used.refines_users);
        let is_refined = inherits || has(&|node| self.refinement_at(node).is_some());
        let is_users_own =
            |node| self.refinement_at(node).is_some_and(|it| !self.is_in_library(it));
        let refines_users = is_refined
            && (!definition.library && (inherits || has(&is_users_own))
                || makes_demands(program, definition));

        let has_huge_type = used.iter().any(|used| used.has_huge_type);
        let is_copy = definition.original.is_some();
        let mut needs_list_bound =
            definition.original.and_then(|original| self.verdict(original).needs_list_bound);
        let mut diagnostics = self.modes.diagnostics(id).to_vec();
        let (mut is_held_up, mut found_lemmas, mut relied_on) = (false, Vec::new(), Vec::new());
        if !definition.broken && !is_copy && (!definition.library || self.options.verify_library) {
            if diagnostics.is_empty() {
                diagnostics = self.failed_reliances(id);
            }
            let is_open = diagnostics.is_empty() && !has_huge_type;
            if is_open && (is_refined || has(&|node| self.has_obligation(node))) {
                if self.guesses_failure(id) {
                    return Settled::failed(Status::Unproved);
                }
                Attempt { diagnostics, is_held_up, relied_on, found_lemmas, needs_list_bound } =
                    self.verify(id, is_refined);
                used.extend(relied_on.iter().map(|&lemma| self.settled(lemma)));
            }
            let reporter = Reporter { program, sources: self.sources, definition: id };
            diagnostics.extend(stubs(program, id).map(|(var, code)| reporter.stub(var, code)));
        }
        let is_group = definition.bindings().len() > 1;
        for diagnostic in &mut diagnostics {
            let name =
                if is_group { definition.name_at(diagnostic.span) } else { definition.name() };
            diagnostic.definition = name.map(String::from);
        }

        let reports =
            |kind| diagnostics.iter().any(|found| found.is_error() && found.kind() == kind);
        let uses = |wanted: fn(Status) -> bool| used.iter().any(|used| wanted(used.verdict.status));
        let is_test = |node| matches!(node, Node::Expr(id) if matches!(program[id].kind, ExprKind::Assume { .. }));
        let is_axiom = |node| matches!(node, Node::Expr(id) if matches!(program[id].kind, ExprKind::Hidden(Hidden::Trusted)));
        let status = if definition.broken || reports(Kind::Mode) {
            Status::Invalid
        } else if reports(Kind::Refuted) {
            Status::Refuted
        } else if diagnostics.iter().any(Diagnostic::is_error) {
            Status::Unproved
        } else if is_held_up || uses(|status| status.is_failure() || status == Status::Blocked) {
            Status::Blocked
        } else if uses(|status| status == Status::Trusted) || has(&is_axiom) {
            Status::Trusted
        } else if uses(|status| status == Status::Tested) || has(&is_test) {
            Status::Tested
        } else {
            Status::Proved
        };
        let verdict =
            Verdict { status, diagnostics, found_lemmas, lemmas_used: relied_on, needs_list_bound };
        Settled { verdict, refines_users, crash: None, has_huge_type }
    }

    /// The predicate, if the node is a refined type.
    fn refinement_at(&self, node: Node) -> Option<ExprId> {
        let Node::Type(ty) = node else { return None };
        let Type::Refined(refinement) = self.program[ty] else { return None };
        Some(refinement.predicate)
    }

    /// Plain code holds such a predicate when it takes its type from a call of the library.
    fn is_in_library(&self, predicate: ExprId) -> bool {
        self.library_files.contains(&self.program[predicate].span.file)
    }

    /// The obligations that need no refinement to arise.
    fn has_obligation(&self, node: Node) -> bool {
        let program = self.program;
        program
            .bindings_at(node)
            .iter()
            .any(|binding| !binding.measure.is_empty() || binding.claims_of_calls())
            || matches!(node, Node::Expr(id) if self.modes.safety(id).is_some()
                || program[id].kind.loop_spec().is_some_and(|spec| spec.parts().next().is_some())
                || matches!(program[id].kind, ExprKind::Prove(_) | ExprKind::Unreachable))
    }

    fn guesses_failure(&self, id: DefId) -> bool {
        let may_guess = !self.urgent.is_empty() && !self.urgent.contains(&id);
        let memory = self.memory.as_ref().filter(|_| may_guess);
        let guesses = memory.is_some_and(|memory| memory.recalls_failure(id, self));
        self.has_guessed.fetch_or(guesses, Ordering::Relaxed);
        guesses
    }
}

impl Earlier for Verifier<'_> {
    fn has_failed(&self, definition: DefId) -> bool {
        let mut copies = std::iter::successors(Some(definition), |&id| self.program[id].original);
        copies.any(|id| self.verdict(id).status.is_failure())
    }

    fn holds(&self, definition: DefId) -> bool {
        matches!(self.verdict(definition).status, Status::Proved | Status::Tested | Status::Trusted)
    }

    fn status(&self, definition: DefId) -> Status {
        self.verdict(definition).status
    }

    fn is_total(&self, global: VarId) -> bool {
        self.totality(global).is_ok()
    }
}
