//! The verification conditions of a module, and the queries that a definition's proof puts to the solver.

use std::path::Path;
use std::sync::Mutex;

use refrain_diagnostics::Span;
use refrain_driver::{Analysis, module_name};
use refrain_ir::{DefId, Definition};
use refrain_solver::Query;
use refrain_verify::{Duty, Examiner, Subject, Verifier, duties};
use serde_json::{Value, json};

use super::range;

/// The search for an induction asks hundreds.
const MOST_QUERIES: usize = 40;

/// A definition is known to the page by its position among those that the user wrote.
pub fn of_module(analysis: &Analysis, file: &str) -> Value {
    let Analysis { program, sources, .. } = analysis;
    let module = Some(module_name(Path::new(file)));
    let condition = |Duty { site, facts, goal }| {
        let (at, quote) = (range(sources, site), sources.quote(site));
        json!({ "at": at, "quote": quote, "facts": facts, "goal": goal })
    };
    let describe = |(position, (id, definition)): (usize, (DefId, &Definition))| {
        let is_wanted = analysis.path(definition.span.file).map(module_name) == module
            && !definition.bindings().is_empty();
        let duties = is_wanted.then(|| duties(program, analysis.modes(), sources, id));
        let conditions: Value =
            duties.filter(|it| !it.is_empty())?.into_iter().map(condition).collect();
        let name = definition.name().unwrap_or("_");
        Some(json!({ "definition": position, "name": name, "conditions": conditions }))
    };
    analysis.written().enumerate().filter_map(describe).collect()
}

pub fn queries(analysis: &Analysis, position: usize) -> Value {
    let Some((id, definition)) = analysis.written().nth(position) else { return Value::Null };
    let recorder = Recorder { definition: definition.span, asked: Mutex::default() };
    Verifier::new(&analysis.program, analysis.modes(), &analysis.sources, Default::default())
        .with_examiner(Some(&recorder))
        .verdict(id);
    let (count, first) = recorder.asked.into_inner().expect("nothing panics under this lock");
    json!({ "count": count, "first": first })
}

struct Recorder {
    definition: Span,
    /// How many there were, and the first of them.
    asked: Mutex<(usize, Vec<Value>)>,
}

impl Examiner for Recorder {
    fn examine(&self, subject: Subject, queries: &[Query]) -> Result<(), String> {
        let describe = |query: &Query| {
            let answer = format!("{:?}", query.answer).to_lowercase();
            json!({ "answer": answer, "script": query.script(query.notations()[0]) })
        };
        if subject.span == self.definition {
            let (count, first) = &mut *self.asked.lock().expect("nothing panics under this lock");
            *count += queries.len();
            first.extend(queries.iter().take(MOST_QUERIES - first.len()).map(describe));
        }
        Ok(())
    }
}
