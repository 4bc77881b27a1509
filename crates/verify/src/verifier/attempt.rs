//! One attempt at a definition's obligations: the cache, then proof and refutation by turns.

use std::cell::LazyCell;

use refrain_diagnostics::{Diagnostic, Span};
use refrain_ir::{DefId, ExprId, VarId};
use rustc_hash::FxHashSet;

use super::Verifier;
use crate::cache::Claim;
use crate::examiner::Subject;
use crate::prove::{Failure, Prover};
use crate::refute::{Phase, Refuter, is_runnable};
use crate::report::Reporter;
use crate::symbolic::Executor;
use crate::unreached::unreached;

/// What came of a definition's obligations.
#[derive(Default)]
pub(super) struct Attempt {
    pub diagnostics: Vec<Diagnostic>,
    /// Some obligation failed only for another definition's error.
    pub is_held_up: bool,
    /// The automatic lemmas of the proof that pass their status on.
    pub relied_on: Vec<DefId>,
    pub found_lemmas: Vec<String>,
    pub needs_list_bound: Option<Span>,
}

impl Verifier<'_> {
    pub(super) fn verify(&self, id: DefId, is_refined: bool) -> Attempt {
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

    /// A prover of their own makes them the same whether or not the proof came from the cache.
    fn warnings(&self, definition: DefId) -> Vec<Diagnostic> {
        let reporter = Reporter { program: self.program, sources: self.sources, definition };
        let places = unreached(&mut self.prover(definition, None), self.sources, definition);
        places.into_iter().map(|place| reporter.unreached(place)).collect()
    }

    /// With `operations`, it is for the proof that none of them fails.
    pub(super) fn prover(&self, id: DefId, operations: Option<FxHashSet<ExprId>>) -> Prover<'_> {
        let mut prover = Prover::new(Executor::new(self.program, self.modes, self, id, operations));
        if self.examiner.is_some() {
            prover.solver.start_recording();
        }
        prover
    }

    /// An objection is a crash like any other, which leaves the definition without a proof.
    pub(super) fn submit(&self, prover: &Prover, id: DefId, total: Option<VarId>) {
        let Some(examiner) = self.examiner else { return };
        let definition = &self.program[id];
        let first_name = definition.name().unwrap_or("_");
        let name = total.map_or(first_name, |var| self.program[var].name.as_str());
        let (span, is_totality) = (definition.span, total.is_some());
        let subject = Subject { name, span, sources: self.sources, is_totality };
        let queries = prover.solver.recorded(&prover.executor.terms);
        examiner.examine(subject, &queries).unwrap_or_else(|objection| panic!("{objection}"));
    }

    pub(super) fn recalls(&self, claim: Claim) -> bool {
        self.memory.as_ref().is_some_and(|memory| memory.recalls(claim, self))
    }

    pub(super) fn keep(&self, claim: Claim, proof: &Prover) {
        // A key does not tell that the proof has made its function partial.
        let is_kept = !self.options.is_brief && proof.needs_list_bound.is_none();
        let memory = self.memory.iter().filter(|_| is_kept);
        memory.for_each(|memory| memory.keep(claim, &proof.executor, self));
    }
}
