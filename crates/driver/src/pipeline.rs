//! A project's way through the stages.

use std::cell::LazyCell;
use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use refrain_diagnostics::{Diagnostic, Span};
use refrain_ir::{DefId, Definition, Program};
use refrain_verify::{Applications, Status, Verifier};

use crate::cache::{LastRun, Proofs};
use crate::report::{Task, Time, badness};
use crate::schedule::in_dependency_order;
use crate::{Crash, Entry, Error, Project, Report, loader, with_workers};

#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// Take an interface that has no implementation on trust.
    pub interfaces: bool,
    /// The standard library is otherwise taken as proved, since the tests prove it.
    pub verify_library: bool,
    /// Report the lemmas that the search finds. A proof from the cache has none.
    pub show_proofs: bool,
    /// The folder that remembers successes from one run to the next.
    pub cache: Option<&'a Path>,
    pub progress: Option<&'a dyn Progress>,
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
        let mut report = Report::default();
        let proofs = options.cache.map(|folder| Proofs::of(project, folder));
        let stages = || {
            let (program, spent) =
                timed(|| loader::elaborate(project, options.interfaces, &mut report));
            report.times.push(Time { spent, task: Task::Typing });
            verify(&program, options, proofs.as_ref(), &mut report);
            attribute_diagnostics(&program, &mut report.diagnostics);
            program
        };
        let subject = || project.root_files().last().map_or("", |it| &it.name).to_owned();
        let program = Crash::catch(subject, stages).unwrap_or_else(|crash| {
            report.crashes.push(crash);
            Program::default()
        });
        proofs.iter().for_each(Proofs::save);
        Checked { program, report }
    }
}

fn verify(program: &Program, options: Options, proofs: Option<&Proofs>, report: &mut Report) {
    let Report {
        sources,
        diagnostics,
        definitions,
        crashes,
        found_lemmas,
        times,
        cache_misses,
        ..
    } = report;
    let Options { verify_library, show_proofs, progress, .. } = options;
    let (modes, spent) = timed(|| refrain_modes::check(program));
    times.push(Time { spent, task: Task::Modes });
    let verifier = Verifier::new(
        program,
        &modes,
        sources,
        refrain_verify::Options { verify_library, show_proofs },
    )
    .with_cache(proofs.map(|proofs| proofs as _));
    let subject = |id: DefId| crate::output::place(program[id].span, sources);

    let wanted = program.definitions().filter(|(_, it)| verify_library || !it.library);
    let ids: Vec<DefId> = wanted.map(|(id, _)| id).collect();
    progress.inspect(|progress| progress.expect(ids.len()));
    let verdicts = in_dependency_order(program, &ids, |id| {
        let verdict = timed(|| Crash::catch(|| subject(id), || verifier.verdict(id)));
        progress.inspect(|progress| progress.advance());
        verdict
    });
    *cache_misses = verifier.cache_misses();

    let is_settled = verdicts.iter().all(|(verdict, _)| verdict.is_ok());
    let applications = LazyCell::new(|| Applications::new(program, &verifier));
    let mut first_failure = None;
    for (id, (verdict, spent)) in ids.into_iter().zip(verdicts) {
        times.push(Time { spent, task: Task::Definition(program[id].span) });
        let status = match verdict {
            Ok(verdict) => {
                let is_open = is_settled && verdict.status == Status::Unproved;
                let refuted = is_open.then(|| applications.refute(&verifier, id)).flatten();
                let verdict = refuted.as_ref().unwrap_or(verdict);
                diagnostics.extend_from_slice(&verdict.diagnostics);
                found_lemmas
                    .extend(verdict.found_lemmas.iter().map(|it| (program[id].span, it.clone())));
                verdict.status
            }
            Err(crash) => {
                crashes.push(crash);
                Status::Invalid
            }
        };
        if badness(status) > badness(Status::Trusted) {
            first_failure.get_or_insert(id);
        }
        if is_written(&program[id]) {
            let entry = |(name, span): &(_, Span)| Entry {
                name: ToString::to_string(name),
                span: *span,
                status,
            };
            definitions.extend(program[id].names.iter().map(entry));
        }
    }
    merge_entries(definitions);

    // Success is decided by the errors, so a failure without one must not pass for it.
    let is_explained = !crashes.is_empty() || diagnostics.iter().any(Diagnostic::is_error);
    if let Some(id) = first_failure.filter(|_| !is_explained) {
        crashes.push(Crash { subject: subject(id), message: "it failed with no error".into() });
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    (work(), start.elapsed())
}

/// Whether it stands in the user's files, and is not a copy of one that does.
fn is_written(definition: &Definition) -> bool {
    !definition.library && definition.original.is_none()
}

/// A function and the check of it against its `val` share a name, which gets the worse status.
fn merge_entries(entries: &mut Vec<Entry>) {
    let worst_first = |entry: &Entry| std::cmp::Reverse(badness(entry.status));
    entries
        .sort_by(|a, b| (a.span, &a.name, worst_first(a)).cmp(&(b.span, &b.name, worst_first(b))));
    entries.dedup_by(|a, b| (a.span, &a.name) == (b.span, &b.name));
}

/// Sorts diagnostics, and names the definition that each lies in if its stage did not.
fn attribute_diagnostics(program: &Program, diagnostics: &mut [Diagnostic]) {
    let place = |span: Span| (span.file, span.start);
    diagnostics.sort_by_key(|diagnostic| place(diagnostic.span));
    let mut owners: Vec<&Definition> = program.definitions().map(|(_, it)| it).collect();
    owners.retain(|owner| is_written(owner) && !owner.names.is_empty());
    owners.sort_by_key(|owner| place(owner.span));
    for diagnostic in diagnostics.iter_mut().filter(|it| it.definition.is_none()) {
        let at = diagnostic.span;
        let before = &owners[..owners.partition_point(|owner| place(owner.span) <= place(at))];
        let Some(owner) = before.last().filter(|owner| owner.span.contains(at)) else { continue };
        let nearest = owner.names.iter().rfind(|(_, span)| span.start <= at.start);
        diagnostic.definition = Some(nearest.unwrap_or(&owner.names[0]).0.to_string());
    }
}
