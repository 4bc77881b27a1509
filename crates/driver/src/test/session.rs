//! Testing the properties of one project, and gathering what is to be reported and saved.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use refrain_diagnostics::{Diagnostic, Kind, Sources};
use refrain_verify::{
    Replayed, Status, Tested, Unrunnable, Verifier, failing_call, failing_switches,
};
use rustc_hash::FxHashSet;

use super::property::{Candidate, Finding, Property, Site, candidates};
use super::replay::{Replay, Request, SWITCHES, replay};
use super::saved::{Entry, Saved};
use super::{TestOptions, errors};
use crate::analysis::attribute_diagnostics;
use crate::{Analysis, Crash, Options, Report};

pub struct Session<'a> {
    saved: &'a Saved,
    wanted: TestOptions<'a>,
    pub properties: Vec<Property>,
    /// The failures whose spans are of an edited text.
    pub elsewhere: Vec<Report>,
    /// The new inputs to save.
    pub failures: BTreeSet<Entry>,
    /// Warnings about saved inputs.
    pub stale: Vec<Diagnostic>,
    /// The faults that have been reported: several properties may run into one.
    reported: FxHashSet<(String, u32, u32, String)>,
}

impl<'a> Session<'a> {
    pub fn new(saved: &'a Saved, wanted: TestOptions<'a>) -> Self {
        let (properties, elsewhere, failures, stale, reported) = Default::default();
        Session { saved, wanted, properties, elsewhere, failures, stale, reported }
    }

    pub fn test(&mut self, analysis: &Analysis, report: &mut Report, options: Options) {
        let Some(verifier) = analysis.settled_verifier() else { return };
        let mut all = candidates(analysis, &verifier, self.wanted);
        let needs_instance = |it: &Candidate| it.unrunnable == Some(Unrunnable::NeverApplied);
        let is_wanted = |it: &Candidate| it.path.contains(self.wanted.only);
        let mut known: FxHashSet<String> = all.iter().flat_map(Candidate::keys).collect();
        let unwanted: Vec<_> = all.extract_if(.., |it| !is_wanted(it)).collect();
        let has_use = |it: &Candidate| it.is_due || self.saved.entries().next().is_some();
        let is_worthwhile = all.iter().any(|it| needs_instance(it) && has_use(it));
        if let Some(instances) = is_worthwhile.then(|| analysis.with_instances()).flatten() {
            let mut checked = instances.check(Options { review: None, ..options });
            if let Some(verifier) = instances.settled_verifier() {
                let mut applied = candidates(&instances, &verifier, self.wanted);
                known.extend(applied.iter().flat_map(Candidate::keys));
                let waiting = all.iter().filter(|it| needs_instance(it));
                applied
                    .retain(|it| !needs_instance(it) && waiting.clone().any(|w| w.path == it.path));
                all.retain(|it| applied.iter().all(|other| other.path != it.path));
                checked.definitions.clear();
                checked.diagnostics.retain(|error| applied.iter().any(|it| is_about(error, it)));
                self.test_each(&instances, &verifier, &applied, &mut checked, options);
                self.elsewhere.push(checked);
            }
        }

        self.notice_orphans(analysis, &known);
        report.diagnostics.retain(|error| unwanted.iter().all(|it| !is_about(error, it)));
        options.review.inspect(|review| review(analysis, report));
        self.test_each(analysis, &verifier, &all, report, options);
    }

