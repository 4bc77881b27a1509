//! The solver's interface.

use indexmap::IndexMap;
use refrain_diagnostics::stop_if_cancelled;
use refrain_logic::{Term, Terms};

use crate::Query;
use crate::backend::Backend;
use crate::model::{Model, Value};
use crate::strategy::{Verdict, decide};

/// What reading one term of a query costs outside Z3, in Z3's units.
const WORK_TO_READ: u64 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Unsat,
    /// A model was found, and every assertion evaluates to true in it.
    Sat,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// About 30 ms of work.
    Quick,
    /// About a second.
    Full,
}

/// Serves one growing [`Terms`]. It costs nothing until a check needs Z3, and then has a context
/// of its own, so its answers do not depend on any other solver.
#[derive(Default)]
pub struct Solver {
    backend: Option<Backend>,
    model: Option<Model>,
    terms_read: u64,
    /// Each list of assertions with its answer, once it is recording.
    record: Option<IndexMap<Vec<Term>, Answer>>,
}

impl Solver {
    /// Can all the assertions hold? When they are hard, the last is taken to be the goal.
    pub fn check(&mut self, terms: &Terms, assertions: &[Term], effort: Effort) -> Answer {
        stop_if_cancelled();
        let (answer, model) = match decide(&mut self.backend, terms, assertions, effort) {
            Verdict::Unsat => (Answer::Unsat, None),
            Verdict::Sat(model) => (Answer::Sat, Some(model)),
            Verdict::Unknown(near_miss) => (Answer::Unknown, near_miss),
        };
        self.model = model;
        self.terms_read += terms.subterms(assertions).len() as u64;
        self.note(answer, || assertions.to_vec());
        answer
    }

    pub fn start_recording(&mut self) {
        self.record.get_or_insert_default();
    }

    /// Adds to the record, if there is one. It serves for answers that were reached without `check`.
    pub fn note(&mut self, answer: Answer, assertions: impl FnOnce() -> Vec<Term>) {
        if let Some(record) = &mut self.record {
            let noted = record.entry(assertions()).or_insert(answer);
            // A proof may rest on `Unsat`, so nothing replaces that.
            if *noted != Answer::Unsat && answer != Answer::Unknown {
                *noted = answer;
            }
        }
    }

    /// In the order in which they were first asked.
    pub fn recorded<'a>(&'a self, terms: &'a Terms) -> Vec<Query<'a>> {
        let record = self.record.iter().flatten();
        record.map(|(assertions, &answer)| Query { terms, assertions, answer }).collect()
    }

    /// The cost of all checks so far. It is the same on every machine; a second is a few million.
    pub fn work(&self) -> u64 {
        WORK_TO_READ * self.terms_read + self.backend.as_ref().map_or(0, |backend| backend.work)
    }

    /// The value of any term at all in the model of the last check. After `Unknown` there may be
    /// a near miss: it breaks some assertion, but can still hint at what to unfold.
    pub fn value(&mut self, terms: &Terms, term: Term) -> Option<Value> {
        self.model.as_mut()?.value(terms, term)
    }
}
