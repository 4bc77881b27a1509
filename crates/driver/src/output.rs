//! Reports as text for people, and as JSON for programs.

use refrain_diagnostics::{Diagnostic, Sources, Span, render};
use serde_json::{Value, json};

use crate::report::{STATUSES, Task, Time};
use crate::{Crash, Entry, Outcome, Report};

const JSON_VERSION: u32 = 1;
const PROFILE_LINES: usize = 10;

/// Every diagnostic, lemma found and internal error, each followed by a blank line.
pub fn to_text(reports: &[Report], colour: bool) -> String {
    let mut text = String::new();
    for report in reports {
        for diagnostic in &report.diagnostics {
            text += render(diagnostic, &report.sources, colour).trim_end();
            text += "\n\n";
        }
        for lemmas in report.found_lemmas.chunk_by(|a, b| a.0 == b.0) {
            text += &format!("(* Found for {}. *)\n", place(lemmas[0].0, &report.sources));
            text.extend(lemmas.iter().map(|(_, lemma)| format!("{lemma}\n\n")));
        }
        for Crash { subject, message } in &report.crashes {
            text += &format!("internal error in {subject}: {message}\n");
            text += "This is a bug in Refrain, and says nothing about your program.\n\n";
        }
    }
    text
}

/// The stages and definitions that took longest.
pub fn to_profile(reports: &[Report]) -> String {
    let times = reports.iter().flat_map(|report| std::iter::repeat(report).zip(&report.times));
    let mut times: Vec<_> = times.collect();
    times.sort_by_key(|(_, time)| std::cmp::Reverse(time.spent));
    let line = |(report, Time { spent, task }): (&Report, &Time)| {
        let task = match task {
            Task::Typing => "parsing and typing".into(),
            Task::Modes => "modes".into(),
            Task::Definition(span) => place(*span, &report.sources),
        };
        format!("{:>9.1} ms  {task}\n", spent.as_secs_f64() * 1000.0)
    };
    times.into_iter().take(PROFILE_LINES).map(line).collect()
}

pub(crate) fn place(definition: Span, sources: &Sources) -> String {
    format!(
        "the definition at {}:{}",
        sources[definition.file].name,
        sources.start(definition).line
    )
}

/// One line, such as `1 error. 3 definitions: 2 proved, 1 refuted.`
pub fn to_summary(reports: &[Report]) -> String {
    let entries = || reports.iter().flat_map(|report| &report.definitions);
    let tally = |(status, word)| match entries().filter(|entry| entry.status == status).count() {
        0 => None,
        n => Some(format!("{n} {word}")),
    };
    let tallies: Vec<String> = STATUSES.into_iter().filter_map(tally).collect();
    let errors = |report: &Report| {
        report.crashes.len() + report.diagnostics.iter().filter(|it| it.is_error()).count()
    };
    let mut line = counted(reports.iter().map(errors).sum(), "error");
    let files: usize = reports.iter().map(|report| report.files.len()).sum();
    if files > 1 {
        line += &format!(" in {files} files");
    }
    line += &format!(". {}", counted(entries().count(), "definition"));
    if !tallies.is_empty() {
        line += &format!(": {}", tallies.join(", "));
    }
    line + "."
}

fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("No {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

pub fn to_json(reports: &[Report]) -> Value {
    let (mut diagnostics, mut definitions, mut crashes) = (Vec::new(), Vec::new(), Vec::new());
    for report in reports {
        let sources = &report.sources;
        diagnostics.extend(report.diagnostics.iter().map(|it| diagnostic_json(it, sources)));
        definitions.extend(report.definitions.iter().map(|it| entry_json(it, sources)));
        crashes.extend(report.crashes.iter().map(|it| format!("{}: {}", it.subject, it.message)));
    }
    let mut object = json!({
        "version": JSON_VERSION,
        "ok": Outcome::of(reports) == Outcome::Accepted,
        "diagnostics": diagnostics,
        "definitions": definitions,
    });
    if !crashes.is_empty() {
        object["internal_errors"] = crashes.into();
    }
    object
}

fn diagnostic_json(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let (start, end) = (sources.start(diagnostic.span), sources.end(diagnostic.span));
    json!({
        "severity": diagnostic.severity,
        "kind": diagnostic.kind(),
        "code": diagnostic.code.to_string(),
        "message": diagnostic.message,
        "file": sources[diagnostic.span.file].name,
        "line": start.line,
        "column": start.column,
        "end_line": end.line,
        "end_column": end.column,
        "definition": diagnostic.definition,
        "counterexample": diagnostic.counterexample.as_ref().map(|values| Value::from_iter(values.clone())),
    })
}

fn entry_json(entry: &Entry, sources: &Sources) -> Value {
    json!({
        "name": entry.name,
        "file": sources[entry.span.file].name,
        "line": sources.start(entry.span).line,
        "status": entry.status,
    })
}
