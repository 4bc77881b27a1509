//! Matching what is known of an exception against a pattern, and what handlers take out of a watch.

use std::rc::Rc;

use refrain_ir::{Alternative, Case, ConstructorId, Effect, ExprId, ExprKind, Node, Primitive};
use refrain_logic::{Sort, Term};
use refrain_modes::has_logical_meaning;

use super::{Caught, Escape, Exception};
use crate::symbolic::{Env, Executor, TyKind, Val};

impl<'p> Executor<'p> {
    /// Runs code that has handlers. Also gives their scope, which knows what each one has caught.
    pub(in crate::symbolic) fn handled<T>(
        &mut self,
        handlers: &[Case],
        env: &Env<'p>,
        run: impl FnOnce(&mut Self) -> T,
    ) -> (T, Env<'p>) {
        if handlers.is_empty() || !self.is_watched() {
            return (run(self), env.clone());
        }
        let deferred = self.raising.deferred;
        let (result, mut escapes) = self.escapes_of(run);
        let is_complete = self.raising.deferred == deferred;
        let mut scope = env.clone();
        for case in handlers {
            let mut held = Vec::new();
            let alternatives = self.program.alternatives(case.pattern);
            for escape in &mut escapes {
                let mut tried = Term::FALSE;
                for alternative in &alternatives {
                    if escape.unless != Term::TRUE {
                        held.extend(self.catch(escape, alternative, case.guard, &mut tried, env));
                    }
                }
            }
            escapes.retain(|escape| escape.unless != Term::TRUE);
            let caught = Rc::new(Caught { escapes: held, is_complete });
            for &var in alternatives.iter().flat_map(|alternative| &alternative.names) {
                scope.raising.caught.insert_mut(var, caught.clone());
            }
        }
        escapes.into_iter().for_each(|escape| self.pass_on(escape));
        (result, scope)
    }

