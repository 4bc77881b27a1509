//! A project's way through the stages.

use std::path::Path;

use rayon::prelude::*;
use refrain_diagnostics::Cancel;
use refrain_ir::Program;

use crate::cache::LastRun;
use crate::{Analysis, Error, Project, Report, Smt, with_workers};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Take an interface that has no implementation on trust.
    pub interfaces: bool,
    /// The standard library is otherwise taken as proved, since the tests prove it.
    pub verify_library: bool,
    /// Report the lemmas that the search finds. A proof from the cache has none.
    pub show_proofs: bool,
    /// Record what each name means, for an editor.
    pub index: bool,
    /// The folder that remembers successes from one run to the next.
    pub cache: Option<&'a Path>,
    pub progress: Option<&'a dyn Progress>,
    /// Is shown every query, so no proof comes from the cache.
    pub smt: Option<&'a Smt>,
    /// Adds advice to a finished report.
    pub review: Option<fn(&Analysis, &mut Report)>,
}

/// Hears how far the work has come, in definitions.
pub trait Progress: Sync {
    fn expect(&self, count: usize);
    fn advance(&self);
}

/// Checks each project as a program of its own. Call it inside [`with_workers`].
pub fn check(projects: &[Project], options: Options) -> Vec<Report> {
    let check = |project| {
        let last_run = LastRun::of(project, options);
        last_run.as_ref().and_then(LastRun::recall).unwrap_or_else(|| {
            let report = Checked::new(project, options).report;
            last_run.iter().for_each(|last_run| last_run.remember(&report));
            report
        })
    };
    projects.par_iter().map(check).collect()
}

/// Checks a text that need not be in any file.
pub fn check_text(name: &str, text: &str, options: Options) -> Result<Report, Error> {
    let projects = [Project::in_memory(&[(name, text)])];
    with_workers(None, &projects, || Checked::new(&projects[0], options).report)
}

/// A program, and what checking it found.
pub struct Checked {
    pub program: Program,
    pub report: Report,
}

impl Checked {
    /// Call it inside [`with_workers`].
    pub fn new(project: &Project, options: Options) -> Checked {
        let analysis = Analysis::new(project, options);
        let report = analysis.check(options);
        Checked { report, program: analysis.program }
    }
}

impl Analysis {
    /// Verifies all of it. Call it inside [`with_workers`].
    pub fn check(&self, options: Options) -> Report {
        options.progress.inspect(|progress| progress.expect(self.wanted().len()));
        let advance = |_| options.progress.iter().for_each(|progress| progress.advance());
        let examiner = options.smt.map(|smt| smt as _);
        let report = self.verify_before(examiner, None, &Cancel::default(), &advance);
        let mut report = report.expect("nothing can cancel it");
        options.review.inspect(|review| review(self, &mut report));
        report
    }
}
