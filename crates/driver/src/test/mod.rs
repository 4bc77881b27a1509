//! `refrain test`: each specification that lacks a full proof is run, first on its saved failures
//! and then on generated inputs.

mod errors;
mod output;
mod property;
mod replay;
mod saved;
mod session;

use refrain_diagnostics::{Diagnostic, Kind};
use refrain_verify::Status;
pub use refrain_verify::Trials;

pub use output::{tests_to_json, tests_to_text};
pub use property::{Finding, Property};
pub use saved::FAILURES;

use crate::report::badness;
use crate::{Analysis, Options, Project, Report};
use saved::Saved;
use session::Session;

#[derive(Clone, Copy, Default)]
pub struct TestOptions<'a> {
    pub trials: Trials,
    /// Test the proved specifications too.
    pub all: bool,
    /// Test only the definitions that have this in their `Module.name`.
    pub only: &'a str,
    /// Whether the file of failures is read and written.
    pub saves: bool,
}

#[derive(Default)]
pub struct TestRun {
    /// Each project's own, and then one for each further text that a diagnostic points into.
    pub reports: Vec<Report>,
    pub properties: Vec<Property>,
    /// What was written to a file of failures, or why it could not be.
    pub remarks: Vec<String>,
}

/// Call it inside [`crate::with_all_workers`].
pub fn test(projects: &[Project], options: Options, wanted: TestOptions) -> TestRun {
    let mut run = TestRun::default();
    projects.iter().for_each(|project| run.add(project, options, wanted));
    run
}

impl TestRun {
    fn add(&mut self, project: &Project, options: Options, wanted: TestOptions) {
        let analysis = Analysis::new(project, options);
        let mut report = analysis.check(Options { review: None, ..options });
        report.diagnostics.retain(|it| !is_unfinished_proof(it));
        let saved = if wanted.saves { Saved::read(project) } else { Saved::default() };

        let mut session = Session::new(&saved, wanted);
        session.test(&analysis, &mut report, options);
        let Session { mut properties, elsewhere, failures, stale, .. } = session;
        properties.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        mark_refuted(&mut report, &elsewhere);
        self.reports.push(report);
        self.reports.extend(elsewhere);
        self.reports.push(saved.report(stale));
        self.properties.extend(properties);
        self.remarks.extend(saved.add(&failures));
    }
}

/// Testing is for the time before these are mended.
pub fn is_unfinished_proof(diagnostic: &Diagnostic) -> bool {
    diagnostic.is_error() && matches!(diagnostic.kind(), Kind::Unproved | Kind::Termination)
}

fn mark_refuted(report: &mut Report, elsewhere: &[Report]) {
    let mut refuted = Vec::new();
    for Report { diagnostics, sources, .. } in elsewhere.iter().chain([&*report]) {
        for error in diagnostics.iter().filter(|it| it.kind() == Kind::Refuted) {
            let (file, line) = (&sources[error.span.file].name, sources.start(error.span).line);
            refuted.push((file.clone(), line, error.definition.clone()));
        }
    }
    let Report { definitions, sources, .. } = report;
    for (file, line, name) in refuted {
        let holder = definitions.iter_mut().rfind(|entry| {
            Some(&entry.name) == name.as_ref()
                && sources[entry.span.file].name == file
                && sources.start(entry.span).line <= line
        });
        if let Some(entry) = holder {
            entry.status = std::cmp::max_by_key(entry.status, Status::Refuted, |&it| badness(it));
        }
    }
}