    fn test_each(
        &mut self,
        analysis: &Analysis,
        verifier: &Verifier,
        candidates: &[Candidate],
        report: &mut Report,
        options: Options,
    ) {
        report.diagnostics.iter().for_each(|error| _ = self.is_news(error, &analysis.sources));
        let mut properties: Vec<_> = candidates.iter().map(|it| untested(analysis, it)).collect();
        let mut found = Vec::new();
        for (candidate, property) in candidates.iter().zip(&mut properties) {
            for error in report.diagnostics.iter().filter(|it| is_about(it, candidate)) {
                property.finding = Finding::Failed;
                found.extend(candidate.callees.iter().filter_map(|site| request(site, error)));
            }
        }
        self.replay_saved(analysis, candidates, &mut properties);

        let trials = self.wanted.trials;
        let is_due = |it: &Candidate| it.is_due && !it.is_axiom && it.status != Status::Invalid;
        let due = (candidates.iter().zip(&properties)).map(|(it, property)| {
            (is_due(it) && property.finding != Finding::Failed).then_some(it)
        });
        let due: Vec<_> = due.collect();
        options.progress.inspect(|progress| progress.expect(due.iter().flatten().count()));
        let test = |candidate: &Candidate| {
            let run = |site: &Site| verifier.test_property(site.callee, trials);
            let tested = Crash::catch(
                || format!("the test of `{}`", candidate.path),
                || until_failure(candidate.callees.iter().map(run)),
            );
            options.progress.inspect(|progress| progress.advance());
            tested
        };
        let results: Vec<_> = due.par_iter().with_max_len(1).map(|it| it.map(test)).collect();

        for ((candidate, mut property), result) in candidates.iter().zip(properties).zip(results) {
            match result {
                Some(Ok(results)) => {
                    let mut failures = candidate.callees.iter().zip(&results);
                    found.extend(
                        failures.find_map(|(site, it)| request(site, it.failure.as_ref()?)),
                    );
                    let diagnostics = conclude(candidate, &mut property, results, trials.steps);
                    let is_news = |it: &Diagnostic| self.is_news(it, &analysis.sources);
                    report.diagnostics.extend(diagnostics.into_iter().filter(is_news));
                }
                Some(Err(crash)) => report.crashes.push(crash),
                None => {}
            }
            if candidate.is_due || property.saved > 0 || property.finding == Finding::Failed {
                self.properties.push(property);
            }
        }
        attribute_diagnostics(&analysis.program, &mut report.diagnostics);
        self.keep(analysis, found);
    }

    fn replay_saved(
        &mut self,
        analysis: &Analysis,
        candidates: &[Candidate],
        properties: &mut [Property],
    ) {
        let (mut requests, mut owners) = (Vec::new(), Vec::new());
        for (entry, line) in self.saved.entries() {
            // Of two with one name, the later is the one that the text means.
            let owner = candidates.iter().enumerate().rev().find_map(|(index, candidate)| {
                Some((index, candidate.callees.iter().find(|site| site.key == entry.key)?))
            });
            if let Some((index, site)) = owner {
                requests.push(Request { site: site.clone(), call: entry.call.clone() });
                owners.push((index, *line));
            }
        }
        let replays = replay(analysis, &requests, self.wanted.trials.steps);
        for ((index, line), replay) in owners.into_iter().zip(replays) {
            let property = &mut properties[index];
            match replay {
                Replay::Ran(Replayed::Passed, _) => {
                    property.saved += 1;
                    if property.finding != Finding::Failed {
                        property.finding = Finding::Passed;
                    }
                }
                Replay::Ran(Replayed::Failed(error), sources) => {
                    property.saved += 1;
                    property.finding = Finding::Failed;
                    self.report_elsewhere(*error, sources);
                }
                _ if candidates[index].status == Status::Invalid => {}
                Replay::Ran(Replayed::Misfit, _) => self.stale.push(errors::misfit(line)),
                Replay::Ran(Replayed::Halted(why), _) => self.stale.push(errors::halted(line, why)),
                Replay::Rejected(why) => self.stale.push(errors::ill_typed(line, &why)),
            }
        }
    }

    /// Saves the inputs whose text is seen to fail again.
    fn keep(&mut self, analysis: &Analysis, mut found: Vec<Request>) {
        let entry = |it: &Request| Entry { key: it.site.key.clone(), call: it.call.clone() };
        found.retain(|it| self.wanted.saves && !self.saved.has(&entry(it)));
        for (request, replay) in
            found.iter().zip(replay(analysis, &found, self.wanted.trials.steps))
        {
            if matches!(replay, Replay::Ran(Replayed::Failed(_), _)) {
                self.failures.insert(entry(request));
            }
        }
    }

