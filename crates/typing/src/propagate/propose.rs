//! Types for variables and results that have no annotation, so that they keep the contracts of
//! the values that they were given: `let alias = abs` still has a precondition.

use refrain_ir::{Binding, ExprId, ExprKind, Type, VarId};
use rustc_hash::FxHashSet;

use crate::typer::Typer;

impl Typer<'_> {
    /// Sets `declared` for each variable of a binding, and gives them. Of the local variables,
    /// those from `first_inner` on were made inside the binding.
    pub fn declare_vars(&mut self, binding: &Binding, first_inner: u32) -> Vec<VarId> {
        let vars = self.program.bound_vars(binding.pattern);
        let signature = self.program.lambda(binding.value).map(|lambda| lambda.signature);
        if let Some((var, ty)) =
            self.program.bound_var(binding).zip(binding.annotation.or(signature))
        {
            self.program[var].declared = Some(ty);
            return vars;
        }
        if !vars.is_empty() {
            let whole = binding.annotation.or_else(|| self.type_of(binding.value));
            self.note_pattern(binding.pattern, whole);
        }
        for &var in &vars {
            let proposal = self.attempt.local_types.remove(&var).and_then(|ty| {
                let ty = self.without(ty, |typer, var| typer.is_inner_var(var, first_inner))?;
                let ty = self.without_holes(ty);
                self.may_declare(var, ty, binding.value).then_some(ty)
            });
            self.program[var].declared =
                Some(proposal.unwrap_or_else(|| self.plain(self.program[var].shape).ty));
        }
        vars
    }

    fn is_inner_var(&self, var: VarId, first_inner: u32) -> bool {
        self.program[var].definition.is_none() && u32::from(var.into_raw()) >= first_inner
    }

    /// Replaces the `Inferred` result of a function by the type of its body, if that has one.
    pub fn propose_result(&mut self, function: ExprId) -> Option<()> {
        let ExprKind::Lambda(lambda) = self.program[function].kind.clone() else { return None };
        let (_, result) = self.program.signature(&lambda);
        if !matches!(self.program[result], Type::Inferred(_)) {
            return None;
        }
        let parameters: FxHashSet<VarId> = lambda.parameters.into_iter().collect();
        let ty = self.type_of(lambda.body)?;
        let is_lost = |typer: &Self, var: VarId| {
            typer.program[var].definition.is_none() && !parameters.contains(&var)
        };
        let ty = self.without(ty, is_lost)?;
        let ty = self.without_holes(ty);
        self.program[result] = self.program[ty].clone();
        self.proposed.insert(function);
        Some(())
    }
}
