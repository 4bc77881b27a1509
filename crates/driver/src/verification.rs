//! From an analysis to a report: the verdict of each definition, the most wanted first.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::time::Duration;

use refrain_diagnostics::{Cancel, Cancelled, Diagnostic, Kind, Span, Topic, catch_fault};
use refrain_ir::DefId;
use refrain_verify::{Applications, Examiner, Status, Verifier};

use crate::analysis::attribute_diagnostics;
use crate::entries::Entries;
use crate::preview::Base;
use crate::report::{Task, Time, badness, timed};
use crate::schedule::in_dependency_order;
use crate::{Analysis, Crash, Entry, Report};

/// What has been learnt from one definition.
#[derive(Debug)]
pub struct Update {
    /// The names whose status is now known.
    pub entries: Vec<Entry>,
    pub diagnostics: Vec<Diagnostic>,
    pub crash: Option<Crash>,
}

type Listener<'a> = &'a (dyn Fn(Update) + Sync);

impl Analysis {
    /// Gives `hear` an update for each definition: those at `focus` first, then the others of that
    /// file. The report has the last word, and is the same whatever the focus. A preview stops
    /// after the focus, and its report says nothing.
    pub fn verify(
        &self,
        focus: Option<Span>,
        cancel: &Cancel,
        hear: Listener,
    ) -> Result<Report, Cancelled> {
        self.verify_before(None, focus, cancel, hear)
    }

    pub(crate) fn verify_before(
        &self,
        examiner: Option<&dyn Examiner>,
        focus: Option<Span>,
        cancel: &Cancel,
        hear: Listener,
    ) -> Result<Report, Cancelled> {
        let mut report = Report {
            sources: self.sources.clone(),
            files: self.files.clone(),
            diagnostics: self.diagnostics.clone(),
            crashes: Vec::from_iter(self.crash.clone()),
            times: vec![Time { spent: self.spent, task: Task::Typing }],
            ..Report::default()
        };
        let run = Run { analysis: self, entries: Entries::new(self), examiner, cancel, hear };
        match catch_fault(|| run.complete(focus, &mut report)) {
            Ok(finished) => finished?,
            Err(fault) => report.crashes.push(Crash::of(fault, &self.project, &self.sources)),
        }
        attribute_diagnostics(&self.program, &mut report.diagnostics);
        self.settings.proofs.iter().for_each(|proofs| proofs.end_run());
        Ok(report)
    }

    /// Lends `work` a verifier that knows the earlier proofs. `None` if it is cancelled or crashes.
    pub fn with_verifier<T>(
        &self,
        cancel: &Cancel,
        show_proofs: bool,
        work: impl FnOnce(&Verifier) -> T,
    ) -> Option<T> {
        let options = refrain_verify::Options { show_proofs, ..self.settings.verifier };
        let work = || Crash::catch(String::new, || work(&self.verifier(options)));
        cancel.run(work).ok()?.ok()
    }

    /// One that has every verdict at hand, once the analysis has been verified to the end.
    pub(crate) fn settled_verifier(&self) -> Option<Verifier<'_>> {
        Some(self.verifier(self.settings.verifier).on_top_of(Some(self.findings.get()?), &[]))
    }

    /// The definitions that get a verdict.
    pub(crate) fn wanted(&self) -> Vec<DefId> {
        let is_wanted = |library: bool| self.settings.verifier.verify_library || !library;
        self.program.definitions().filter(|(_, it)| is_wanted(it.library)).map(|it| it.0).collect()
    }

    fn verifier(&self, options: refrain_verify::Options) -> Verifier<'_> {
        // A proof from the cache has nothing to show.
        let proofs = self.settings.proofs.as_deref().filter(|_| !options.show_proofs);
        let verifier = Verifier::new(&self.program, self.modes(), &self.sources, options)
            .with_cache(proofs.map(|proofs| proofs as _));
        match &self.base {
            Some(Base { analysis, replaced }) => {
                verifier.on_top_of(analysis.findings.get(), replaced)
            }
            None => verifier,
        }
    }
}

struct Run<'a> {
    analysis: &'a Analysis,
    entries: Entries<'a>,
    examiner: Option<&'a dyn Examiner>,
    cancel: &'a Cancel,
    hear: Listener<'a>,
}

