//! Reports as the JSON object that `docs/cli.md` describes.

use refrain_diagnostics::{Diagnostic, Sources};
use serde_json::{Value, json};

use crate::{Crash, Entry, Outcome, Report};

const JSON_VERSION: u32 = 1;

pub fn to_json(reports: &[Report]) -> Value {
    let (mut diagnostics, mut definitions, mut crashes) = (Vec::new(), Vec::new(), Vec::new());
    for report in reports {
        let sources = &report.sources;
        diagnostics.extend(report.diagnostics.iter().map(|it| diagnostic_json(it, sources)));
        definitions.extend(report.definitions.iter().map(|it| entry_json(it, sources)));
        crashes.extend(report.crashes.iter().map(Crash::describe));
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