    /// Takes out of an escape what a handler surely catches, and gives what it may catch. A guard
    /// runs once, so a side of an or-pattern counts only if none that was `tried` has matched.
    fn catch(
        &mut self,
        escape: &mut Escape<'p>,
        handler: &Alternative,
        guard: Option<ExprId>,
        tried: &mut Term,
        env: &Env<'p>,
    ) -> Option<Escape<'p>> {
        let mut held = escape.clone();
        let mut env = env.clone();
        let (matches, caught, scope) = self.within(escape.scope.clone(), |this| {
            let matches = this.matches(handler, &escape.exception, true, &mut env);
            let passes = match guard {
                Some(guard) if matches == Term::FALSE || !this.is_timeless(guard) => Term::FALSE,
                Some(guard) => this
                    .under(matches, |this| this.trusting(|this| this.expr(guard, &env, None).term)),
                None => Term::TRUE,
            };
            let is_first = this.terms.not(*tried);
            let reaches_guard = this.terms.and(is_first, matches);
            (matches, this.terms.and(reaches_guard, passes), this.scope.clone())
        });
        if matches == Term::FALSE {
            return None;
        }
        if guard.is_some() {
            *tried = self.terms.or(*tried, matches);
        }
        match (escape.exception.constructor, handler.constructor) {
            (None, Some(named)) => {
                held.exception = self.within(scope.clone(), |this| Exception {
                    payload: None,
                    ..this.any_exception(named, &env)
                });
                let takes_all = self.within(scope, |this| {
                    this.matches(handler, &held.exception, true, &mut env) == Term::TRUE
                });
                let is_lasting = held.exception.generation.is_none();
                escape
                    .exception
                    .excluded
                    .extend((takes_all && is_lasting && guard.is_none()).then_some(named));
            }
            _ => (escape.scope, escape.unless) = (scope, self.terms.or(escape.unless, caught)),
        }
        Some(held)
    }

    /// Whether a guard cannot fail, and has the same value at the `raise` as in its handler.
    fn is_timeless(&self, guard: ExprId) -> bool {
        let program = self.program;
        program.descendants(Node::Expr(guard)).all(|node| {
            let Node::Expr(id) = node else { return false };
            match &program[id].kind {
                _ if self.modes.cells.access(program, id).is_some() => false,
                ExprKind::Constant(_) | ExprKind::Var(_) | ExprKind::Connective { .. } => true,
                ExprKind::Primitive { op: Primitive::Compare(op), args, .. } => {
                    has_logical_meaning(program, *op, args)
                }
                ExprKind::Primitive { op, .. } => op.effect() == Effect::Total,
                _ => false,
            }
        })
    }

    /// Whether an exception matches. What is not known is left to a fresh boolean. With
    /// `minds_aliases`, so is whether two names that are out of sight stand for one exception.
    pub(super) fn matches(
        &mut self,
        pattern: &Alternative,
        exception: &Exception<'p>,
        minds_aliases: bool,
        env: &mut Env<'p>,
    ) -> Term {
        let Some(named) = pattern.constructor else {
            return self.take_apart(pattern, Term::TRUE, None, env);
        };
        let generation = env.raising.generations.get(&named).copied();
        let is_it = |other| self.is_same_exception(named, other);
        let is_possible = match exception.constructor {
            Some(own) if is_it(own) && exception.generation == generation => {
                let payload = exception.payload.as_deref().filter(|_| own == named);
                return self.take_apart(pattern, Term::TRUE, payload, env);
            }
            Some(own) => {
                is_it(own) || minds_aliases && (self.may_be_alias(own) || self.may_be_alias(named))
            }
            None => !exception.excluded.iter().copied().any(is_it),
        };
        if !is_possible {
            return Term::FALSE;
        }
        let test = self.terms.fresh(Sort::BOOL);
        self.take_apart(pattern, test, None, env)
    }

    /// Binds a pattern's variables, where `test` says that the exception has its constructor.
    pub(super) fn take_apart(
        &mut self,
        pattern: &Alternative,
        test: Term,
        payload: Option<&[Val<'p>]>,
        env: &mut Env<'p>,
    ) -> Term {
        let whole = self.unknown_exception();
        pattern.names.iter().for_each(|&var| *env = env.with(var, whole.clone()));
        let Some(constructor) = pattern.constructor else { return test };
        self.trusting(|this| {
            this.inside(test, &pattern.fields, env, |this| match payload {
                Some(payload) => payload.to_vec(),
                None => this.fields(&whole, constructor, usize::MAX),
            })
        })
    }

    fn unknown_exception(&mut self) -> Val<'p> {
        let ty = self.make(TyKind::Named(self.program.builtins.exn, Vec::new()));
        self.arbitrary(ty, Default::default())
    }

    /// An exception of which only the constructor is known, as that is meant in `env`.
    pub(super) fn any_exception(&mut self, id: ConstructorId, env: &Env<'p>) -> Exception<'p> {
        let whole = self.unknown_exception();
        let payload = self.fields(&whole, id, usize::MAX);
        self.exception(id, payload, env)
    }

    pub(super) fn exception(
        &self,
        id: ConstructorId,
        payload: Vec<Val<'p>>,
        env: &Env<'p>,
    ) -> Exception<'p> {
        let is_fixed = self.program[id].fields.iter().all(|field| !field.mutable);
        Exception {
            constructor: Some(id),
            excluded: Vec::new(),
            payload: is_fixed.then_some(payload),
            // The closure of an unfolded call may be that of another evaluation.
            generation: env.raising.generations.get(&id).copied().filter(|_| self.is_checking()),
        }
    }

    pub(super) fn is_same_exception(&self, a: ConstructorId, b: ConstructorId) -> bool {
        self.program.representation(a) == self.program.representation(b)
    }

    /// Whether it may come from the parameter of a functor, which may be given any exception.
    fn may_be_alias(&self, id: ConstructorId) -> bool {
        let program = self.program;
        let exception = &program[program.representation(id)];
        exception.definition.is_some_and(|id| {
            (exception.is_promised || program[id].original.is_some())
                && !program[id].library
                && !program.run_order.contains(&id)
        })
    }
}
