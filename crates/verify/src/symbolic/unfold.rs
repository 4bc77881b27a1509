//! Unfolding: running the body of a call, to learn what its result is.
//!
//! Each call has a flag that says it is reached: made with arguments of the right types, and
//! returned. What unfolding learns holds under that flag alone, so no equation is ever known
//! outside its function's domain, or before a recursive call is shown smaller.

use std::rc::Rc;

use la_arena::{Arena, Idx};
use refrain_diagnostics::Span;
use refrain_ir::{Binding, ExprId, VarId};
use refrain_logic::{Op, Sort, Symbol, Term, Terms};
use rustc_hash::FxHashMap;

use super::sorts::Meaning;
use super::ty::Bound;
use super::{Env, Executor, Fact, FactId, Gap, Scope, Stance, Ty, Val};

/// How many calls one definition may unfold as soon as they are made.
const EAGER_CALLS: usize = 4000;
/// How many of those may be recursive calls that are not known to be reached.
const BLIND_CALLS: usize = 32;
/// How deep that goes through calls whose arguments do not lead the way.
const EAGER_NESTING: usize = 4;
/// The heaviest value that a recursive call is unfolded at, or to. Each call can double the weight,
/// and neither multiplying nor the solver's walk over a tree is under any budget.
const HEAVIEST_VALUE: u64 = 20_000;

pub type CallId = Idx<Call>;

/// Code that is known, and the arguments that it has been given so far.
#[derive(Clone)]
pub(super) struct Closure<'p> {
    pub lambda: ExprId,
    pub named: Option<(VarId, &'p Binding)>,
    pub group: &'p [Binding],
    pub env: Env<'p>,
    given: Vec<Val<'p>>,
}

enum Body<'p> {
    Function(Rc<Closure<'p>>),
    Global(&'p Binding, Env<'p>),
}

pub struct Call {
    pub term: Term,
    pub reached: Term,
    pub function: Option<VarId>,
    pub is_recursive: bool,
    /// How many unfoldings of recursive calls it took to uncover this one.
    pub depth: usize,
    pub unfolding: Unfolding,
}

#[derive(Clone, Copy)]
pub enum Unfolding {
    Possible,
    /// Its definition has an error.
    Withheld,
    Started,
    Done {
        facts: Option<FactId>,
        value: Term,
    },
}

#[derive(Default)]
pub struct Calls<'p> {
    pub all: Arena<Call>,
    bodies: FxHashMap<CallId, (Body<'p>, bool)>,
    by_term: FxHashMap<Term, CallId>,
    closures: FxHashMap<Term, Rc<Closure<'p>>>,
    /// While this is set, no call is unfolded as it is made.
    pub(super) is_lazy: bool,
    eager_calls: usize,
    blind_calls: usize,
    nesting: usize,
    depth: usize,
}

impl<'p> Calls<'p> {
    /// The oldest closure that this symbol makes.
    pub(super) fn closure_of(&self, terms: &Terms, code: Symbol) -> Option<Rc<Closure<'p>>> {
        let made = self.closures.iter().filter(|(term, _)| *terms.op(**term) == Op::Apply(code));
        let (_, closure) = made.min_by_key(|(term, _)| **term)?;
        closure.given.is_empty().then(|| closure.clone())
    }

    /// The closure of a function, if it is known and has been given no argument.
    pub(super) fn unapplied(&self, function: Term) -> Option<&Closure<'p>> {
        self.closures.get(&function).map(|it| &**it).filter(|it| it.given.is_empty())
    }

    /// The code of a function, if it is known.
    pub(super) fn code_of(&self, function: Term) -> Option<ExprId> {
        self.closures.get(&function).map(|closure| closure.lambda)
    }

    /// Whether only `f_def` may unfold it.
    pub fn is_opaque(&self, call: CallId) -> bool {
        self.bodies[&call].1
    }
}

