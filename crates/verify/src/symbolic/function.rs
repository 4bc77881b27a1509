//! Checking the body of a function.

use refrain_ir::{Binding, ExprId, Instance, Type, TypeId, VarId};
use refrain_logic::Term;
use rpds::List;

use super::{Bound, Env, Executor, Input, Place, Scope, Ty, Val};

/// A named function whose body is being checked.
#[derive(Clone)]
pub struct Measure<'p> {
    pub function: VarId,
    binding: &'p Binding,
    /// Its recursive group, or nothing.
    pub group: &'p [Binding],
    /// These, and the components of its `[@@decreases]`, are set once all are in scope.
    pub parameters: Vec<Val<'p>>,
    pub on_entry: Vec<Term>,
    /// Where it is defined.
    outside: Scope<'p>,
}

impl<'p> Executor<'p> {
    pub(super) fn anonymous_function(
        &mut self,
        id: ExprId,
        env: &Env<'p>,
        expected: Option<&Ty<'p>>,
    ) -> Val<'p> {
        let signature = self.program.lambda(id).expect("it is a lambda").signature;
        let mut env = env.clone();
        let expected = expected.filter(|_| self.is_checking());
        if expected.is_none() {
            self.guess_signature(id, &[], &mut env);
        }
        let ty =
            expected.map_or_else(|| self.written_ty(signature, &env), |ty| ty.payload().clone());
        let value =
            Val { term: self.closure(id, None, &[], &env, ty.sort), ty, source: self.span(id) };
        if self.is_checking() {
            self.isolated(|this| this.function_body(id, &env, expected.map(|_| value.clone())));
        }
        value
    }

    pub(super) fn named_function(
        &mut self,
        var: VarId,
        binding: &'p Binding,
        group: &'p [Binding],
        env: &Env<'p>,
    ) {
        let program = self.program;
        let site = self.span(binding.value);
        let types: Vec<_> =
            program[var].generics.iter().map(|&generic| self.type_variable(generic, env)).collect();
        let env = &env.with_types(program[var].generics.iter().copied().zip(types));
        let (parameters, on_entry, outside) = (Vec::new(), Vec::new(), self.scope.clone());
        self.measures.push(Measure {
            function: var,
            binding,
            group,
            parameters,
            on_entry,
            outside,
        });
        let checked = self.isolated(|this| {
            let input = Some(Input { function: var, arguments: List::new() });
            if program[var].definition.is_some() {
                this.scope.inputs.outermost = input;
            } else if program[var].generics.is_empty() && this.has_written_parameters(binding) {
                this.scope.inputs.local = input;
            }
            let ty = binding.annotation.map(|ty| this.annotation(ty, env));
            let value = ty.as_ref().map(|ty| {
                let term = this.fresh(ty.sort);
                Val { term, ty: ty.payload().clone(), source: site }
            });
            this.function_body(binding.value, env, value);
            ty
        });
        if let Some(ty) = checked.filter(|ty| !ty.is(ty.payload())) {
            let group =
                if env.vars.contains_key(&var) { std::slice::from_ref(binding) } else { &[] };
            let term = self.closure(binding.value, Some((var, binding)), group, env, ty.sort);
            self.isolated(|this| {
                this.check(Val { term, ty: ty.payload().clone(), source: site }, &ty, site)
            });
        }
        self.measures.pop();
    }

    fn has_written_parameters(&self, binding: &Binding) -> bool {
        let program = self.program;
        let (arrows, _) = program.signature(program.lambda(binding.value).expect("it is a lambda"));
        binding.annotation.is_some() || arrows.iter().all(|arrow| self.is_written(arrow.parameter))
    }

    fn is_written(&self, ty: TypeId) -> bool {
        !matches!(self.program[ty], Type::Inferred(_))
    }

    /// Checks a lambda against its own signature, and against the type of `itself` if that is given.
    fn function_body(&mut self, id: ExprId, env: &Env<'p>, mut itself: Option<Val<'p>>) {
        let program = self.program;
        let lambda = program.lambda(id).expect("it is a lambda");
        let (arrows, result) = program.signature(lambda);
        self.enter_function(id);
        let mut env = env.clone();
        for (index, (&var, arrow)) in lambda.parameters.iter().zip(arrows).enumerate() {
            let (source, own) = (program[var].span, self.annotation(arrow.parameter, &env));
            let mut argument = match &itself {
                None => self.arbitrary(own.clone(), source),
                Some(function) => {
                    if index > 0 {
                        let payload = Val { ty: function.ty.payload().clone(), ..function.clone() };
                        self.isolated(|this| this.check(payload, &function.ty, this.span(id)));
                    }
                    self.arbitrary(self.parameter_ty(&function.ty), source)
                }
            };
            self.record_input(var, &argument);
            self.hold_list(refrain_modes::Holder::Var(var), argument.term);
            if let Some(function) = &mut itself {
                let ty = self.result_ty(&function.ty, &argument);
                *function = Val { term: self.fresh(ty.sort), ty, source };
                if self.is_written(arrow.parameter) {
                    argument = self.check(argument, &own, source);
                }
            }
            env = env.with(var, argument);
        }
        self.enter(lambda.body, &env);
        let wanted = itself.map(|result| result.ty);
        let run = |this: &mut Self, env: &Env<'p>| match wanted {
            Some(wanted) if !this.is_written(result) => {
                _ = this.expr(lambda.body, env, Some(&wanted))
            }
            _ => {
                let own = this.annotation(result, env);
                let value = this.expr(lambda.body, env, Some(&own));
                if let Some(wanted) = wanted {
                    this.check(value, &wanted, this.span(lambda.body));
                }
            }
        };
        self.metered(lambda.body, &env, |this| this.watch_body(lambda.body, &env, run));
    }

    pub(super) fn innermost_function(&self) -> Option<&'p Binding> {
        self.measures.last().map(|it| it.binding)
    }

    fn record_input(&mut self, parameter: VarId, argument: &Val<'p>) {
        let Some(measure) = self.measures.last() else { return };
        let inputs = &mut self.scope.inputs;
        for input in inputs.outermost.iter_mut().chain(&mut inputs.local) {
            let next =
                self.program.spine(measure.binding.value).0.get(input.arguments.len()).copied();
            if input.function == measure.function && next == Some(parameter) {
                input.arguments.push_front_mut(argument.clone());
            }
        }
    }

    /// If `body` is that of the innermost named function, takes its measure and its domain.
    fn enter(&mut self, body: ExprId, env: &Env<'p>) {
        let program = self.program;
        let Some(Measure { function, binding, outside, .. }) = self.measures.last().cloned() else {
            return;
        };
        if program.spine(binding.value).1 != body {
            return;
        }
        self.pass(Place::Entry(function, Some(body)), &outside);
        let on_entry = self.totally(|this| this.measure(binding, env));
        let value = |var| match &env.vars[&var] {
            Bound::Value(value) => value.clone(),
            _ => unreachable!("a parameter is a value"),
        };
        let own = self.measures.last_mut().expect("it was just seen");
        own.parameters = program.spine(binding.value).0.into_iter().map(value).collect();
        own.on_entry = on_entry;
        if program.is_guarded(binding) && self.on_trial.is_some() {
            let raises = self.rejects(binding, env);
            let returns = self.terms.not(raises);
            self.learn(returns);
        }
    }

    /// `env`, with a function's generics and parameters as they are in one call of it.
    pub(super) fn call_env(
        &self,
        callee: &Instance,
        binding: &Binding,
        types: &[Ty<'p>],
        args: &[Val<'p>],
        env: &Env<'p>,
    ) -> Env<'p> {
        let env = env.with_types(
            self.program[callee.var].generics.iter().copied().zip(types.iter().cloned()),
        );
        let (parameters, _) = self.program.spine(binding.value);
        parameters.into_iter().zip(args).fold(env, |env, (var, arg)| env.with(var, arg.clone()))
    }
}