    /// An entry of a module that this run has not read is left in peace.
    fn notice_orphans(&mut self, analysis: &Analysis, known: &FxHashSet<String>) {
        let is_read = |module: &str| analysis.program.units.iter().any(|(name, _)| name == module);
        let is_whole = analysis.diagnostics.iter().all(|it| !it.is_error());
        for (entry, line) in self.saved.entries().filter(|(entry, _)| !known.contains(&entry.key)) {
            let is_of = |name: &&String| entry.key.starts_with(&format!("{name}."));
            let module = analysis.project.modules.keys().find(is_of);
            if is_whole
                && entry.key.contains(self.wanted.only)
                && module.is_none_or(|it| is_read(it))
            {
                self.stale.push(errors::orphan(*line, &entry.key));
            }
        }
    }

    fn report_elsewhere(&mut self, error: Diagnostic, sources: Arc<Sources>) {
        if self.is_news(&error, &sources) {
            self.elsewhere.push(Report { sources, diagnostics: vec![error], ..Report::default() });
        }
    }

    fn is_news(&mut self, error: &Diagnostic, sources: &Sources) -> bool {
        let (file, at) = (sources[error.span.file].name.clone(), sources.start(error.span));
        self.reported.insert((file, at.line, at.column, error.message.clone()))
    }
}

fn untested(analysis: &Analysis, candidate: &Candidate) -> Property {
    Property {
        name: candidate.name.clone(),
        file: analysis.sources[candidate.span.file].name.clone(),
        line: analysis.sources.start(candidate.span).line,
        finding: Finding::NotRun(errors::why_not_run(candidate)),
        cases: 0,
        discarded: 0,
        cut_off: 0,
        saved: 0,
    }
}

/// Whether it is a refutation that the verifier found in this definition.
fn is_about(error: &Diagnostic, candidate: &Candidate) -> bool {
    error.kind() == Kind::Refuted
        && matches!(candidate.status, Status::Refuted | Status::Unproved)
        && error.span.file == candidate.span.file
        && error.definition.as_ref().map_or(candidate.name == "_", |it| *it == candidate.name)
}

fn request(site: &Site, error: &Diagnostic) -> Option<Request> {
    site.callee.function?;
    let schedule = failing_switches(error).map(|it| format!(" {SWITCHES}{it} *)"));
    let call = failing_call(error)?.to_owned() + &schedule.unwrap_or_default();
    Some(Request { site: site.clone(), call })
}

fn until_failure(runs: impl Iterator<Item = Tested>) -> Vec<Tested> {
    let mut results: Vec<Tested> = Vec::new();
    for tested in runs {
        let has_failed = tested.failure.is_some();
        results.push(tested);
        if has_failed {
            break;
        }
    }
    results
}

/// Adds up the tests of one name's functions, and gives what is to be said of them.
fn conclude(
    candidate: &Candidate,
    property: &mut Property,
    results: Vec<Tested>,
    steps: u64,
) -> Vec<Diagnostic> {
    for tested in &results {
        property.cases += tested.cases;
        property.discarded += tested.discarded;
        property.cut_off += tested.cut_off;
    }
    let long_call = results.iter().find_map(|it| it.long_call.as_deref());
    let is_barren = |it: &Tested| it.cases == 0 && it.obstacle.is_none();
    let mut diagnostics = Vec::new();
    if let Some(failure) = results.iter().find_map(|it| it.failure.clone()) {
        property.finding = Finding::Failed;
        diagnostics.push(failure);
    } else if property.cases > 0 {
        property.finding = Finding::Passed;
        let is_cut = property.cut_off > 0;
        diagnostics.extend(is_cut.then(|| errors::cut_off(candidate, property, long_call, steps)));
    } else if results.iter().any(is_barren) {
        property.finding = Finding::NoValidCase;
        diagnostics.push(errors::no_valid_case(candidate, property, long_call, steps));
    } else if let Some(obstacle) = results.iter().find_map(|it| it.obstacle) {
        property.finding = Finding::NotRun(errors::obstacle(obstacle).to_owned());
        property.discarded = 0;
    }
    diagnostics
}