impl<'p> Executor<'p> {
    pub(super) fn closure(
        &mut self,
        lambda: ExprId,
        named: Option<(VarId, &'p Binding)>,
        group: &'p [Binding],
        env: &Env<'p>,
        sort: Sort,
    ) -> Term {
        let term = self.closure_term(lambda, named.is_some(), group, env, sort);
        let closure =
            || Rc::new(Closure { lambda, named, group, env: env.clone(), given: Vec::new() });
        self.calls.closures.entry(term).or_insert_with(closure);
        term
    }

    /// Whether the term is a total top-level function, or a total call that gave one some arguments.
    pub(super) fn is_known_total(&self, function: Term) -> bool {
        let named = self.calls.closures.get(&function).and_then(|closure| closure.named);
        named.is_some_and(|(var, binding)| {
            !self.program.is_guarded(binding)
                && self.program[var].definition.is_some_and(|id| id != self.definition)
                && self.earlier.is_total(var)
        })
    }

    /// Notes that `term` gives known code an argument, and gives the plainest term for the result.
    pub(super) fn call_closure(
        &mut self,
        function: Term,
        argument: &Val<'p>,
        term: Term,
        result: &Ty<'p>,
        reveal: bool,
        site: Span,
    ) -> Option<Term> {
        let mut closure = Closure::clone(self.calls.closures.get(&function)?);
        closure.given.push(argument.clone());
        let lambda = self.program.lambda(closure.lambda).expect("a closure has a lambda");
        if closure.given.len() < lambda.parameters.len() {
            self.calls.closures.entry(term).or_insert_with(|| Rc::new(closure));
            return Some(term);
        }
        if let Some((var, _)) = closure.named.filter(|(_, binding)| binding.opaque && !reveal) {
            self.gaps.insert(term, Gap::OpaqueCall(site, var));
        }
        if let Some((var, _)) =
            closure.named.filter(|_| self.modes.cells.is_imperative(closure.lambda))
        {
            self.gaps.insert(term, Gap::ImperativeCall(site, var));
        }
        let has_contract = !result.is(result.payload());
        let is_cheap = match closure.group {
            _ if self.calls.is_lazy => false,
            _ if self.program.lambda(lambda.body).is_some() => true,
            [] => self.calls.nesting < EAGER_NESTING && (!has_contract || result.callable),
            _ => self.is_led_by_arguments(&closure),
        };
        let (named, is_recursive) = (closure.named, !closure.group.is_empty());
        Some(self.reach(
            term,
            Body::Function(Rc::new(closure)),
            named,
            is_recursive,
            is_cheap,
            reveal,
        ))
    }

    fn descent(&self, closure: &Closure<'p>) -> Option<Term> {
        Some(closure.given.get(self.modes.descent(closure.lambda)?)?.term)
    }

    /// The argument that a call recurs on, if its recursion is structural.
    pub fn argument_taken_apart(&self, call: CallId) -> Option<Term> {
        let (Body::Function(closure), _) = &self.calls.bodies[&call] else { return None };
        self.descent(closure)
    }

    /// Whether a recursive call has arguments that are known well enough to bring it to an end.
    fn is_led_by_arguments(&mut self, closure: &Closure<'p>) -> bool {
        if self.descent(closure).is_some_and(|it| self.terms.as_construct(it).is_some()) {
            return true;
        }
        let are_values = closure.given.iter().all(|argument| self.terms.is_value(argument.term));
        // Under a condition that is still open, as in counting up to an unknown, it may never stop.
        let is_blind =
            self.stance == Stance::Unfolding && *self.terms.op(self.scope.path) == Op::And;
        self.calls.blind_calls += usize::from(are_values && is_blind);
        are_values && (!is_blind || self.calls.blind_calls <= BLIND_CALLS)
    }

    /// The value of a top-level variable that is not a function.
    pub(super) fn global_value(
        &mut self,
        var: VarId,
        binding: &'p Binding,
        sorts: Vec<Sort>,
        env: &Env<'p>,
        sort: Sort,
    ) -> Term {
        let program = self.program;
        let definition = program[var].definition.expect("it is top-level");
        let ty = self.with_stance(Stance::Unfolding, false, |this| {
            this.shape_ty(program[binding.value].shape, env)
        });
        let meaning = match sorts.is_empty() {
            true => Meaning::Definition(definition),
            false => Meaning::Instance(var, sorts.clone()),
        };
        let whole = self.uninterpreted(meaning, &[], ty.sort);
        let is_cheap = self.calls.nesting < 4 * EAGER_NESTING;
        let term = self.reach(
            whole,
            Body::Global(binding, env.clone()),
            Some((var, binding)),
            false,
            is_cheap,
            false,
        );
        if program.bound_var(binding).is_some() {
            return term;
        }
        // Taking the value apart again must give the same parts, even those that are unknown.
        let part = self.uninterpreted(Meaning::Variable(var, sorts), &[], sort);
        self.with_stance(Stance::Unfolding, false, |this| {
            let mut env = env.clone();
            let matches =
                this.pattern(binding.pattern, Val { term, ty, source: Span::default() }, &mut env);
            let Bound::Value(found) = &env.vars[&var] else {
                unreachable!("a pattern binds values")
            };
            let same = this.terms.eq(part, found.term);
            this.learn(matches);
            this.learn(same);
            if this.terms.is_value(found.term) { found.term } else { part }
        })
    }

    fn reach(
        &mut self,
        term: Term,
        body: Body<'p>,
        named: Option<(VarId, &'p Binding)>,
        is_recursive: bool,
        is_cheap: bool,
        reveal: bool,
    ) -> Term {
        let is_imperative =
            matches!(&body, Body::Function(code) if self.modes.cells.is_imperative(code.lambda));
        let is_opaque = is_imperative || named.is_some_and(|(_, binding)| binding.opaque);
        let call = self.calls.by_term.get(&term).copied().unwrap_or_else(|| {
            let function = named.map(|(var, _)| var);
            let definition = function.and_then(|var| self.program[var].definition);
            let has_failed = definition.is_some_and(|id| self.has_failed(id));
            let unfolding = if has_failed { Unfolding::Withheld } else { Unfolding::Possible };
            let (reached, depth) = (self.terms.fresh(Sort::BOOL), self.calls.depth);
            let call = self.calls.all.alloc(Call {
                term,
                reached,
                function,
                is_recursive,
                depth,
                unfolding,
            });
            self.calls.bodies.insert(call, (body, is_opaque));
            self.calls.by_term.insert(term, call);
            call
        });
        let mut value = None;
        if reveal || is_cheap && !is_opaque && self.calls.eager_calls < EAGER_CALLS {
            self.calls.eager_calls += 1;
            let nested = usize::from(!is_recursive);
            self.calls.nesting += nested;
            value = self.unfold(call, 0);
            self.calls.nesting -= nested;
        }
        self.record(Fact::Reaches { call, path: self.scope.path, open: value.is_some() });
        value.unwrap_or(term)
    }

    /// Runs the body of a call, once, and gives its value. What it uncovers is `deeper`.
    pub fn unfold(&mut self, id: CallId, deeper: usize) -> Option<Term> {
        let Call { term, reached, depth, unfolding, is_recursive, .. } = self.calls.all[id];
        let is_heavy =
            |this: &Self, value| is_recursive && this.terms.weight(value) > HEAVIEST_VALUE;
        match unfolding {
            Unfolding::Possible => self.calls.all[id].unfolding = Unfolding::Started,
            Unfolding::Done { value, .. } => return Some(value),
            Unfolding::Withheld | Unfolding::Started => return None,
        }
        let outer = std::mem::replace(&mut self.calls.depth, depth + deeper);
        let (facts, value) = self.within(Scope { path: reached, ..Scope::default() }, |this| {
            let value = match &this.calls.bodies[&id].0 {
                Body::Function(closure)
                    if closure.given.iter().any(|arg| is_heavy(this, arg.term)) =>
                {
                    term
                }
                Body::Function(closure)
                    if closure.named.is_some_and(|(var, _)| this.is_tabulator(var)) =>
                {
                    let (given, sort) = (closure.given.clone(), this.terms.sort(term));
                    let table = |this: &mut Self| this.tabulated(given[0].term, &given[1], sort);
                    this.with_stance(Stance::Unfolding, true, table)
                }
                Body::Function(closure) => {
                    let closure = closure.clone();
                    this.with_stance(Stance::Unfolding, true, |this| this.run_closure(&closure))
                }
                Body::Global(binding, env) => {
                    let (value, env) = (binding.value, env.clone());
                    this.with_stance(Stance::Unfolding, false, |this| {
                        this.expr(value, &env, None).term
                    })
                }
            };
            let value = if is_heavy(this, value) { term } else { value };
            let equation = this.terms.eq(term, value);
            this.learn(equation);
            (this.scope.known, value)
        });
        self.calls.depth = outer;
        self.calls.all[id].unfolding = Unfolding::Done { facts, value };
        Some(value)
    }

    /// The value of a call's body, if it may be unfolded unasked.
    pub(super) fn body_of(&mut self, call: Term) -> Option<Term> {
        let id = *self.calls.by_term.get(&call).filter(|&&id| !self.calls.is_opaque(id))?;
        self.unfold(id, 0)
    }

    /// Runs code whose calls count as having taken `depth` unfoldings to uncover.
    pub fn at_depth<T>(&mut self, depth: usize, run: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.calls.depth, depth);
        let result = run(self);
        self.calls.depth = outer;
        result
    }

    fn run_closure(&mut self, closure: &Closure<'p>) -> Term {
        let lambda = self.program.lambda(closure.lambda).expect("a closure has a lambda");
        let env = self.with_group(closure.group, &closure.env);
        let arguments = lambda.parameters.iter().zip(&closure.given);
        let env = arguments.fold(env, |env, (&var, argument)| env.with(var, argument.clone()));
        self.expr(lambda.body, &env, None).term
    }
}
