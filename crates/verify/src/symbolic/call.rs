//! Calls. A total call is a term, so equal arguments give equal results; any other is fresh.

use refrain_diagnostics::Span;
use refrain_ir::{ExprId, ExprKind, Instance, VarId};
use refrain_logic::Term;
use refrain_modes::Operation;

use super::sorts::Meaning;
use super::{Env, Executor, Gap, Ty, Val};

/// What a model needs to give a function argument as a table.
#[derive(Clone, Copy)]
pub struct Application {
    pub path: Term,
    pub function: Term,
    pub argument: Term,
    pub result: Term,
}

impl<'p> Executor<'p> {
    /// With `reveal`, the call is unfolded whatever its function's attributes say.
    pub(super) fn apply(
        &mut self,
        id: ExprId,
        callee: ExprId,
        args: &[ExprId],
        env: &Env<'p>,
        expected: Option<&Ty<'p>>,
        reveal: bool,
    ) -> Val<'p> {
        let program = self.program;
        let site = self.span(id);
        let operands = self.operands(args, env, |_, _| None);
        let named = match &program[callee].kind {
            ExprKind::Var(instance) => {
                Some((instance, self.instantiate(instance, env, &operands, expected)))
            }
            _ => None,
        };
        let mut value = match &named {
            Some((instance, types)) => {
                self.variable_at(instance.var, types.clone(), env, self.span(callee))
            }
            None => self.expr(callee, env, None),
        };
        let arguments = match &named {
            Some((used, types)) if let Some(to) = self.forwarding(id, used.var, args.len()) => {
                self.forwarded_arguments(to, (used.var, types), operands, args, env)
            }
            _ => self.arguments(&value.ty, operands, args, env),
        };
        let function = named.as_ref().map(|(instance, types)| (instance.var, &types[..]));
        let returns = self.charge_call(id, (function, value.term), &arguments, env);
        // Tracked or not, its result depends on contents that no term of its arguments shows.
        let is_on_container = Operation::of(program, id).is_some();
        if is_on_container {
            let ty = arguments.iter().fold(value.ty.clone(), |ty, it| self.result_ty(&ty, it));
            if let Some(term) = self.container_operation(id, &arguments, &ty, env) {
                return self.assumed(Val { term, ty, source: site });
            }
        }
        if let Some((instance, types)) = &named {
            self.descend(callee, instance, types, &arguments, env, site);
            self.stay_in_domain(id, callee, instance, types, &arguments);
        }
        let result = self.unmetered(|this| this.raise_from_call(id, &arguments, env));
        returns.into_iter().for_each(|returns| self.learn(returns));
        self.call_helper(callee, &arguments, site);

        if let Some((instance, _)) = &named
            && let Some(op) = program.heap_external(instance.var)
            && op.arity() == arguments.len()
        {
            self.return_from_call(id);
            return self.heap_call(op, value, &arguments, site);
        }
        let is_total = !is_on_container && self.is_total_call(id);
        for argument in &arguments {
            value = self.apply_once(&value, argument, is_total, reveal, site);
        }
        match result {
            Some(result) => {
                let same = self.terms.eq(value.term, result);
                self.learn(same);
            }
            None => self.return_from_call(id),
        }
        self.return_from_helper(callee, &arguments, value.term);
        let name = named.as_ref().map(|(instance, _)| instance.var);
        if let Some((instance, types)) = named {
            self.assume_included_contract(instance.var, types, &arguments, &value);
        }

