//! What to call so as to run a definition. The body of a functor runs only where it is applied.

use std::collections::VecDeque;
use std::fmt;

use refrain_diagnostics::{Diagnostic, Kind};
use refrain_ir::{DefId, Definition, Program, VarId};
use refrain_testing::{hides_more, parameter_shapes};
use rustc_hash::FxHashMap;

use crate::{Status, Verdict, Verifier};

const MOST_APPLICATIONS: usize = 4;

/// One way to run the code of a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Callee {
    /// The definition to run.
    pub definition: DefId,
    /// What to call then, unless it defines no function.
    pub function: Option<VarId>,
    /// The definition that holds the code. It is another if a signature stands in between.
    pub code: DefId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unrunnable {
    NeverApplied,
    LawlessArgument,
}

impl fmt::Display for Unrunnable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Unrunnable::NeverApplied => "it is in a functor that the program never applies",
            Unrunnable::LawlessArgument => {
                "its functor is applied only after a module that fails to meet its signature"
            }
        })
    }
}

pub struct Applications {
    /// Each definition, or the copies of it, that the program runs.
    running: FxHashMap<DefId, Vec<DefId>>,
    /// For a value that is matched with a `val`, or hidden behind one: that `val`.
    exports: FxHashMap<VarId, Vec<VarId>>,
    /// The first definition that fails to give a `val` its type.
    lawless: Option<DefId>,
}

impl Applications {
    /// It asks for verdicts of any definition, so it must wait until all are settled.
    pub fn new(program: &Program, verifier: &Verifier) -> Applications {
        let (mut running, mut exports) = <(FxHashMap<_, Vec<_>>, FxHashMap<_, Vec<_>>)>::default();

        for &id in program.run_order.iter().filter(|&&id| !program[id].library) {
            running.entry(program.first_original(id)).or_default().push(id);
            if let Some((inner, outer)) = export(program, &program[id]) {
                exports.entry(inner).or_default().push(outer);
            }
        }
        let is_lawless = |(id, it): &(DefId, &Definition)| {
            it.is_inclusion && !it.library && verifier.verdict(*id).status.is_failure()
        };
        let lawless = program.definitions().find(is_lawless).map(|(id, _)| id);
        running.values_mut().for_each(|copies| copies.dedup());
        Applications { running, exports, lawless }
    }

    /// One for each function of the definition, in each of a few applications.
    pub fn callees(
        &self,
        verifier: &Verifier,
        definition: DefId,
    ) -> Result<Vec<Callee>, Unrunnable> {
        let program = verifier.program;
        // An `assume_` speaks only of the values that occur, and a signature can rule some out.
        let is_tested = verifier.verdict(definition).status == Status::Tested;
        let mut callees = Vec::new();
        for code in self.copies(definition)? {
            let bound = program.defined_vars(code);
            let functions: Vec<_> =
                bound.filter(|&var| !parameter_shapes(program, var).is_empty()).collect();
            let whole = Callee { definition: code, function: None, code };
            callees.extend(functions.is_empty().then_some(whole));
            for own in functions {
                let function =
                    is_tested.then(|| self.sealed(program, own)).flatten().unwrap_or(own);
                let definition = program[function].definition.unwrap_or(code);
                // Matching with a `val` adds no code, so both steps give the same callee.
                let behind = export(program, &program[code]).filter(|_| function != own);
                let code = behind.and_then(|(inner, _)| program[inner].definition).unwrap_or(code);
                callees.push(Callee { definition, function: Some(function), code });
            }
        }
        Ok(callees)
    }

    fn copies(&self, definition: DefId) -> Result<Vec<DefId>, Unrunnable> {
        let running = self.running.get(&definition).ok_or(Unrunnable::NeverApplied)?;
        // An argument that breaks its laws would put its own fault on the functor.
        let is_fair = |&copy: &DefId| copy == definition || self.lawless.is_none_or(|it| copy < it);
        let fair: Vec<_> =
            running.iter().copied().filter(is_fair).take(MOST_APPLICATIONS).collect();
        if fair.is_empty() { Err(Unrunnable::LawlessArgument) } else { Ok(fair) }
    }

    /// The nearest `val` that exports a function with the type of a parameter hidden.
    fn sealed(&self, program: &Program, function: VarId) -> Option<VarId> {
        let is_stricter = |outer: VarId| {
            let mut pairs = parameter_shapes(program, function)
                .into_iter()
                .zip(parameter_shapes(program, outer));
            pairs.any(|(inner, outer)| hides_more(program, outer, inner))
        };
        let mut pending = VecDeque::from([function]);
        while let Some(var) = pending.pop_front() {
            if program.is_hidden(var) && is_stricter(var) {
                return Some(var);
            }
            pending.extend(self.exports.get(&var).into_iter().flatten());
        }
        None
    }

    /// A better verdict for a definition that has no proof, if a run of some copy breaks it.
    pub fn refute(&self, verifier: &Verifier, definition: DefId) -> Option<Verdict> {
        let old = &verifier.verdict(definition).diagnostics;
        let copies = self.copies(definition).ok()?.into_iter();
        let mut runs = copies.filter(|&copy| copy != definition).map(|copy| verifier.test(copy));
        let found = runs.find(|found| !found.is_empty())?;
        let explained = |error: Diagnostic| {
            let own = || Some(verifier.program[definition].names.first()?.0.to_string());
            let name = old.first().and_then(|it| it.definition.clone()).or_else(own);
            Diagnostic {
                definition: name,
                ..error.note("This run is of an application of the functor.")
            }
        };
        let others = old.iter().filter(|it| it.kind() != Kind::Unproved).cloned();
        let diagnostics = found.into_iter().map(explained).chain(others).collect();
        Some(Verdict::new(Status::Refuted, diagnostics))
    }
}

/// The value that a definition matches with a `val` or hides behind one, and its name for that.
fn export(program: &Program, definition: &Definition) -> Option<(VarId, VarId)> {
    let [binding] = definition.bindings() else { return None };
    let inner = match program.behind_seal(binding.value) {
        Some(behind) => program.variable(behind),
        None => program.variable(binding.value).filter(|_| definition.is_inclusion),
    };
    inner.zip(program.bound_var(binding))
}
