//! One analysis, and what verifying it has found so far.

use std::collections::BTreeMap;
use std::sync::Arc;

use refrain_diagnostics::{Cancel, Diagnostic, FileId, Span};
use refrain_driver::{Analysis, Crash, Entry, Report, Status, Update};

pub struct Check {
    pub analysis: Arc<Analysis>,
    pub findings: Arc<Findings>,
    pub standing: Standing,
    pub cancel: Cancel,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Current,
    /// Something has changed, perhaps in another project. The next analysis will tell.
    InDoubt,
    /// It has no verdicts any more, and is kept only for its names.
    Stale,
}

#[derive(Clone, Default)]
pub struct Findings {
    /// Syntax and type errors too.
    pub diagnostics: Vec<Diagnostic>,
    pub crashes: Vec<Crash>,
    /// `None` for a name that is being checked.
    statuses: BTreeMap<(Span, String), Option<Status>>,
    /// How many definitions have a verdict.
    pub heard: usize,
    pub is_final: bool,
}

impl Check {
    pub fn new(analysis: Arc<Analysis>) -> Check {
        let names = analysis.names().into_iter();
        let findings = Arc::new(Findings {
            diagnostics: analysis.diagnostics.clone(),
            crashes: Vec::from_iter(analysis.crash.clone()),
            statuses: names.map(|(name, span)| ((span, name.into()), None)).collect(),
            ..Findings::default()
        });
        Check { analysis, findings, standing: Standing::Current, cancel: Cancel::default() }
    }

    pub fn is_current(&self) -> bool {
        self.standing == Standing::Current
    }

    pub fn hear(&mut self, update: Update) {
        let findings = Arc::make_mut(&mut self.findings);
        findings.heard += 1;
        findings.diagnostics.extend(update.diagnostics);
        findings.crashes.extend(update.crash);
        findings.settle(update.entries);
    }

    pub fn finish(&mut self, report: Report) {
        let findings = Arc::make_mut(&mut self.findings);
        (findings.diagnostics, findings.crashes) = (report.diagnostics, report.crashes);
        findings.is_final = true;
        // After a crash, a name may have no verdict.
        findings.statuses.values_mut().for_each(|it| *it = Some(Status::Unproved));
        findings.settle(report.definitions);
    }

    pub fn retire(&mut self) {
        if std::mem::replace(&mut self.standing, Standing::Stale) != Standing::Stale {
            self.cancel.cancel();
            Arc::make_mut(&mut self.findings).statuses.values_mut().for_each(|it| *it = None);
        }
    }
}

impl Drop for Check {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl Findings {
    /// In order of position.
    pub fn statuses(&self, file: FileId) -> impl Iterator<Item = (&str, Span, Option<Status>)> {
        let onwards = self.statuses.range((Span::new(file, 0..0), String::new())..);
        let all = onwards.map(|((span, name), status)| (name.as_str(), *span, *status));
        all.take_while(move |(_, span, _)| span.file == file)
    }

    fn settle(&mut self, entries: Vec<Entry>) {
        self.statuses.extend(entries.into_iter().map(|it| ((it.span, it.name), Some(it.status))));
    }
}
