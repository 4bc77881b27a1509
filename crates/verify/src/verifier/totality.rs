//! Whether a function is total, where `modes` has left that to a proof.

use refrain_diagnostics::{Diagnostic, deep};
use refrain_ir::{DefId, ExprId, VarId};
use refrain_modes::{Cause, Demand, Link, not_total};
use rustc_hash::FxHashSet;

use super::Verifier;
use crate::cache::Claim;
use crate::report::may_raise;
use crate::symbolic::{Earlier, Goal};

/// Why a function is not total, if it is not.
pub(super) type Totality = Result<(), Vec<Link>>;

impl Verifier<'_> {
    /// The errors of a definition that needs a function to be total, where no proof shows that.
    pub(super) fn failed_reliances(&self, id: DefId) -> Vec<Diagnostic> {
        let program = self.program;
        let mut seen = FxHashSet::default();
        let mut errors = Vec::new();
        for reliance in
            self.modes.reliances(id).iter().filter(|reliance| seen.insert(reliance.function))
        {
            if let Err(reasons) = self.totality(reliance.function) {
                let links =
                    [&[Link::Uses(reliance.used_at, reliance.function)], &reasons[..]].concat();
                errors.push(not_total(program, reliance.demand, &links));
            }
        }
        // Callers take a library function at its word that it raises only when it says.
        let named = program.defined_vars(id);
        for var in named.filter(|&var| self.modes.is_guarded(program, var)) {
            if let Err(reasons) = self.judge_totality(var) {
                let demand = Demand { cause: Cause::Declared(var), span: program[var].span };
                errors.push(not_total(program, demand, &reasons));
            }
        }
        errors
    }

    pub(super) fn totality(&self, global: VarId) -> &Totality {
        if let Some(totality) = self.base.and_then(|base| base.totality.get(&global)?.get()) {
            return totality;
        }
        self.findings.totality[&global].get_or_init(|| {
            let definition = self.program[global].definition.expect("it is top-level");
            // Its users are blocked in any case, and get no error on its account.
            if self.has_failed(definition) {
                Ok(())
            } else if let Some(site) = self.verdict(definition).needs_list_bound {
                let reason = "is proved only for lists that fit in memory".to_owned();
                Err(vec![Link::Does(site, reason)])
            } else {
                deep(|| self.judge_totality(global))
            }
        })
    }

    fn judge_totality(&self, global: VarId) -> Totality {
        let program = self.program;
        let definition = program[global].definition.expect("it is top-level");
        let Some(conditions) = self.modes.conditions(global) else {
            return Err(vec![Link::Does(
                program[global].span,
                "has an effect, or may not end".to_owned(),
            )]);
        };
        for (used, span) in conditions.globals {
            if program[used].definition != Some(definition)
                && let Err(reasons) = self.totality(used)
            {
                return Err([Link::Uses(span, used)]
                    .into_iter()
                    .chain(reasons.iter().take(8).cloned())
                    .collect());
            }
        }
        if conditions.operations.is_empty() || self.recalls(Claim::IsTotal(global)) {
            return Ok(());
        }
        let operations: FxHashSet<ExprId> = conditions.operations.into_iter().collect();
        let mut prover = self.prover(definition, Some(operations));
        let failures = prover.failures(|goal| matches!(goal, Goal::Safe(_) | Goal::Ends(_)));
        self.submit(&prover, definition, Some(global));
        match failures.first() {
            Some(failure) => Err(vec![may_raise(program, &failure.obligation)]),
            None => {
                self.keep(Claim::IsTotal(global), &prover);
                Ok(())
            }
        }
    }
}
