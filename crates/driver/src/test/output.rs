//! The counts of a test run, for people and as JSON.

use serde_json::{Value, json};

use super::{Finding, Property, TestRun};
use crate::output::counted;

/// From best to worst: the word in JSON, and that in text.
const OUTCOMES: [(&str, &str); 4] = [
    ("passed", "passed"),
    ("not_run", "not run"),
    ("no_valid_case", "with no valid case"),
    ("failed", "failed"),
];

impl Finding {
    fn words(&self) -> (&'static str, &'static str) {
        OUTCOMES[match self {
            Finding::Passed => 0,
            Finding::NotRun(_) => 1,
            Finding::NoValidCase => 2,
            Finding::Failed => 3,
        }]
    }
}

/// A line for each property, and a summary.
pub fn tests_to_text(run: &TestRun, seed: u64) -> String {
    let title = |it: &Property| format!("{}:{} {}", it.file, it.line, it.name);
    let width = run.properties.iter().map(|it| title(it).chars().count()).max().unwrap_or(0);
    let mut text = String::new();
    text.extend(run.properties.iter().map(|it| format!("{:width$}  {}\n", title(it), line(it))));
    text.extend(run.remarks.iter().map(|remark| format!("{remark}\n")));

    let tally = |words: (&str, &str)| {
        let count = run.properties.iter().filter(|it| it.finding.words() == words).count();
        (count > 0).then(|| format!("{count} {}", words.1))
    };
    let tallies = OUTCOMES.into_iter().filter_map(tally).collect::<Vec<_>>().join(", ");
    let errors = counted(run.reports.iter().map(crate::Report::error_count).sum(), "error");
    text + &match run.properties.len() {
        0 => format!("{errors}. Nothing to test; `--all` tests proved specifications too.\n"),
        1 => format!("{errors}. 1 property: {tallies}. Seed {seed}.\n"),
        count => format!("{errors}. {count} properties: {tallies}. Seed {seed}.\n"),
    }
}

fn line(property: &Property) -> String {
    let Property { finding, cases, discarded, cut_off, saved, .. } = property;
    let counts = [
        (saved, counted(*saved, "saved input")),
        (cases, counted(*cases, "case")),
        (&(cases + discarded), format!("{discarded} discarded")),
        (cut_off, format!("{cut_off} cut off")),
    ];
    let counts = counts.into_iter().filter(|(count, _)| **count > 0).map(|(_, text)| text);
    let counts = counts.collect::<Vec<_>>().join(", ");
    match finding {
        Finding::Passed => format!("passed: {counts}"),
        Finding::Failed if counts.is_empty() => "FAILED: refuted by the verifier".into(),
        Finding::Failed => format!("FAILED: {counts}"),
        Finding::NoValidCase => format!("NO VALID CASE: {counts}"),
        Finding::NotRun(why) => format!("not run: {why}"),
    }
}

/// The object of `check`, with the counts added.
pub fn tests_to_json(run: &TestRun, seed: u64) -> Value {
    let mut object = crate::to_json(&run.reports);
    object["seed"] = seed.into();
    object["properties"] = run.properties.iter().map(property_json).collect();
    object
}

fn property_json(property: &Property) -> Value {
    json!({
        "name": property.name,
        "file": property.file,
        "line": property.line,
        "outcome": property.finding.words().0,
        "cases": property.cases,
        "discarded": property.discarded,
        "cut_off": property.cut_off,
        "saved": property.saved,
        "reason": match &property.finding {
            Finding::NotRun(why) => Some(why),
            _ => None,
        },
    })
}
