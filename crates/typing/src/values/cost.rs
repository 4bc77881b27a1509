//! `[@@cost]`: reading a claim, and handing it from a `val` to what implements it.

use refrain_diagnostics::Span;
use refrain_ir::{Binding, Cost, ExprKind, Node, Scalar, TypeVarId, VarId};
use refrain_syntax::ast;

use crate::errors;
use crate::modules::Renaming;
use crate::typer::{Checked, Typer};
use crate::types::Written;

/// A claim apart from its binding, with the variables that stand for whatever it is put on.
#[derive(Clone)]
pub struct LooseCost {
    cost: Cost,
    parameters: Vec<VarId>,
    generics: Vec<TypeVarId>,
}

impl Typer<'_> {
    pub fn read_cost(
        &mut self,
        written: &ast::Expr,
        span: Span,
        binding: &mut Binding,
    ) -> Checked<()> {
        let no_function = || errors::needs_function(span, "[@@cost]");
        let stand_in = match self.program[binding.value].kind {
            ExprKind::Lambda(_) => None,
            ExprKind::Error => return Ok(()),
            ExprKind::Var(_) | ExprKind::Hidden(_) => {
                Some(self.claim_stand_in(binding, usize::MAX).ok_or_else(no_function)?)
            }
            _ => return Err(no_function().into()),
        };
        let (function, annotation) =
            stand_in.map_or((binding.value, binding.annotation), |lambda| (lambda, None));
        let bound = self.over_parameters(function, annotation, |typer| {
            let bound = typer.infer(written)?;
            typer.fit(bound, typer.scalar(Scalar::Bigint))
        })?;
        let is_exchange = self.scope.in_library && self.scope.unit == "Steps";
        self.program.has_costs |= !self.scope.in_library;
        binding.cost = Some(Box::new(Cost { span, bound, stand_in, is_exchange }));
        binding.terminates = true;
        Ok(())
    }

    /// The claim of a top-level function, with other definitions for some names.
    pub fn cost_of(&mut self, function: VarId, renaming: &mut Renaming) -> Option<LooseCost> {
        let binding = self.program.top_level_binding(function)?;
        let mut cost = *binding.cost.clone()?;
        let (mut parameters, _) = self.program.spine(self.program.costed(binding));
        self.copy_bound(&mut parameters, &mut cost.bound, &[], &[], renaming);
        Some(LooseCost { cost, parameters, generics: self.program[function].generics.clone() })
    }

    /// Makes a claim that of a binding. `types` are what its generics stand for there, if they
    /// do not stand for themselves.
    pub fn put_cost(
        &mut self,
        claim: &LooseCost,
        types: Option<&[Written]>,
        binding: &mut Binding,
    ) {
        let (count, mut cost) = (claim.parameters.len(), claim.cost.clone());
        // Other code can take on the claims of `Steps`, but not the trust in them.
        cost.is_exchange &= self.scope.in_library;
        cost.stand_in = match self.program.spine(binding.value).0.len() == count {
            true => None,
            false => self.claim_stand_in(binding, count),
        };
        let (parameters, _) = self.program.spine(cost.stand_in.unwrap_or(binding.value));
        let (generics, types) = types.map_or((&[][..], &[][..]), |it| (&claim.generics[..], it));
        let vars = claim.parameters.iter().copied().zip(parameters).collect();
        let renaming = &mut Renaming { vars, ..Renaming::default() };
        self.copy_bound(&mut [], &mut cost.bound, generics, types, renaming);
        (binding.cost, binding.terminates) = (Some(Box::new(cost)), true);
    }

    /// Gives a function the claim of its `val`, if it is written with as many parameters. Any
    /// other is held to that claim when it is matched.
    pub fn inherit_cost(&mut self, claim: &LooseCost, binding: &mut Binding) {
        let mentioned = self.program.mentions(Node::Expr(claim.cost.bound)).vars;
        let mentioned = Vec::from_iter(mentioned);
        if binding.cost.is_none()
            && let Some(types) =
                self.fit_parameters(&claim.parameters, &claim.generics, &mentioned, binding)
        {
            self.put_cost(claim, Some(&types), binding);
        }
    }
}
