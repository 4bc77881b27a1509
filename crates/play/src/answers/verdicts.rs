//! What verifying found, and what can be made of that: fixes, and the erased program.

use std::slice;

use refrain_build::Ocaml;
use refrain_diagnostics::{Cancel, Diagnostic, Label, Sources, Span};
use refrain_driver::{Analysis, Entry, Outcome, Report, to_summary};
use refrain_emit::OcamlFile;
use refrain_fix::{Edit, Fix, FixKind};
use refrain_ide::Place;
use refrain_ir::Program;
use serde_json::{Value, json};

use super::picture::pictures;
use super::range;
use super::reading::ghost_code;
use crate::question::File;

/// That of the dune library, which the erased code's helper modules are named after.
const LIBRARY: &str = "playground";

pub fn check(analysis: &Analysis, report: &Report) -> Value {
    let definition = |it: &Entry| {
        let at = range(&report.sources, it.span);
        json!({ "name": it.name, "at": at, "status": it.status })
    };
    json!({
        "accepted": report.outcome() == Outcome::Accepted,
        "summary": to_summary(slice::from_ref(report)),
        "definitions": Vec::from_iter(report.definitions.iter().map(definition)),
        "ghost": ghost_code(analysis),
        "findings": findings(&analysis.program, slice::from_ref(report)),
    })
}

/// The errors and warnings of some reports, and any faults in Refrain itself.
pub fn findings(program: &Program, reports: &[Report]) -> Value {
    let problems = reports.iter().flat_map(|report| {
        report.diagnostics.iter().map(|it| problem(program, &report.sources, it))
    });
    let crashes = reports.iter().flat_map(|report| &report.crashes);
    json!({
        "problems": Vec::from_iter(problems),
        "crashes": Vec::from_iter(crashes.map(|it| format!("{}: {}", it.subject, it.message))),
    })
}

fn problem(program: &Program, sources: &Sources, diagnostic: &Diagnostic) -> Value {
    let label = |Label { span, message }: &Label| {
        let (at, quote) = (range(sources, *span), sources.quote(*span));
        json!({ "at": at, "quote": quote, "message": message })
    };
    let inputs = diagnostic.counterexample.iter().flatten();
    json!({
        "severity": diagnostic.severity,
        "kind": diagnostic.kind(),
        "code": diagnostic.code.to_string(),
        "message": diagnostic.message,
        "at": range(sources, diagnostic.span),
        "labels": Vec::from_iter(diagnostic.labels.iter().map(label)),
        "trace": Vec::from_iter(diagnostic.trace.iter().map(label)),
        "notes": diagnostic.notes,
        "help": diagnostic.help,
        "pictures": Vec::from_iter(inputs.flat_map(|(name, value)| pictures(program, name, value))),
    })
}

/// An exercise gets none that would weaken its claim, or take it on trust.
pub fn fixes(
    analysis: &Analysis,
    report: &Report,
    Place { file, offset }: Place,
    is_exercise: bool,
    cancel: &Cancel,
) -> Value {
    let at = Span { file, start: offset, end: offset };
    let is_allowed = |fix: &Fix| {
        let is_cheating = fix.kind == FixKind::Assume
            || fix.edits.iter().any(|it| analysis.sources[it.span.file].name.ends_with(".mli"));
        fix.new_file.is_none() && !(is_exercise && is_cheating)
    };
    let edit = |it: &Edit| json!({ "at": range(&analysis.sources, it.span), "text": it.text });
    let fix =
        |it: Fix| json!({ "title": it.title, "edits": Vec::from_iter(it.edits.iter().map(edit)) });
    let found = refrain_fix::fixes(analysis, &report.diagnostics, at, cancel);
    found.into_iter().filter(is_allowed).map(fix).collect()
}

/// The modules as `refrain build` writes them. There are none unless the program is accepted.
pub fn erased(analysis: &Analysis, report: &Report) -> Value {
    let emit = || refrain_emit::emit(analysis, &Ocaml::for_library(LIBRARY), Default::default());
    let (files, diagnostics) = match (report.outcome() == Outcome::Accepted).then(emit) {
        Some(Ok(emitted)) => (emitted.files, Vec::new()),
        Some(Err(errors)) => (Vec::new(), errors),
        None => Default::default(),
    };
    let file =
        |it: OcamlFile| File { name: analysis.sources[it.source].name.clone(), text: it.text };
    let errors = Report { sources: analysis.sources.clone(), diagnostics, ..Report::default() };
    json!({
        "files": Vec::from_iter(files.into_iter().map(file)),
        "findings": findings(&analysis.program, &[errors]),
    })
}
