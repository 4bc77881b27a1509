//! Whether some other code behaves differently, and still meets the specification.

use std::collections::BTreeSet;

use rayon::prelude::*;
use refrain_driver::{Analysis, Cancel, Status};
use refrain_eval::Replayer;
use refrain_ide::Edit;
use refrain_ir::VarId;

use super::bodies;
use super::counterpart::Counterparts;
use super::runs::{Difference, Rerun, Runs, Steps};
use super::survey::{Function, Survey, origin, result_shape};

/// What any other code for some functions is held to.
pub struct Bench<'a> {
    analysis: &'a Analysis,
    specification: Vec<VarId>,
    /// For each lemma about them, the edit that takes its proof out.
    bare_lemmas: Vec<(VarId, Edit)>,
    /// The runs that test the specification, and those that show behaviour.
    tests: Vec<Runs>,
    witnesses: Vec<Runs>,
}

impl<'a> Bench<'a> {
    /// Fails with the reason why these functions cannot be audited.
    pub fn new(
        analysis: &'a Analysis,
        survey: &Survey,
        changed: &[&Function],
    ) -> Result<Self, &'static str> {
        let program = &analysis.program;
        let specification = survey.specification(changed);
        if !failures(analysis, &specification, 1).is_some_and(|it| it.is_empty()) {
            return Err("it, or something that is said of it, does not verify");
        }
        let running = |var: VarId| {
            if program[var].definition.is_some_and(|id| program.run_order.contains(&id)) {
                return Some(var);
            }
            let copies = program
                .run_order
                .iter()
                .filter(|&&id| Some(program.first_original(id)) == program[var].definition);
            let mut vars = copies.flat_map(|&id| program.defined_vars(id));
            vars.find(|&copy| program[copy].span == program[var].span)
        };
        let runs = |vars: Vec<VarId>, steps| -> Vec<Runs> {
            let running: Vec<_> = vars.into_iter().filter_map(running).collect();
            running.into_par_iter().map(|var| Runs::of(analysis, var, steps)).collect()
        };
        let is_exported = changed.iter().any(|it| !it.views.is_empty());
        let witnesses = std::iter::once(Steps::USUAL)
            .chain(is_exported.then_some(Steps::AMPLE))
            .map(|steps| runs(witnesses(analysis, survey, changed), steps))
            .find(|found| !found.iter().all(Runs::is_empty))
            .ok_or("no input was found on which it can be run")?;
        // A `val` is tested by the value that is matched with it, unless that is stated otherwise.
        let is_repeated = |var: VarId| {
            program[var].definition.is_some_and(|id| program[id].is_inclusion)
                && survey.functions.iter().any(|it| {
                    it.span == origin(program, var)
                        && it.is_lemma
                        && specification.contains(&it.var)
                })
        };
        let tested = specification.iter().copied().filter(|&it| !is_repeated(it));
        let tests = runs(tested.collect(), Steps::USUAL);
        let affected = survey.affected(changed);
        let lemmas =
            survey.functions.iter().filter(|it| it.is_lemma && affected.contains(&it.definition));
        let bare = |it: &Function| (it.var, bodies::just(program, it, "()", None).edit);
        Ok(Bench {
            analysis,
            specification,
            bare_lemmas: lemmas.map(bare).collect(),
            tests,
            witnesses,
        })
    }

    /// A run on which the edits make a difference, if they verify. Runs come first: they are cheap.
    pub fn survives(&self, edits: &[Edit], may_not_return: bool) -> Option<Difference> {
        // The old proofs follow the old code, so the lemmas are first left to stand by themselves.
        let after = self.edited(edits, &BTreeSet::new())?;
        let counterparts = Counterparts::new(self.analysis, &after);
        let must_not_fail = |operation| after.modes().must_not_fail(operation);
        let replayer = Replayer::new(&after.program, &after.sources, &must_not_fail);
        let mut rerun = Rerun {
            before: &self.analysis.program,
            after: &after.program,
            counterparts: &counterparts,
            replayer,
            may_not_return,
        };
        if !may_not_return && !self.tests.iter().all(|runs| rerun.passes(runs)) {
            return None;
        }
        let difference = self.witnesses.iter().find_map(|runs| rerun.difference(runs))?;
        // A failed proof is dear, so nothing past the first contract that fails is tried.
        let place = |var: VarId| self.analysis.program[var].definition;
        let (mut after, mut with_proofs) = (after, BTreeSet::new());
        while let Some(&failed) = self.failing(&after, &self.specification, 1)?.first() {
            let lemmas = self.bare_lemmas.iter().map(|&(var, _)| var);
            let is_suspect = |it: &VarId| place(*it) <= place(failed) && !with_proofs.contains(it);
            let suspects: Vec<_> = lemmas.filter(is_suspect).collect();
            let needing_proof = self.failing(&after, &suspects, suspects.len());
            with_proofs.extend(needing_proof.filter(|it| !it.is_empty())?);
            after = self.edited(edits, &with_proofs)?;
        }
        Some(difference)
    }

    fn edited(&self, edits: &[Edit], with_proofs: &BTreeSet<VarId>) -> Option<Analysis> {
        let bare = self.bare_lemmas.iter().filter(|(var, _)| !with_proofs.contains(var));
        let edits: Vec<_> = edits.iter().chain(bare.map(|(_, edit)| edit)).cloned().collect();
        Some(refrain_fix::edited(self.analysis, &edits, None)?.briefly())
    }

    /// Up to `most` of some values of the real program that do not verify in an edited one.
    fn failing(&self, after: &Analysis, vars: &[VarId], most: usize) -> Option<BTreeSet<VarId>> {
        let counterparts = Counterparts::new(self.analysis, after);
        let moved: Vec<_> = vars.iter().map(|&var| counterparts.var(var)).collect::<Option<_>>()?;
        Some(failures(after, &moved, most)?.into_iter().map(|at| vars[at]).collect())
    }
}

/// The positions of the first `most` values that do not verify. `None` if the verifier crashes.
fn failures(analysis: &Analysis, vars: &[VarId], most: usize) -> Option<Vec<usize>> {
    analysis.with_verifier(&Cancel::default(), false, |verifier| {
        let holds = |&at: &usize| {
            let status =
                analysis.program[vars[at]].definition.map(|id| verifier.verdict(id).status);
            matches!(status, Some(Status::Proved | Status::Tested | Status::Trusted))
        };
        (0..vars.len()).filter(|at| !holds(at)).take(most).collect()
    })
}

/// What to call to see a change. Behind a signature only what its clients can see counts.
fn witnesses(analysis: &Analysis, survey: &Survey, changed: &[&Function]) -> Vec<VarId> {
    let (program, module) = (&analysis.program, changed[0].module);
    if !survey.has_signature(module) {
        return changed.iter().map(|it| it.var).collect();
    }
    let running: BTreeSet<_> = program.run_order.iter().copied().collect();
    let view = |function: &Function| {
        let mut views = function.views.iter().copied();
        views.find(|&var| program[var].definition.is_some_and(|id| running.contains(&id)))
    };
    let others = survey.members(module).filter(|it| !changed.iter().any(|own| own.var == it.var));
    let views = changed.iter().copied().chain(others).filter(|it| !it.is_lemma).filter_map(view);
    views.filter(|&var| !program.contents(result_shape(program, var)).private).collect()
}
