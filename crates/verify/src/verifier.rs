//! The verdict of each definition, and the totality of each function, each settled once on demand.

use std::cell::LazyCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use refrain_diagnostics::{Diagnostic, FileId, Kind, Sources, catch_fault, deep, working_on};
use refrain_ir::{DefId, ExprId, ExprKind, Hidden, Node, Program, Type, VarId};
use refrain_modes::{Link, Modes, not_total};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::{Cache, Claim, Keys, Memory};
use crate::demands::makes_demands;
use crate::examiner::{Examiner, Subject};
use crate::prove::{Failure, Prover};
use crate::refute::{Phase, Refuter, is_runnable};
use crate::report::Reporter;
use crate::symbolic::{Earlier, Executor, Goal};
use crate::unreached::unreached;
use crate::{Options, Status, Verdict};

/// Why a function is not total, if it is not.
type Totality = Result<(), Vec<Link>>;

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

/// What came of a definition's obligations.
#[derive(Default)]
struct Attempt {
    diagnostics: Vec<Diagnostic>,
    /// Some obligation failed only for another definition's error.
    is_held_up: bool,
    /// The automatic lemmas of the proof that pass their status on.
    relied_on: Vec<DefId>,
    found_lemmas: Vec<String>,
    needs_list_bound: Option<refrain_diagnostics::Span>,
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
        }
        let name = definition.name().map(String::from);
        for diagnostic in &mut diagnostics {
            let holder =
                definition.names.iter().rfind(|(_, span)| span.start <= diagnostic.span.start);
            let is_group = definition.bindings().len() > 1;
            diagnostic.definition =
                holder.filter(|_| is_group).map(|(name, _)| name.to_string()).or(name.clone());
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

    /// The errors of a definition that needs a function to be total, where no proof shows that.
    fn failed_reliances(&self, id: DefId) -> Vec<Diagnostic> {
        let program = self.program;
        let mut seen = FxHashSet::default();
        let mut errors = Vec::new();
        for reliance in
            self.modes.reliances(id).iter().filter(|reliance| seen.insert(reliance.function))
        {
            if let Err(reasons) = self.totality(reliance.function) {
                let links =
                    [&[Link::Uses(reliance.used_at, reliance.function)], &reasons[..]].concat();
                errors.push(not_total(program, reliance.demand, &links));
            }
        }
        // Callers take a library function at its word that it raises only when it says.
        let named = program.defined_vars(id);
        for var in named.filter(|&var| self.modes.is_guarded(program, var)) {
            if let Err(reasons) = self.judge_totality(var) {
                let demand = refrain_modes::Demand {
                    cause: refrain_modes::Cause::Declared(var),
                    span: program[var].span,
                };
                errors.push(not_total(program, demand, &reasons));
            }
        }
        errors
    }

    /// With `operations`, it is for the proof that none of them fails.
    fn prover(&self, id: DefId, operations: Option<FxHashSet<ExprId>>) -> Prover<'_> {
        let mut prover = Prover::new(Executor::new(self.program, self.modes, self, id, operations));
        if self.examiner.is_some() {
            prover.solver.start_recording();
        }
        prover
    }

    /// An objection is a crash like any other, which leaves the definition without a proof.
    fn submit(&self, prover: &Prover, id: DefId, total: Option<VarId>) {
        let Some(examiner) = self.examiner else { return };
        let definition = &self.program[id];
        let first_name = definition.names.first().map_or("_", |(name, _)| name.as_str());
        let name = total.map_or(first_name, |var| self.program[var].name.as_str());
        let (span, is_totality) = (definition.span, total.is_some());
        let subject = Subject { name, span, sources: self.sources, is_totality };
        let queries = prover.solver.recorded(&prover.executor.terms);
        examiner.examine(subject, &queries).unwrap_or_else(|objection| panic!("{objection}"));
    }

    /// A prover of their own makes them the same whether or not the proof came from the cache.
    fn warnings(&self, definition: DefId) -> Vec<Diagnostic> {
        let reporter = Reporter { program: self.program, sources: self.sources, definition };
        let places = unreached(&mut self.prover(definition, None), self.sources, definition);
        places.into_iter().map(|place| reporter.unreached(place)).collect()
    }

    fn verify(&self, id: DefId, is_refined: bool) -> Attempt {
        let is_brief = self.options.is_brief;
        if self.recalls(Claim::Holds(id)) {
            return Attempt::default();
        } else if self
            .memory
            .as_ref()
            .is_some_and(|it| it.knows(Claim::HoldsWithWarnings(id), self))
        {
            return Attempt { diagnostics: self.warnings(id), ..Attempt::default() };
        }
        let mut prover = self.prover(id, None);
        if is_brief {
            prover.shorten_search();
        }
        let reporter = Reporter { program: self.program, sources: self.sources, definition: id };

        let must_not_fail = |operation| self.modes.must_not_fail(operation);
        let mut refuter =
            LazyCell::new(|| Refuter::new(self.program, self.sources, &must_not_fail, self, id));
        let mut failures = prover.failures_on_trial(|_| true, &mut |it| refuter.breaks(it));
        let mut refutations = Vec::new();
        if !failures.is_empty() {
            refutations = refuter.search(&mut prover, &failures, Phase::Quick);
        }
        // The long search waits until no run has shown that it is in vain.
        if refutations.is_empty() {
            failures = prover.without_inductions(failures);
        }
        if refutations.is_empty() && !failures.is_empty() && !is_brief {
            refutations = refuter.search(&mut prover, &failures, Phase::Deep);
        }
        self.submit(&prover, id, None);
        if failures.is_empty() {
            let relied_on = prover.executor.lemmas.relied_on.iter().copied().collect();
            let needs_list_bound = prover.needs_list_bound;
            let mut attempt = Attempt { relied_on, needs_list_bound, ..Attempt::default() };
            if self.options.show_proofs {
                attempt.found_lemmas = prover.lemma_sources(self.sources);
            }
            if is_refined && !is_brief && !unreached(&mut prover, self.sources, id).is_empty() {
                attempt.diagnostics = self.warnings(id);
                self.keep(Claim::HoldsWithWarnings(id), &prover);
            } else {
                self.keep(Claim::Holds(id), &prover);
            }
            return attempt;
        }

        let mut diagnostics: Vec<_> =
            refutations.iter().map(|found| reporter.refuted(found)).collect();
        // A run stops at the first thing that it breaks, so it says nothing of the others.
        let open = failures
            .iter()
            .filter(|failure| refutations.is_empty() || !is_runnable(&failure.obligation));
        let (held_up, own): (Vec<&Failure>, Vec<_>) =
            open.partition(|failure| failure.needs_failed_definition);
        let mut sites = FxHashSet::default();
        let own = own.into_iter().filter(|failure| sites.insert(failure.obligation.site));
        diagnostics.extend(own.map(|failure| reporter.unproved(failure)));
        if !diagnostics.is_empty() {
            self.memory.iter().for_each(|memory| memory.keep_failure(id, self));
        }
        Attempt { diagnostics, is_held_up: !held_up.is_empty(), ..Attempt::default() }
    }

    fn totality(&self, global: VarId) -> &Totality {
        if let Some(totality) = self.base.and_then(|base| base.totality.get(&global)?.get()) {
            return totality;
        }
        self.findings.totality[&global].get_or_init(|| {
            let definition = self.program[global].definition.expect("it is top-level");
            // Its users are blocked in any case, and get no error on its account.
            if self.has_failed(definition) {
                Ok(())
            } else if let Some(site) = self.verdict(definition).needs_list_bound {
                let reason = "is proved only for lists that fit in memory".to_owned();
                Err(vec![Link::Does(site, reason)])
            } else {
                deep(|| self.judge_totality(global))
            }
        })
    }

    fn judge_totality(&self, global: VarId) -> Totality {
        let program = self.program;
        let definition = program[global].definition.expect("it is top-level");
        let Some(conditions) = self.modes.conditions(global) else {
            return Err(vec![Link::Does(
                program[global].span,
                "has an effect, or may not end".to_owned(),
            )]);
        };
        for (used, span) in conditions.globals {
            if program[used].definition != Some(definition)
                && let Err(reasons) = self.totality(used)
            {
                return Err([Link::Uses(span, used)]
                    .into_iter()
                    .chain(reasons.iter().take(8).cloned())
                    .collect());
            }
        }
        if conditions.operations.is_empty() || self.recalls(Claim::IsTotal(global)) {
            return Ok(());
        }
        let operations: FxHashSet<ExprId> = conditions.operations.into_iter().collect();
        let mut prover = self.prover(definition, Some(operations));
        let failures = prover.failures(|goal| matches!(goal, Goal::Safe(_) | Goal::Ends(_)));
        self.submit(&prover, definition, Some(global));
        match failures.first() {
            Some(failure) => Err(vec![crate::report::may_raise(program, &failure.obligation)]),
            None => {
                self.keep(Claim::IsTotal(global), &prover);
                Ok(())
            }
        }
    }

    fn guesses_failure(&self, id: DefId) -> bool {
        let may_guess = !self.urgent.is_empty() && !self.urgent.contains(&id);
        let memory = self.memory.as_ref().filter(|_| may_guess);
        let guesses = memory.is_some_and(|memory| memory.recalls_failure(id, self));
        self.has_guessed.fetch_or(guesses, Ordering::Relaxed);
        guesses
    }

    fn recalls(&self, claim: Claim) -> bool {
        self.memory.as_ref().is_some_and(|memory| memory.recalls(claim, self))
    }

    fn keep(&self, claim: Claim, proof: &Prover) {
        // A key does not tell that the proof has made its function partial.
        let is_kept = !self.options.is_brief && proof.needs_list_bound.is_none();
        let memory = self.memory.iter().filter(|_| is_kept);
        memory.for_each(|memory| memory.keep(claim, &proof.executor, self));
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
