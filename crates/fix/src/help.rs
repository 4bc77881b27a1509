//! Lemmas and preconditions as help under the errors of a report.

use refrain_diagnostics::Cancel;
use refrain_driver::{Analysis, Report};

use crate::{Context, is_of_proof};

/// Each search for help costs about as much as a small check, so only the first few errors get one.
const MOST_DEFINITIONS: usize = 8;

pub fn add_help(analysis: &Analysis, report: &mut Report) {
    let context =
        Context { analysis, diagnostics: &report.diagnostics, cancel: &Cancel::default() };
    let errors = report
        .diagnostics
        .iter()
        .filter(|it| is_of_proof(it) && !analysis.is_library(it.span.file));
    let mut definitions: Vec<_> =
        errors.filter_map(|it| context.definition_at(it.span)).take(4 * MOST_DEFINITIONS).collect();
    definitions.dedup();

    let mut advice = Vec::new();
    for faults in definitions.into_iter().take(MOST_DEFINITIONS).map(|it| context.faults(it)) {
        let before = advice.len();
        for &fault in &faults {
            let calls = context.lemma_calls(fault);
            advice.extend(calls.map(|it| {
                (fault, format!("put `ghost_ ({});` before this, and it is proved", it.code))
            }));
        }
        if advice.len() == before
            && let Some(found) = context.precondition(&faults)
        {
            advice.push((
                faults[0],
                format!(
                    "if callers should ensure `{}`, make that a precondition, and this holds",
                    found.code
                ),
            ));
        }
    }
    for (fault, help) in advice {
        report.diagnostics[fault.index].help = Some(help);
    }
}
