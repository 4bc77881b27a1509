//! The two sides of a claim: the obligation of its body, and what a call of it may raise.

use std::rc::Rc;

use refrain_diagnostics::Span;
use refrain_ir::{Binding, ConstructorId, ExprId, Node, Raises, Shape, VarId};
use refrain_logic::{Sort, Term};

use super::{Allowed, Cause, Code, Escape, Exception, Watch};
use crate::symbolic::{Env, Executor, Goal, Obligation};

impl<'p> Executor<'p> {
    /// Runs the body of a function. What it raises concerns its own claim alone.
    pub(in crate::symbolic) fn watch_body(
        &mut self,
        body: ExprId,
        env: &Env<'p>,
        run: impl FnOnce(&mut Self, &Env<'p>),
    ) {
        let outer = self.raising.watch.take();
        match self.claim_on(body) {
            Some(binding) => _ = self.watch(binding, env, run),
            None => run(self, env),
        }
        self.raising.watch = outer;
    }

    /// Runs the value of a binding that is no lambda.
    pub(in crate::symbolic) fn watch_value<T>(
        &mut self,
        binding: &'p Binding,
        env: &Env<'p>,
        run: impl FnOnce(&mut Self, &Env<'p>) -> T,
    ) -> T {
        let stand_in = binding.raises.as_ref().and_then(|raises| raises.stand_in);
        if let Some(stand_in) = stand_in.filter(|_| self.follows_exceptions()) {
            self.expr(stand_in, env, None);
        }
        if self.claim_on(binding.value).is_none() {
            return run(self, env);
        }
        let outer = self.raising.watch.take();
        let (value, escapes) = self.watch(binding, env, run);
        self.raising.watch = outer;
        escapes.into_iter().for_each(|escape| self.pass_on(escape));
        value
    }

    /// The claim that is to be proved of some code. Code that is run again has had its proof.
    fn claim_on(&self, code: ExprId) -> Option<&'p Binding> {
        let is_due = self.follows_exceptions() && !self.raising.reruns.is_running();
        self.raising.claims.get(&code).copied().filter(|_| is_due)
    }

    fn watch<T>(
        &mut self,
        binding: &'p Binding,
        env: &Env<'p>,
        run: impl FnOnce(&mut Self, &Env<'p>) -> T,
    ) -> (T, Vec<Escape<'p>>) {
        let program = self.program;
        let raises = binding.raises.as_deref().expect("it makes a claim");
        let (is_library, mut env) = (program.is_library(binding), env.clone());
        for var in self.callbacks(binding) {
            env.raising.codes.insert_mut(var, Rc::new(Code::Callback));
        }
        self.check_conditions(binding, raises, &env);
        self.raising.watch = Some(Watch { escapes: Vec::new(), is_library });
        let (result, escapes) = self.escapes_of(|this| run(this, &env));
        for Escape { scope, unless, exception, origin } in escapes.clone() {
            self.within(scope, |this| {
                let allowed = match origin.cause {
                    Cause::Early => Term::FALSE,
                    _ => this.allows(binding, &exception, true, &env, Term::TRUE),
                };
                let claim = this.terms.or(unless, allowed);
                let condition = exception.constructor.and_then(|it| this.condition_for(raises, it));
                let exception = exception.constructor;
                let is_unconditional = claim == Term::FALSE;
                let goal =
                    Allowed { claim: raises.span, exception, origin, condition, is_unconditional };
                if claim != Term::TRUE {
                    let (scope, goal) = (this.scope.clone(), Goal::Raises(Rc::new(goal)));
                    this.obligations.push(Obligation { scope, claim, goal, site: origin.site });
                }
            });
        }
        (result, escapes)
    }

    /// The parameters whose exceptions a claim of the library leaves out.
    fn callbacks(&self, binding: &Binding) -> Vec<VarId> {
        let program = self.program;
        let mut parameters = program.claim_parameters(binding);
        parameters.retain(|&var| matches!(program[program[var].shape], Shape::Arrow(..)));
        if program.is_library(binding) { parameters } else { Vec::new() }
    }

    /// Whether a condition means nothing unless the callbacks are total.
    fn needs_total_callback(&self, binding: &Binding, condition: ExprId) -> bool {
        let program = self.program;
        let is_callable = |var: &VarId| {
            program[*var].definition.is_none() && program.contents(program[*var].shape).callable
        };
        program.is_library(binding)
            && program.mentions(Node::Expr(condition)).vars.iter().any(is_callable)
    }

    /// Obliges the conditions to be safe to run.
    fn check_conditions(&mut self, binding: &Binding, raises: &Raises, env: &Env<'p>) {
        for case in &raises.cases {
            let Some(condition) = case.condition else { continue };
            if self.needs_total_callback(binding, condition) {
                continue;
            }
            for alternative in self.program.alternatives(case.pattern) {
                self.isolated(|this| {
                    let (test, mut env) = (this.terms.fresh(Sort::BOOL), env.clone());
                    let matches = this.take_apart(&alternative, test, None, &mut env);
                    this.under(matches, |this| {
                        this.totally(|this| this.expr(condition, &env, None))
                    });
                });
            }
        }
    }

    fn condition_for(&self, raises: &Raises, exception: ConstructorId) -> Option<ExprId> {
        let names_it = |pattern| {
            let mut alternatives = self.program.alternatives(pattern).into_iter();
            alternatives
                .any(|it| it.constructor.is_none_or(|it| self.is_same_exception(it, exception)))
        };
        raises.cases.iter().find(|case| names_it(case.pattern))?.condition
    }

    /// Whether a claim allows an exception, with its parameters as in `env`. A condition that needs
    /// total callbacks counts as `otherwise`.
    fn allows(
        &mut self,
        binding: &Binding,
        exception: &Exception<'p>,
        minds_aliases: bool,
        env: &Env<'p>,
        otherwise: Term,
    ) -> Term {
        let program = self.program;
        let raises = binding.raises.as_deref().expect("it makes a claim");
        let mut decided = Vec::new();
        for case in &raises.cases {
            for alternative in program.alternatives(case.pattern) {
                let mut env = env.clone();
                let matches = self.matches(&alternative, exception, minds_aliases, &mut env);
                let holds = match case.condition.filter(|_| matches != Term::FALSE) {
                    None => Term::TRUE,
                    Some(condition) if self.needs_total_callback(binding, condition) => otherwise,
                    Some(condition) => self.under(matches, |this| {
                        this.trusting(|this| this.expr(condition, &env, None).term)
                    }),
                };
                decided.push((matches, holds));
            }
        }
        decided.into_iter().rfold(Term::FALSE, |rest, (it, holds)| self.terms.ite(it, holds, rest))
    }

    /// Sets down what a full call may raise by its function's claim, whose parameters are in `env`.
    pub(super) fn raise_as_claimed(
        &mut self,
        function: VarId,
        binding: &'p Binding,
        env: &Env<'p>,
        has_total_arguments: bool,
        site: Span,
    ) {
        let raises = binding.raises.as_deref().expect("it makes a claim");
        let named = self.program.named_exceptions(raises);
        for &constructor in &named {
            self.isolated(|this| {
                let exception = match constructor {
                    Some(constructor) => this.any_exception(constructor, env),
                    None => {
                        let lasting = |it: &_| !env.raising.generations.contains_key(it);
                        let excluded = named.iter().flatten().copied().filter(lasting).collect();
                        Exception { excluded, ..Exception::default() }
                    }
                };
                let otherwise =
                    if has_total_arguments { this.rejects(binding, env) } else { Term::TRUE };
                // An exception with two names is set down under each, so each speaks for itself.
                let allowed =
                    this.allows(binding, &exception, constructor.is_none(), env, otherwise);
                let unless = this.terms.not(allowed);
                this.escape(exception, unless, Cause::Declared(function), site);
            });
        }
    }

    /// Whether a guarded function may raise anything, on the arguments in `env`.
    pub(in crate::symbolic) fn rejects(&mut self, binding: &Binding, env: &Env<'p>) -> Term {
        let conditions = binding.raises.iter().flat_map(|raises| raises.conditions());
        conditions.fold(Term::FALSE, |any, condition| {
            let holds = self.trusting(|this| this.expr(condition, env, None).term);
            self.terms.or(any, holds)
        })
    }
}
