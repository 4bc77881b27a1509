//! Inferring what a function with no claim raises, by running its body again at the call.
//!
//! Such a run asks for no proof. Its obligations, and its flows into older guesses,
//! were met for all calls when the function was checked. One run of a recursive body stands for
//! all: the parameters that change are unknown, but for bounds that every call has to keep.

use std::rc::Rc;

use refrain_diagnostics::{Span, deep};
use refrain_ir::Node;
use refrain_logic::Term;

use super::callee::{Argument, Function};
use super::{Cause, Code};
use crate::symbolic::{Env, Executor, Lapse, Scope, Val};

/// How many bodies one definition may run again, and how deep inside one another.
const MOST_RERUNS: usize = 2000;
const DEEPEST_RERUN: usize = 48;
/// What a run learns is kept only of a body with so few nodes, and only so deep.
const LARGEST_HELPER: usize = 200;
const DEEPEST_HELPER: usize = 4;

#[derive(Default)]
pub struct Reruns<'p> {
    running: Vec<Rerun<'p>>,
    count: usize,
}

struct Rerun<'p> {
    /// What the parameters are bound to.
    parameters: Vec<Argument<'p>>,
    /// The recursive calls so far.
    calls: Vec<(Scope<'p>, Vec<Argument<'p>>)>,
}

impl Reruns<'_> {
    pub fn is_running(&self) -> bool {
        !self.running.is_empty()
    }
}

