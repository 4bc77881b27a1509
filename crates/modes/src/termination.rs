//! What a recursive group needs in order to end: nothing more, or a proof.

use refrain_ir::Binding;

use crate::check::Checker;
use crate::size_change::endless_cycle;
use crate::totality::{Flaw, Risk, Totality};
use crate::{Safety, errors, recursion};

impl Checker<'_> {
    /// The proof that a group ends goes by the id of its first lambda, as if that were an operation.
    pub fn termination(&mut self, bindings: &[Binding]) -> Totality {
        let program = self.program;
        let calls = recursion::calls(program, &mut self.helpers, bindings);
        let Some(first) = calls.first() else { return Totality::default() };
        let key = bindings[0].value;
        let descents = recursion::descents(&calls, program.spine(key).0.len(), bindings.len());
        for (binding, descent) in bindings.iter().zip(descents) {
            self.modes.descents.extend(descent.map(|parameter| (binding.value, parameter)));
        }

        if bindings.iter().any(|binding| !binding.measure.is_empty()) {
            // The verifier compares the measure at each call, but only a full call has one.
            if let Some(call) = calls.iter().find(|call| !call.is_full) {
                self.errors.push(errors::unmeasured(
                    program,
                    &bindings[call.graph.callee],
                    call.span,
                ));
            } else if bindings.len() > 1 {
                self.modes.safety.insert(key, Safety::Demanded);
                self.modes.recursions.insert(key, calls);
            }
            return Totality::default();
        }
        if calls.iter().all(|call| call.repeats) {
            self.claims.repetitions.insert(key, first.span);
            return self.modes.ledger.flaw(Flaw::Repetition(first.span));
        }
        let graphs: Vec<_> = calls.iter().map(|call| call.graph.clone()).collect();
        if endless_cycle(&graphs).is_none() {
            return Totality::default();
        }
        self.modes.recursions.insert(key, calls);
        self.modes.ledger.risk(Risk::Operation(key))
    }
}
