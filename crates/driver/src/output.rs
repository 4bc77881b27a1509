//! Reports as text for people. The formats for programs are in the modules below.

mod json;
mod sarif;

use refrain_diagnostics::{Diagnostic, Severity, Sources, Span, render};

pub use json::to_json;
pub use sarif::to_sarif;

use crate::report::{STATUSES, Task, Time};
use crate::{Crash, Report};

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
        for crash in &report.crashes {
            text += &format!("internal error in {}\n", crash.describe());
            text += "This is a bug in Refrain, and says nothing about your program.\n\n";
        }
    }
    text
}

/// A line for each diagnostic, in the form that compilers use: `file:line:column: error[CODE]: …`.
pub fn to_lines(reports: &[Report]) -> String {
    let mut text = String::new();
    for Report { diagnostics, sources, crashes, .. } in reports {
        text.extend(diagnostics.iter().map(|it| line(it, sources)));
        text.extend(
            crashes.iter().map(|it| one_line(&format!("internal error in {}", it.describe()))),
        );
    }
    text
}

fn line(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let Diagnostic { span, code, message, notes, .. } = diagnostic;
    let (file, at) = (&sources[span.file].name, sources.start(*span));
    let severity = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    };
    let mut line = format!("{file}:{}:{}: {severity}[{code}]: {message}", at.line, at.column);
    if let Some(input) = notes.first().filter(|_| diagnostic.counterexample.is_some()) {
        line += &format!(". {input}");
    }
    one_line(&line)
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim).collect::<Vec<_>>().join(" ") + "\n"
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
    let mut line = counted(reports.iter().map(Report::error_count).sum(), "error");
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

pub(crate) fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("No {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}

impl Crash {
    fn describe(&self) -> String {
        format!("{}: {}", self.subject, self.message)
    }
}
