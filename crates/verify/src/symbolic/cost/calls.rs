//! A call takes one step, and then what its function claims, or else what its body takes.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Binding, ExprId, ExprKind, VarId};
use refrain_logic::{Arith, Sort, Term};

use super::Doubt;
use crate::symbolic::{Bound, Env, Executor, Stance, Ty, Val};

/// How many bodies one claim may run, and how deep inside one another.
const MOST_BODIES: usize = 1000;
const DEEPEST_BODY: usize = 32;

/// A function whose code or claim is known, and the scope that it was made in.
struct Callee<'p> {
    code: ExprId,
    binding: Option<&'p Binding>,
    is_recursive: bool,
    env: Env<'p>,
}

impl<'p> Executor<'p> {
    /// Charges a call whose arguments are checked. If it gives a flag, that is true once the call returns.
    pub(in crate::symbolic) fn charge_call(
        &mut self,
        id: ExprId,
        (named, function): (Option<(VarId, &[Ty<'p>])>, Term),
        arguments: &[Val<'p>],
        env: &Env<'p>,
    ) -> Option<Term> {
        let (program, site) = (self.program, self.span(id));
        let own = u64::from(self.costs.meter.as_ref()?.free_call != Some(id));
        let name = named.map(|(var, _)| var);
        if let Some(fixed) =
            name.and_then(|it| self.costs.fixed.of_call(program, it, arguments.len()))
        {
            let steps = self.terms.big((u128::from(fixed) + u128::from(own)).into());
            self.charge(steps, site);
            return None;
        }
        let own = self.terms.big(own.into());
        let callee = named.and_then(|(var, types)| self.callee(var, types.to_vec(), env));
        let callee = callee.or_else(|| self.closure_callee(function));
        // What is tracked has a term for its contents, which a body would take for the container.
        let is_tracked = self.modes.cells.operation(program, id).is_some();
        let known = callee.map(|it| (program.spine(it.code), it)).filter(|_| !is_tracked);
        let Some(((parameters, body), callee)) = known else {
            return self.unknown_call(name, site);
        };
        let cost = callee.binding.and_then(|it| it.cost.as_deref());
        let bind = |env: Env<'p>, (&var, value): (&VarId, &Val<'p>)| env.with(var, value.clone());
        let env = parameters.iter().zip(arguments).fold(callee.env, bind);
        match cost {
            _ if arguments.len() < parameters.len() => self.charge(own, site),
            _ if arguments.len() > parameters.len() => return self.unknown_call(name, site),
            Some(cost) => {
                let mut bound = self.trusting(|this| this.expr(cost.bound, &env, None).term);
                // The steps of a loop are those of its dearest iteration, which may be cut short.
                if cost.is_exchange && self.costs.meter.as_ref()?.times.is_some() {
                    bound = self.at_least_zero(bound);
                }
                let steps = self.terms.arith(Arith::Add, bound, own);
                self.charge(steps, site);
            }
            None if callee.is_recursive => return self.unknown_call(name, site),
            None => {
                self.charge(own, site);
                return self
                    .charge_body(body, &env, site)
                    .or_else(|| self.unknown_call(name, site));
            }
        }
        None
    }

    fn unknown_call(&mut self, callee: Option<VarId>, site: Span) -> Option<Term> {
        self.charge_unknown(Doubt::UnknownCall(callee), site);
        None
    }

    fn callee(&mut self, var: VarId, types: Vec<Ty<'p>>, env: &Env<'p>) -> Option<Callee<'p>> {
        let program = self.program;
        let (binding, group, env) = match (program[var].definition, env.vars.get(&var)) {
            (Some(id), _) => {
                let is_recursive =
                    matches!(program[id].kind, refrain_ir::DefinitionKind::Recursive(_));
                let group = if is_recursive { program[id].bindings() } else { &[] };
                (program.top_level_binding(var)?, group, Env::default())
            }
            (None, Some(Bound::Defined(it))) => (it.binding, it.group, it.env.clone()),
            _ => return None,
        };
        program.bound_var(binding)?;
        let env = env.with_types(program[var].generics.iter().copied().zip(types));
        let code = program.costed(binding);
        match &program[code].kind {
            ExprKind::Var(alias) => {
                let types = alias.shapes.iter().map(|&shape| self.shape_ty(shape, &env)).collect();
                deep(|| self.callee(alias.var, types, &env))
            }
            _ => {
                Some(Callee { code, binding: Some(binding), is_recursive: !group.is_empty(), env })
            }
        }
    }

    /// A function that was written here, or given to a body that is being run.
    fn closure_callee(&self, function: Term) -> Option<Callee<'p>> {
        let closure = self.calls.unapplied(function)?;
        let (binding, env) = (closure.named.map(|(_, it)| it), closure.env.clone());
        let code = binding.map_or(closure.lambda, |it| self.program.costed(it));
        Some(Callee { code, binding, is_recursive: !closure.group.is_empty(), env })
    }

    /// Runs a body for its charges alone. What it teaches holds only once the call has returned.
    fn charge_body(&mut self, body: ExprId, env: &Env<'p>, site: Span) -> Option<Term> {
        let mut meter = self.costs.meter.take()?;
        if meter.inside.len() == DEEPEST_BODY || meter.bodies_run == MOST_BODIES {
            self.costs.meter = Some(meter);
            return None;
        }
        meter.inside.push(site);
        meter.bodies_run += 1;
        let (store, moment) = (std::mem::take(&mut self.scope.store), self.scope.moment);
        let returned = self.terms.fresh(Sort::BOOL);
        self.costs.meter = self.with_stance(Stance::Trusting, false, |this| {
            this.costs.meter = Some(meter);
            this.under(returned, |this| {
                this.if_it_returns(returned, |it| it.expr(body, env, None))
            });
            this.costs.meter.take()
        });
        (self.scope.store, self.scope.moment) = (store, moment);
        self.costs.meter.as_mut()?.inside.pop();
        Some(returned)
    }
}
