//! Reports as a SARIF 2.1.0 log, which code review sites show beside the lines.

use std::collections::BTreeMap;
use std::path::{self, Path};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use refrain_diagnostics::{Diagnostic, Label, Sources, Span};
use serde_json::{Value, json};

use crate::Report;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn to_sarif(reports: &[Report]) -> Value {
    let (mut rules, mut results, mut crashes) = (BTreeMap::new(), Vec::new(), Vec::new());
    for report in reports {
        for diagnostic in &report.diagnostics {
            let id = diagnostic.code.to_string();
            let help = message(&format!("For an example and its fix, run `refrain explain {id}`."));
            let tags = [diagnostic.kind()];
            let rule = json!({ "id": id, "help": help, "properties": { "tags": tags } });
            rules.insert(id, rule);
            results.push(result(diagnostic, &report.sources));
        }
        let crashed = report.crashes.iter().map(|it| message(&it.describe()));
        crashes.extend(crashed.map(|message| json!({ "level": "error", "message": message })));
    }
    let tool = json!({
        "name": "Refrain",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(rules.into_values()),
    });
    json!({
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": tool },
            "invocations": [{
                "executionSuccessful": crashes.is_empty(),
                "toolExecutionNotifications": crashes,
            }],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

fn result(diagnostic: &Diagnostic, sources: &Sources) -> Value {
    let mut lines = vec![diagnostic.message.clone()];
    lines.extend(diagnostic.notes.iter().cloned());
    lines.extend(diagnostic.help.iter().map(|advice| format!("Help: {advice}")));
    let related = diagnostic.labels.iter().zip(1..).map(|(Label { span, message: text }, id)| {
        json!({ "id": id, "physicalLocation": location(*span, sources), "message": message(text) })
    });
    let owners = diagnostic.definition.iter().map(|name| json!({ "name": name }));
    json!({
        "ruleId": diagnostic.code.to_string(),
        "level": diagnostic.severity,
        "message": message(&lines.join("\n")),
        "locations": [{
            "physicalLocation": location(diagnostic.span, sources),
            "logicalLocations": Vec::from_iter(owners),
        }],
        "relatedLocations": Vec::from_iter(related),
    })
}

/// Braces would be read as placeholders, and square brackets as links.
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({ "text": text.replace('[', "\\[").replace(']', "\\]") })
}

fn location(span: Span, sources: &Sources) -> Value {
    let (start, end) = (sources.start(span), sources.end(span));
    json!({
        "artifactLocation": { "uri": uri(&sources[span.file].name) },
        "region": {
            "startLine": start.line,
            "startColumn": start.column,
            "endLine": end.line,
            "endColumn": end.column,
        },
    })
}

/// A relative name stays relative, so that it means the same in every checkout.
fn uri(name: &str) -> String {
    let encode = |part| utf8_percent_encode(part, RESERVED).to_string();
    let path = name.split(path::is_separator).map(encode).collect::<Vec<_>>().join("/");
    if Path::new(name).is_absolute() {
        format!("file:///{}", path.trim_start_matches('/'))
    } else {
        path
    }
}
