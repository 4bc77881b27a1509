//! An interface to implement, and the judgement of a solution.

use std::path::Path;

use itertools::Itertools;
use refrain_diagnostics::{Diagnostic, FileId, Span};
use refrain_driver::{Analysis, Entry, Options, Outcome, Project, Report, Status};
use refrain_eval::{Call, Ending, Replayer};
use refrain_ir::{Expr, ExprKind, OpaqueOp, Primitive};
use refrain_syntax::Token;

use crate::{errors, loopholes};

/// How long one top-level definition may take to compute, with those that it uses.
const LOADING_STEPS: u64 = 10_000_000;

/// All that the teacher wrote. A solution is one more text, so it can replace none of this.
pub struct Task {
    /// The solution is `name.ml`.
    pub name: String,
    pub interface: String,
    /// The file name and text of each module that the interface and the solution may use.
    pub given: Vec<(String, String)>,
}

/// For a report that has been through [`Task::review`].
pub fn is_solved(report: &Report) -> bool {
    report.outcome() == Outcome::Accepted
}

impl Task {
    pub fn file_name(&self) -> String {
        format!("{}.ml", self.name)
    }

    pub fn interface_name(&self) -> String {
        format!("{}.mli", self.name)
    }

    /// Checks a solution and reviews it. Call it inside [`refrain_driver::with_workers`].
    pub fn judge(&self, solution: &str) -> Report {
        let analysis = Analysis::new(&self.project(solution), Options::default());
        let mut report = analysis.check(Options::default());
        self.review(&analysis, &mut report);
        report
    }

    /// It is all in memory, so no file beside the solution can hide a module of the library.
    pub fn project(&self, solution: &str) -> Project {
        self.project_with(Some(solution))
    }

    fn project_with(&self, solution: Option<&str>) -> Project {
        let (own, interface) = (self.file_name(), self.interface_name());
        let mut files = vec![(&*interface, &*self.interface)];
        files.extend(solution.map(|text| (&*own, text)));
        files.extend(self.given.iter().map(|(name, text)| (name.as_str(), text.as_str())));
        Project::in_memory(&files)
    }

    /// Checks the teacher's part alone, and warns of each function that need not return.
    pub fn vet(&self) -> Report {
        let options = Options { interfaces: true, ..Options::default() };
        let analysis = Analysis::new(&self.project_with(None), options);
        let mut report = analysis.check(options);
        if let Some(file) = analysis.file(Path::new(&self.interface_name())) {
            if is_solved(&report) {
                let given = report.definitions.iter().filter(|it| it.span.file != file);
                report.diagnostics.extend(not_proved(given));
            }
            report.diagnostics.extend(loopholes::in_signature(analysis.items(file)));
        }
        report
    }

    /// Adds to the report on [`Task::project`] the errors that only a solution can have.
    pub fn review(&self, analysis: &Analysis, report: &mut Report) {
        // Only a crash leaves it out, and the report tells of that.
        let Some(file) = analysis.file(Path::new(&self.file_name())) else { return };
        report.diagnostics.extend(forbidden_words(analysis, file).chain(exits(analysis, file)));
        if is_solved(report) {
            report.diagnostics.extend(not_proved(report.definitions.iter()));
        }
        if is_solved(report) {
            report.diagnostics.extend(unfinished_value(analysis));
        }
        report.diagnostics.sort_by_key(|it| (it.span.file, it.span.start));
    }
}

fn not_proved<'a>(entries: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = Diagnostic> {
    entries.filter(|it| it.status != Status::Proved).map(errors::rests_on_trust)
}

fn forbidden_words(analysis: &Analysis, file: FileId) -> impl Iterator<Item = Diagnostic> {
    let words = refrain_syntax::tokens(&analysis.sources[file].text).into_iter();
    words.filter(|it| matches!(it.token, Token::Assume | Token::External)).map(move |it| {
        let at = Span { file, start: it.start, end: it.end };
        errors::forbidden(at, analysis.sources.text(at))
    })
}

/// A function that ends the program meets any postcondition, and `[@@raises nothing]` allows it.
fn exits(analysis: &Analysis, file: FileId) -> impl Iterator<Item = Diagnostic> {
    let program = &analysis.program;
    let own = program.arenas.exprs.values().filter(move |expr| expr.span.file == file);
    let is_exit = |expr: &&Expr| {
        matches!(expr.kind, ExprKind::Primitive { op: Primitive::Opaque(OpaqueOp::Exit), .. })
    };
    let places = own.filter(is_exit).map(|expr| expr.span).unique();
    places.map(|at| errors::forbidden(at, "exit"))
}

/// `let f = failwith "todo"` has every type, since no code runs after it. So a proof says something
/// only of a module that can be loaded.
fn unfinished_value(analysis: &Analysis) -> Option<Diagnostic> {
    let Analysis { program, sources, .. } = analysis;
    let must_not_fail = |operation| analysis.modes().must_not_fail(operation);
    let mut replayer = Replayer::new(program, sources, &must_not_fail);
    program.run_order.iter().filter(|&&id| !program[id].library).find_map(|&definition| {
        let (name, at) = program[definition].names.first()?;
        let call = Call { definition, function: None, args: Vec::new(), probe: None };
        let (_, ending) = replayer.ending(&call, LOADING_STEPS);
        let returns = matches!(ending, Some(Ending { result: Ok(_), .. }));
        (!returns).then(|| errors::never_computed(*at, name))
    })
}
