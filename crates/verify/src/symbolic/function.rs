//! Checking the body of a function, and that its recursion ends.

use refrain_diagnostics::Span;
use refrain_ir::{Binding, ExprId, Instance, Scalar, Shape, Type, TypeId, VarId};
use refrain_logic::{Sort, Term};
use rpds::List;

use super::{Env, Executor, Goal, Input, Ty, Val};

/// A named function whose body is being checked.
pub struct Measure<'p> {
    pub function: VarId,
    binding: &'p Binding,
    /// The components of its `[@@decreases]`, once all its parameters are in scope.
    on_entry: Vec<Term>,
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

    pub(super) fn named_function(&mut self, var: VarId, binding: &'p Binding, env: &Env<'p>) {
        let program = self.program;
        let site = self.span(binding.value);
        let types: Vec<_> =
            program[var].generics.iter().map(|&generic| self.type_variable(generic, env)).collect();
        let env = &env.with_types(program[var].generics.iter().copied().zip(types));
        self.measures.push(Measure { function: var, binding, on_entry: Vec::new() });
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
        match wanted {
            Some(wanted) if !self.is_written(result) => {
                _ = self.expr(lambda.body, &env, Some(&wanted))
            }
            _ => {
                let own = self.annotation(result, &env);
                let value = self.expr(lambda.body, &env, Some(&own));
                if let Some(wanted) = wanted {
                    self.check(value, &wanted, self.span(lambda.body));
                }
            }
        }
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
        let Some(&Measure { function, binding, .. }) = self.measures.last() else { return };
        if program.spine(binding.value).1 != body {
            return;
        }
        let is_lemma = matches!(program[program[body].shape], Shape::Scalar(Scalar::Unit));
        if program[function].definition.is_some() && self.scope.known.is_some() && !is_lemma {
            self.entry = Some((function, self.scope.clone()));
        }
        let on_entry = self.totally(|this| this.measure(binding, env));
        self.measures.last_mut().expect("it was just seen").on_entry = on_entry;
        if let Some(raises) = binding.raises_when.filter(|_| self.on_trial.is_some()) {
            let raises = self.trusting(|this| this.expr(raises, env, None).term);
            let returns = self.terms.not(raises);
            self.learn(returns);
        }
    }

    fn measure(&mut self, binding: &Binding, env: &Env<'p>) -> Vec<Term> {
        binding.measure.iter().map(|&component| self.expr(component, env, None).term).collect()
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

    /// Obliges a recursive call to be smaller. This comes before anything is learnt of its result.
    pub(super) fn descend(
        &mut self,
        callee: &Instance,
        types: &[Ty<'p>],
        args: &[Val<'p>],
        env: &Env<'p>,
        site: Span,
    ) {
        let own = self.measures.iter().rfind(|measure| measure.function == callee.var);
        let Some(Measure { binding, on_entry, .. }) = own.filter(|_| self.is_checking()) else {
            return;
        };
        let (binding, on_entry) = (*binding, on_entry.clone());
        let Some(written) =
            binding.measure.iter().map(|&component| self.span(component)).reduce(Span::to)
        else {
            return;
        };
        let env = self.call_env(callee, binding, types, args, env);
        let now = self.trusting(|this| this.measure(binding, &env));
        let smaller = now.into_iter().zip(on_entry).rfold(Term::FALSE, |later, (now, before)| {
            let (less, same) = (self.is_below(now, before), self.terms.eq(now, before));
            let then = self.terms.and(same, later);
            self.terms.or(less, then)
        });
        self.oblige(smaller, Goal::Decreases(written), site);
    }

    /// A well-founded order. `int` is finite, so it needs no floor.
    fn is_below(&mut self, now: Term, before: Term) -> Term {
        match self.terms.sort(now) {
            Sort::INT => self.terms.lt(now, before),
            Sort::BIG => {
                let zero = self.terms.big(0.into());
                let (less, above_floor) = (self.terms.lt(now, before), self.terms.le(zero, now));
                self.terms.and(less, above_floor)
            }
            _ => Term::FALSE,
        }
    }
}