        if !is_total {
            let inside = result.and_then(|term| self.gaps.get(&term).copied());
            let gap = inside.or(result.is_none().then_some(Gap::PartialCall(site, name)));
            self.gaps.extend(gap.map(|gap| (value.term, gap)));
        } else if let Some(var) = name.filter(|&var| program.is_hidden(var)) {
            self.gaps.insert(value.term, Gap::OpaqueCall(site, var));
        }
        if name.is_some_and(|var| program.never_returns(var, args.len())) {
            self.learn(Term::FALSE);
        }
        let value = if is_total { self.assumed(value) } else { self.assumed_result(value) };
        let Some(function) = name else { return value };
        self.bound_count(function, &arguments, value.term);
        self.with_guessed_rows(function, &arguments, value)
    }

    /// Inside its module a `val` stands for a function whose own contract may say more. The
    /// arguments meet that contract too, since the function is checked against the `val`.
    fn assume_included_contract(
        &mut self,
        var: VarId,
        types: Vec<Ty<'p>>,
        arguments: &[Val<'p>],
        result: &Val<'p>,
    ) {
        let program = self.program;
        let Some(inclusion) = program[var].definition.filter(|&id| program[id].is_inclusion) else {
            return;
        };
        let Some(binding) = program[inclusion].bindings().first() else { return };
        let ExprKind::Var(found) = &program[binding.value].kind else { return };
        if self.has_failed(inclusion) {
            return;
        }
        let scope = Env::default().with_types(program[var].generics.iter().copied().zip(types));
        let types = found.shapes.iter().map(|&shape| self.shape_ty(shape, &scope)).collect();
        let function = self.variable_at(found.var, types, &scope, result.source);
        let ty = arguments.iter().fold(function.ty, |ty, argument| self.result_ty(&ty, argument));
        self.assumed(Val { ty, ..result.clone() });
    }

    /// Checks each argument against its parameter's type, which may mention those before it.
    pub(super) fn arguments(
        &mut self,
        function: &Ty<'p>,
        operands: Vec<Option<Val<'p>>>,
        args: &[ExprId],
        env: &Env<'p>,
    ) -> Vec<Val<'p>> {
        let mut function = function.clone();
        let argument = |(operand, &arg)| {
            let value = self.operand(operand, arg, &self.parameter_ty(&function), env);
            function = self.result_ty(&function, &value);
            value
        };
        operands.into_iter().zip(args).map(argument).collect()
    }

    /// The result of giving a function one checked argument. Its type is not yet assumed.
    pub(super) fn apply_once(
        &mut self,
        function: &Val<'p>,
        argument: &Val<'p>,
        is_total: bool,
        reveal: bool,
        source: Span,
    ) -> Val<'p> {
        self.hold(argument);
        let ty = self.result_ty(&function.ty, argument);
        let unit = self.unit();
        let term = match is_total {
            _ if self.terms.sort(unit) == ty.sort => return Val { term: unit, ty, source },
            true => self.uninterpreted(Meaning::Apply, &[function.term, argument.term], ty.sort),
            false => self.fresh(ty.sort),
        };
        let known = if is_total {
            self.call_closure(function.term, argument, term, &ty, reveal, source)
        } else {
            None
        };
        if known.is_none() {
            let path = self.scope.path;
            self.applications.push(Application {
                path,
                function: function.term,
                argument: argument.term,
                result: term,
            });
        }
        Val { term: known.unwrap_or(term), ty, source }
    }

    /// A local function counts even if it might raise or go on for ever: it is still a function
    /// of its arguments, and only calls that have returned are unfolded.
    pub(super) fn is_total_call(&self, call: ExprId) -> bool {
        self.in_total_code
            || self.modes.call_conditions(call, self.on_trial.is_some()).is_some_and(|conditions| {
                conditions.globals.iter().all(|&(global, _)| self.is_total_global(global))
            })
    }

    pub(super) fn is_total_global(&self, global: VarId) -> bool {
        self.program[global].definition == Some(self.definition) || self.earlier.is_total(global)
    }

    /// The obligation of a library function that rejects some arguments.
    fn stay_in_domain(
        &mut self,
        call: ExprId,
        callee: ExprId,
        instance: &Instance,
        types: &[Ty<'p>],
        args: &[Val<'p>],
    ) {
        let Some(binding) = self.program.guarded_callee(callee, args.len()) else { return };
        if let Some(goal) = self.safety_goal(call) {
            let env = self.call_env(instance, binding, types, args, &Env::default());
            let raises = self.rejects(binding, &env);
            let returns = self.terms.not(raises);
            self.oblige(returns, goal, self.span(call));
        }
    }
}
