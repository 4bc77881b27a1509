//! Failures that a test or a monitored run met, worded as the verifier's own refutations are.

use indexmap::IndexMap;
use refrain_diagnostics::{Diagnostic, Sources};
use refrain_eval::{Sample, Violation};
use refrain_ir::{Constant, DefId, ExprId, ExprKind, Program, VarId};

use super::Reporter;
use crate::refute::{Refutation, Target};

const COUNTEREXAMPLE: &str = "Counterexample: ";

/// The call that a refutation shows, as source.
pub fn failing_call(error: &Diagnostic) -> Option<&str> {
    error.notes.first()?.strip_prefix(COUNTEREXAMPLE)
}

/// A contract that a running program broke. No one input is to blame, so it shows none.
pub fn broken_contract(program: &Program, sources: &Sources, violation: Violation) -> Diagnostic {
    let caller = violation.through;
    let is_elsewhere = !program[violation.within].span.contains(caller);
    let error = Reporter { program, sources, definition: violation.within }.violated(violation);
    if is_elsewhere { error.label(caller, "in this call") } else { error }
}

impl Reporter<'_> {
    /// The call is of this definition, and the fault is in `culprit`, which may be the same.
    pub fn tested(&self, refutation: &Refutation, culprit: DefId) -> Diagnostic {
        let Diagnostic { notes, counterexample, .. } = self.refuted(refutation);
        let error = Reporter { definition: culprit, ..*self }.named(refutation);
        Diagnostic { notes, counterexample, ..error }
    }

    pub fn call_text(&self, function: VarId, args: &[Sample]) -> String {
        self.call(function, args, None, &mut IndexMap::new())
    }

    /// The arguments are shown as `call` has them.
    pub fn replayed(&self, violation: Violation, call: ExprId) -> Diagnostic {
        let (program, mut values) = (self.program, IndexMap::new());
        if let ExprKind::Apply { callee, args } = &program[call].kind
            && let ExprKind::Var(function) = &program[*callee].kind
        {
            let definition = program[function.var].definition.unwrap_or(self.definition);
            let names = Reporter { definition, ..*self }.parameter_names(function.var);
            for (index, &arg) in args.iter().enumerate() {
                let name = names.get(index).cloned().flatten();
                let name = name.unwrap_or_else(|| format!("_{}", index + 1));
                values.extend(self.argument_text(arg).map(|text| (name, text.to_owned())));
            }
        }
        let note = format!("{COUNTEREXAMPLE}{}", self.sources.text(program[call].span));
        Diagnostic { counterexample: Some(values), ..self.violated(violation).note(note) }
    }

    fn argument_text(&self, arg: ExprId) -> Option<&str> {
        let text = self.sources.text(self.program[arg].span);
        match self.program[arg].kind {
            ExprKind::Constant(Constant::Unit) => None,
            ExprKind::Tuple(_) => Some(text),
            _ => text.strip_prefix('(').and_then(|it| it.strip_suffix(')')).or(Some(text)),
        }
    }

    fn violated(&self, violation: Violation) -> Diagnostic {
        let (target, inputs, trace) =
            (Target { function: None, local: None, alias: None }, vec![], vec![]);
        let error = self.named(&Refutation { target, inputs, violation, trace });
        Diagnostic { notes: Vec::new(), counterexample: None, ..error }
    }

    fn named(&self, refutation: &Refutation) -> Diagnostic {
        let error = self.refuted(refutation);
        let name = self.program[self.program.first_original(self.definition)].name_at(error.span);
        Diagnostic { definition: name.map(String::from), ..error }
    }
}