impl Run<'_> {
    fn complete(&self, focus: Option<Span>, report: &mut Report) -> Result<(), Cancelled> {
        let Analysis { program, settings, base, findings, .. } = self.analysis;
        let (_, spent) = self.cancel.run(|| timed(|| self.analysis.modes()))?;
        report.times.push(Time { spent, task: Task::Modes });

        let edited = focus.map_or_else(Vec::new, |focus| self.entries.definitions_at(focus));

        let fresh = || self.analysis.verifier(settings.verifier).with_examiner(self.examiner);
        let mut verifier = fresh();
        verifier.hurry_to(&edited);
        edited.iter().try_for_each(|&id| self.announce(&verifier, id).map(drop))?;
        if base.is_some() {
            return Ok(());
        }
        if !verifier.stop_hurrying() {
            verifier = fresh();
            edited.iter().try_for_each(|&id| self.cancel.run(|| _ = verifier.verdict(id)))?;
        }

        let ids = self.analysis.wanted();
        let others = ids.iter().filter(|id| edited.binary_search(id).is_err());
        let (near, far): (Vec<DefId>, Vec<DefId>) =
            others.partition(|&&id| focus.is_some_and(|it| it.file == program[id].span.file));
        for ids in [near, far] {
            let times = in_dependency_order(program, &ids, |id| self.announce(&verifier, id));
            for (id, spent) in ids.into_iter().zip(times) {
                report.times.push(Time { spent: spent?, task: Task::Definition(program[id].span) });
            }
        }
        report.cache_misses = verifier.cache_misses();
        self.cancel.run(|| self.conclude(&verifier, &ids, report))?;
        findings.get_or_init(|| verifier.into_findings());
        Ok(())
    }

    /// Gives the time that the verdict took.
    fn announce(&self, verifier: &Verifier, id: DefId) -> Result<Duration, Cancelled> {
        let (verdict, spent) = self.cancel.run(|| timed(|| verifier.verdict(id)))?;
        (self.hear)(Update {
            entries: self.entries.settle(id, verdict.status),
            diagnostics: verdict.diagnostics.clone(),
            crash: self.crash(verifier, id),
        });
        Ok(spent)
    }

    fn conclude(&self, verifier: &Verifier, ids: &[DefId], report: &mut Report) {
        let Report { diagnostics, definitions, crashes, found_lemmas, .. } = report;
        let program = &self.analysis.program;
        let applications = LazyCell::new(|| Applications::new(program, verifier));
        let entries = Entries::new(self.analysis);
        let mut first_failure = None;
        let mut has_refuted = ids.iter().any(|&id| verifier.verdict(id).status == Status::Refuted);
        for &id in ids {
            let verdict = verifier.verdict(id);
            let refute = || applications.refute(verifier, id);
            // A blocked definition is worth running only while no run has shown what is wrong.
            let is_open = verdict.status == Status::Unproved
                || verdict.status == Status::Blocked && !has_refuted;
            let refuted = is_open.then(|| catch_fault(refute)).and_then(|result| {
                // A search that outgrows a limit has only failed to find an input.
                let bug = result.as_ref().err().filter(|fault| !fault.is_limit);
                crashes.extend(bug.map(|fault| self.crash_in(id, fault.message.clone())));
                result.ok()?
            });
            has_refuted |= refuted.is_some();
            let verdict = refuted.as_ref().unwrap_or(verdict);
            crashes.extend(self.crash(verifier, id));
            diagnostics.extend_from_slice(&verdict.diagnostics);
            definitions.extend(entries.settle(id, verdict.status));
            found_lemmas
                .extend(verdict.found_lemmas.iter().map(|it| (program[id].span, it.clone())));
            if badness(verdict.status) > badness(Status::Trusted) {
                first_failure.get_or_insert(id);
            }
        }
        drop_echoes(diagnostics);
        definitions.sort_by(|a, b| (a.span, &a.name).cmp(&(b.span, &b.name)));

        // Success is decided by the errors, so a failure without one must not pass for it.
        let is_explained = !crashes.is_empty() || diagnostics.iter().any(Diagnostic::is_error);
        if let Some(id) = first_failure.filter(|_| !is_explained) {
            crashes.push(self.crash_in(id, "it failed with no error".into()));
        }
    }

    fn crash(&self, verifier: &Verifier, id: DefId) -> Option<Crash> {
        Some(self.crash_in(id, verifier.crash(id)?.to_owned()))
    }

    fn crash_in(&self, id: DefId, message: String) -> Crash {
        let definition = &self.analysis.program[id];
        let topic = Topic { span: definition.span, name: definition.name().map(String::from) };
        Crash::at(topic, &self.analysis.sources, message)
    }
}

/// The predicates of a signature are checked in each module that has it, so one fault of modes comes
/// back at the same place, with the same reasons and perhaps more.
fn drop_echoes(diagnostics: &mut Vec<Diagnostic>) {
    let mut told: HashMap<_, Vec<Vec<Span>>> = HashMap::new();
    diagnostics.retain(|error| {
        let reasons: Vec<_> = error.labels.iter().map(|label| label.span).collect();
        let earlier = told.entry((error.code, error.span)).or_default();
        let is_echo = earlier.iter().any(|it| it.iter().all(|span| reasons.contains(span)));
        earlier.push(reasons);
        error.kind() != Kind::Mode || !is_echo
    });
}
