//! Counterexamples for the body of a functor, which can be run only where it is applied.

use refrain_diagnostics::{Diagnostic, Kind};
use refrain_ir::{DefId, Program};
use rustc_hash::FxHashMap;

use crate::{Status, Verdict, Verifier};

const MOST_APPLICATIONS: usize = 4;

/// The copies of each definition that the program runs.
pub struct Applications(FxHashMap<DefId, Vec<DefId>>);

impl Applications {
    /// It asks for verdicts of any definition, so it must wait until all are settled.
    pub fn new(program: &Program, verifier: &Verifier) -> Applications {
        let mut copies = FxHashMap::<_, Vec<_>>::default();
        // An argument that breaks its laws would put its own fault on the functor.
        let is_lawless = |(id, it): (_, &refrain_ir::Definition)| {
            it.is_inclusion && !it.library && verifier.verdict(id).status.is_failure()
        };
        if !program.definitions().any(is_lawless) {
            for &copy in program.run_order.iter().filter(|&&id| program[id].original.is_some()) {
                copies.entry(program.first_original(copy)).or_default().push(copy);
            }
        }
        Applications(copies)
    }

    /// A better verdict for a definition that is unproved, if a run of some copy breaks it.
    pub fn refute(&self, verifier: &Verifier, definition: DefId) -> Option<Verdict> {
        let old = &verifier.verdict(definition).diagnostics;
        let copies = self.0.get(&definition)?.iter().take(MOST_APPLICATIONS);
        let found = copies.map(|&copy| verifier.test(copy)).find(|found| !found.is_empty())?;
        let explained = |error: Diagnostic| {
            let name = old.first().and_then(|it| it.definition.clone());
            Diagnostic {
                definition: name,
                ..error.note("This run is of an application of the functor.")
            }
        };
        let others = old.iter().filter(|it| it.kind() != Kind::Unproved).cloned();
        let diagnostics = found.into_iter().map(explained).chain(others).collect();
        Some(Verdict { status: Status::Refuted, diagnostics, found_lemmas: Vec::new() })
    }
}