impl<'p> Executor<'p> {
    /// Sets down the escapes of a function's body, or tells that the budget is spent.
    pub(super) fn rerun(
        &mut self,
        function: &Function<'p>,
        arguments: &[Argument<'p>],
        site: Span,
    ) -> bool {
        let mut changing = Vec::new();
        loop {
            let reruns = &mut self.raising.reruns;
            if reruns.count >= MOST_RERUNS || reruns.running.len() >= DEEPEST_RERUN {
                return false;
            }
            reruns.count += 1;
            let flows = self.guesses.flows.len();
            let ((_, changed), escapes) = self.escapes_of(|this| {
                this.for_escapes(function, site, |this| {
                    this.run_body(function, arguments, &changing, site)
                })
            });
            if changed.is_empty() {
                escapes.into_iter().for_each(|escape| self.pass_on(escape));
                return true;
            }
            self.guesses.flows.truncate(flows);
            changing.extend(changed);
        }
    }

    /// Whether this is a full call of a short function of the user's, with no claim and no recursion.
    pub(super) fn is_small_helper(&self, function: &Function<'p>, arguments: usize) -> bool {
        let (program, reruns) = (self.program, &self.raising.reruns);
        let Some((var, binding)) = function.named else { return false };
        let is_own = program[binding.value].span.file == self.raising.home;
        is_own
            && self.is_in_sight(var)
            && binding.raises.is_none()
            && !binding.opaque
            && function.group.is_empty()
            && program.spine(function.code).0.len() == arguments
            && program[var].definition.is_none_or(|id| !self.has_failed(id))
            && reruns.running.len() < DEEPEST_HELPER
            && reruns.count < MOST_RERUNS / 4
            && program.descendants(Node::Expr(function.code)).nth(LARGEST_HELPER).is_none()
    }

    /// Runs a small helper in the place of its call, so that its checks, its writes and its result
    /// are known afterwards.
    pub(super) fn run_through(
        &mut self,
        function: &Function<'p>,
        arguments: &[Argument<'p>],
        site: Span,
    ) -> Term {
        self.raising.reruns.count += 1;
        let (result, end) = self.for_escapes(function, site, |this| {
            (this.run_body(function, arguments, &[], site).0, this.scope.clone())
        });
        (self.scope.known, self.scope.moment) = (end.known, end.moment);
        result
    }

    /// Runs another function's code, and leaves nothing of it but escapes and new guesses.
    fn for_escapes<T>(
        &mut self,
        function: &Function<'p>,
        site: Span,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (obligations, waypoints) = (self.obligations.len(), self.waypoints.len());
        let (guesses, flows) = (self.guesses.all.len(), self.guesses.flows.len());
        let helpers = std::mem::replace(&mut self.helpers, function.helpers.clone());
        let (measures, recursions) =
            (std::mem::take(&mut self.measures), std::mem::take(&mut self.recursions));
        let (points, applied) = (self.points.take(), std::mem::take(&mut self.raising.applied));
        let exceptions = self.exception_scopes.clone();
        self.raising.calls.push((site, function.named.map(|(var, _)| var)));

        let scope = Scope { store: Default::default(), ..self.scope.clone() };
        let result = self.within(scope, |this| deep(|| run(this)));

        self.raising.calls.pop();
        (self.helpers, self.measures, self.recursions) = (helpers, measures, recursions);
        (self.points, self.raising.applied, self.exception_scopes) = (points, applied, exceptions);
        self.obligations.truncate(obligations);
        self.waypoints.truncate(waypoints);
        let newer = self.guesses.flows.split_off(flows).into_iter();
        let newer = newer.filter(|flow| flow.guess.into_raw().into_u32() as usize >= guesses);
        self.guesses.flows.extend(newer);
        result
    }

    /// Runs a body with unknown values for the parameters that are `changing`. Gives its value, and
    /// the positions of any others that a recursive call turns out to change.
    fn run_body(
        &mut self,
        function: &Function<'p>,
        arguments: &[Argument<'p>],
        changing: &[usize],
        site: Span,
    ) -> (Term, Vec<usize>) {
        let (_, body) = self.program.spine(function.code);
        if !function.group.is_empty() {
            self.forget_fields(Lapse::Function, site);
        }
        let is_number = |&at: &usize| arguments[at].value.ty.sort.is_number();
        let numbers: Vec<_> = changing.iter().copied().filter(is_number).collect();
        let state = |arguments: &[Argument]| -> Vec<Term> {
            numbers.iter().map(|&at| arguments[at].value.term).collect()
        };
        let mut guess = None;
        if !numbers.is_empty() && self.may_guess() {
            let (start, first) =
                (self.bind_parameters(function, arguments, &[]).0, state(arguments));
            let landmarks = self.landmarks(body, &first, &[], &start);
            guess = self.guess_bounds(&first, first.len(), &landmarks);
            guess.into_iter().for_each(|guess| self.keep_bounds(guess, &first, site));
        }
        let (mut env, parameters) = self.bind_parameters(function, arguments, changing);
        guess.into_iter().for_each(|guess| self.assume_bounds(guess, &state(&parameters)));
        if let Some((var, _)) = function.named.filter(|_| !function.group.is_empty()) {
            let depth = self.raising.reruns.running.len();
            env.raising.codes.insert_mut(var, Rc::new(Code::Again(depth)));
        }

        self.raising.reruns.running.push(Rerun { parameters, calls: Vec::new() });
        let value = self.expr(body, &env, None).term;
        let Rerun { parameters, calls } = self.raising.reruns.running.pop().expect("it was pushed");

        let differs = |at: &usize, (_, next): &(_, Vec<Argument<'p>>)| {
            let (before, now) = (&parameters[*at], &next[*at]);
            before.value.term != now.value.term
                || !matches!(*before.code, Code::Unknown(_)) && !Rc::ptr_eq(&before.code, &now.code)
        };
        let kept = (0..parameters.len()).filter(|at| !changing.contains(at));
        let changed = kept.filter(|at| calls.iter().any(|call| differs(at, call))).collect();
        for ((scope, next), guess) in calls.into_iter().filter_map(|call| Some((call, guess?))) {
            self.within(scope, |this| this.keep_bounds(guess, &state(&next), site));
        }
        (value, changed)
    }

    /// A recursive call, whose escapes are among those of the run that is under way.
    pub(super) fn recur(&mut self, depth: usize, arguments: &[Argument<'p>], site: Span) {
        self.raising.deferred += 1;
        let rerun = &mut self.raising.reruns.running[depth];
        let count = rerun.parameters.len();
        if arguments.len() >= count {
            rerun.calls.push((self.scope.clone(), arguments.to_vec()));
        }
        if arguments.len() > count {
            self.may_raise(None, Cause::Returned(None), site);
        }
    }

    /// The scope of a function's body, and what its parameters are there. Each has the type that it
    /// had when the body was checked.
    pub(super) fn bind_parameters(
        &mut self,
        function: &Function<'p>,
        arguments: &[Argument<'p>],
        unknown: &[usize],
    ) -> (Env<'p>, Vec<Argument<'p>>) {
        let program = self.program;
        let mut env = self.with_group(function.group, &function.env);
        let mut ty = match (function.named, program.lambda(function.code)) {
            (Some((var, binding)), _) if binding.value == function.code => {
                self.declared_ty(var, binding, &env)
            }
            (_, lambda) => self.written_ty(lambda.expect("it has parameters").signature, &env),
        };
        let mut parameters = Vec::new();
        for (at, (var, given)) in
            program.spine(function.code).0.into_iter().zip(arguments).enumerate()
        {
            let (own, source) = (self.parameter_ty(&ty), program[var].span);
            let is_known = !unknown.contains(&at);
            let term = if is_known { given.value.term } else { self.fresh(own.sort) };
            let value = self.assumed(Val { term, ty: own, source });
            let code = Rc::new(match *given.code {
                Code::Unknown(name) if is_known => Code::Unknown(name.or(Some(var))),
                _ if is_known => Code::Typed(given.code.clone(), given.value.ty.clone()),
                _ => Code::Unknown(Some(var)),
            });
            ty = self.result_ty(&ty, &value);
            env = env.with(var, value.clone());
            env.raising.codes.insert_mut(var, code.clone());
            parameters.push(Argument { value, code });
        }
        (env, parameters)
    }
}
