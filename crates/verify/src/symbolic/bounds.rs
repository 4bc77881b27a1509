//! Bounds that nobody wrote, on the variables of loops and on the parameters and results of local
//! recursive functions. They are guesses: inequalities, each kept only if every flow proves it.

use indexmap::IndexSet;
use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Binding, Constant, Effect, ExprId, ExprKind, IntOp, Node, Primitive, Scalar, Shape, Type, VarId,
};
use refrain_logic::{Arith, Sort, Term};
use refrain_modes::Access;
use rustc_hash::FxHashMap;

use super::sorts::SortKey;
use super::{Bound, Env, Executor, Fact, FactId, GuessId, Scope, Val};

/// The most numbers of one state that get bounds, and the most fixed terms that they are held to.
const MOST_NUMBERS: usize = 8;
const MOST_LANDMARKS: usize = 10;

/// `low <= high + slack`, without wrapping. The slack is -1, 0 or 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Inequality {
    low: Side,
    high: Side,
    slack: i8,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    /// A position in the tuple of numbers that flows into the guess.
    Changing(usize),
    Fixed(Term),
}

impl Inequality {
    pub fn weakened(self) -> Option<Inequality> {
        (self.slack < 1).then_some(Inequality { slack: self.slack + 1, ..self })
    }
}

/// A local recursive function that is only ever called with all its arguments.
#[derive(Clone)]
struct Helper {
    parameters: Vec<VarId>,
    /// The positions of those that are numbers.
    numbers: Vec<usize>,
    arguments: Option<GuessId>,
    /// Over the result and the arguments.
    result: Option<GuessId>,
}

#[derive(Default)]
pub struct Helpers {
    by_name: FxHashMap<VarId, Helper>,
    by_body: FxHashMap<ExprId, Helper>,
}

impl<'p> Executor<'p> {
    /// A guess that bounds each of the first `own` numbers of a state by the others, and by the
    /// landmarks. The state at hand only gives their sorts.
    pub(super) fn guess_bounds(
        &mut self,
        state: &[Term],
        own: usize,
        landmarks: &[Term],
    ) -> Option<GuessId> {
        let mut inequalities = Vec::new();
        for (index, &number) in state.iter().enumerate().take(own.min(MOST_NUMBERS)) {
            let later = state.iter().enumerate().skip(index + 1);
            let later = later.filter(|(other, _)| !(MOST_NUMBERS..own).contains(other));
            let others = (later.map(|(other, &term)| (Side::Changing(other), term)))
                .chain(landmarks.iter().map(|&term| (Side::Fixed(term), term)))
                .filter(|&(_, term)| self.terms.sort(term) == self.terms.sort(number));
            for (other, _) in others {
                let this = Side::Changing(index);
                let both = [(this, other), (other, this)];
                inequalities.extend(both.map(|(low, high)| Inequality { low, high, slack: -1 }));
            }
        }
        (!inequalities.is_empty()).then(|| self.new_guess(inequalities))
    }

    pub(super) fn keep_bounds(&mut self, guess: GuessId, state: &[Term], site: Span) {
        let value = self.tuple_of(state);
        self.flow_into(guess, value, site);
    }

    pub(super) fn assume_bounds(&mut self, guess: GuessId, state: &[Term]) {
        let value = self.tuple_of(state);
        self.record(Fact::Guessed { guess, value, path: self.scope.path });
    }

    fn tuple_of(&mut self, parts: &[Term]) -> Term {
        let sort = SortKey::Tuple(parts.iter().map(|&part| self.terms.sort(part)).collect());
        let sort = self.sort(sort);
        self.terms.construct(sort, 0, parts)
    }

    /// That the inequality holds of a state.
    pub fn satisfies(&mut self, state: Term, Inequality { low, high, slack }: Inequality) -> Term {
        let [low, high] = [low, high].map(|side| match side {
            Side::Changing(index) => self.terms.select(0, index, state),
            Side::Fixed(term) => term,
        });
        if slack < 0 {
            return self.terms.lt(low, high);
        }
        let at_most = self.terms.le(low, high);
        if slack == 0 {
            return at_most;
        }
        let one = self.small_number(1, self.terms.sort(high));
        let above = self.terms.arith(Arith::Add, high, one);
        let just_above = self.terms.eq(low, above);
        self.terms.or(at_most, just_above)
    }

    fn small_number(&mut self, value: i64, sort: Sort) -> Term {
        if sort == Sort::INT { self.terms.int(value) } else { self.terms.big(value.into()) }
    }

    /// The facts that a state satisfies these inequalities on a path.
    pub fn bound_facts(&mut self, state: Term, kept: &[Inequality], path: Term) -> Option<FactId> {
        self.within(Scope { path, ..Scope::default() }, |this| {
            for &inequality in kept {
                let holds = this.satisfies(state, inequality);
                this.learn(holds);
            }
            this.scope.known
        })
    }

    /// The fixed numbers that matter to some code: zero, its starting points, what it compares
    /// with, the lengths of its sequences, and what it passes to local functions.
    pub(super) fn landmarks(
        &mut self,
        code: ExprId,
        starts: &[Term],
        changing: &[VarId],
        env: &Env<'p>,
    ) -> Vec<Term> {
        let program = self.program;
        let (mut compared, mut sequences, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        for node in program.descendants(Node::Expr(code)) {
            let Node::Expr(id) = node else { continue };
            match &program[id].kind {
                ExprKind::Primitive { op: Primitive::Compare(_), args, .. } => {
                    compared.extend(args)
                }
                ExprKind::For { first, last, .. } => compared.extend([first, last]),
                ExprKind::Apply { callee, args } if self.local_callee(*callee).is_some() => {
                    passed.extend(args)
                }
                ExprKind::Var(_) | ExprKind::Field { .. } if self.is_sequence(id) => {
                    sequences.push(id)
                }
                _ => {}
            }
        }
        let mut found =
            IndexSet::from([Sort::INT, Sort::BIG].map(|sort| self.small_number(0, sort)));
        found.extend(starts.iter().take(MOST_NUMBERS));
        let most = found.len() + MOST_LANDMARKS;
        for id in sequences.into_iter().chain(compared).chain(passed) {
            let is_wanted = found.len() < most && (self.is_sequence(id) || self.is_number(id));
            if is_wanted && self.is_simple(id, changing, env) {
                let value = self.simple_value(id, env);
                found.insert(if self.is_sequence(id) { self.length(value) } else { value });
            }
        }
        found.into_iter().collect()
    }

    pub(super) fn is_number(&self, expr: ExprId) -> bool {
        matches!(
            self.program[self.program[expr].shape],
            Shape::Scalar(Scalar::Int | Scalar::Bigint)
        )
    }

    fn is_sequence(&self, expr: ExprId) -> bool {
        match self.program[self.program[expr].shape] {
            Shape::Scalar(scalar) => scalar == Scalar::String,
            Shape::Named(decl, _) => decl == self.program.builtins.iarray,
            _ => false,
        }
    }

    /// Whether it can be run here, ahead of its turn: it does nothing, cannot fail, and reads no
    /// variable that is `changing`.
    pub(super) fn is_simple(&self, expr: ExprId, changing: &[VarId], env: &Env<'p>) -> bool {
        let program = self.program;
        if let Some((var, access)) = self.modes.cells.access(program, expr) {
            return matches!(access, Access::Read)
                && self.scope.store.contains_key(&var)
                && !changing.contains(&var);
        }
        let is_simple = |&part: &ExprId| deep(|| self.is_simple(part, changing, env));
        match &program[expr].kind {
            ExprKind::Constant(_) => true,
            ExprKind::Var(used) => match program[used.var].definition {
                Some(definition) => definition != self.definition && used.shapes.is_empty(),
                None => matches!(env.vars.get(&used.var), Some(Bound::Value(_))),
            },
            ExprKind::Field { record, constructor, .. } => {
                let owner = &program[program[*constructor].owner];
                owner.logical && owner.constructors().len() == 1 && is_simple(record)
            }
            ExprKind::Primitive { op: Primitive::Int(IntOp::Div), args, .. } => {
                matches!(program[args[1]].kind, ExprKind::Constant(Constant::Int(1..)))
                    && is_simple(&args[0])
            }
            ExprKind::Primitive { op, args, .. } => {
                op.effect() == Effect::Total && args.iter().all(is_simple)
            }
            _ => false,
        }
    }

    pub(super) fn simple_value(&mut self, expr: ExprId, env: &Env<'p>) -> Term {
        self.trusting(|this| this.expr(expr, env, None).term)
    }

    fn local_callee(&self, callee: ExprId) -> Option<VarId> {
        let ExprKind::Var(used) = &self.program[callee].kind else { return None };
        self.program[used.var].definition.is_none().then_some(used.var)
    }

    /// Guesses bounds for the functions of the `let rec` at `id`.
    pub(super) fn guess_helpers(&mut self, id: ExprId, group: &[Binding], env: &Env<'p>) {
        let program = self.program;
        if !self.may_guess() {
            return;
        }
        for binding in group {
            let Some(name) = program.bound_var(binding) else { continue };
            let (parameters, body) = program.spine(binding.value);
            let sorts: Vec<_> =
                parameters.iter().map(|&var| self.shape_ty(program[var].shape, env).sort).collect();
            let numbers: Vec<_> = (0..sorts.len()).filter(|&at| sorts[at].is_number()).collect();
            if numbers.is_empty() && !self.is_number(body)
                || self.may_be_lemma(binding)
                || !self.is_called_directly(name, parameters.len(), id)
            {
                continue;
            }
            let landmarks = self.landmarks(id, &[], &[], env);
            let mut state: Vec<_> = numbers.iter().map(|&at| self.fresh(sorts[at])).collect();
            let arguments = self.guess_bounds(&state, state.len(), &landmarks);
            let sort = self.shape_ty(program[body].shape, env).sort;
            state.insert(0, self.fresh(sort));
            let result = self.guess_bounds(&state, usize::from(self.is_number(body)), &landmarks);
            let helper = Helper { parameters, numbers, arguments, result };
            self.helpers.by_name.insert(name, helper.clone());
            self.helpers.by_body.insert(body, helper);
        }
    }

    /// Search may call a lemma with arguments of its own.
    fn may_be_lemma(&self, binding: &Binding) -> bool {
        let program = self.program;
        let lambdas = std::iter::successors(program.lambda(binding.value), |outer| {
            program.lambda(outer.body)
        });
        lambdas.last().is_some_and(|lambda| {
            let is_plain =
                matches!(program[program.signature(lambda).1], Type::Plain(_) | Type::Inferred(_));
            matches!(program[program[lambda.body].shape], Shape::Scalar(Scalar::Unit))
                && (binding.annotation.is_some() || !is_plain)
        })
    }

    fn is_called_directly(&self, function: VarId, parameters: usize, scope: ExprId) -> bool {
        let mut callee_at_hand = None;
        self.program.descendants(Node::Expr(scope)).all(|node| {
            let Node::Expr(id) = node else { return true };
            match &self.program[id].kind {
                ExprKind::Apply { callee, args } if args.len() >= parameters => {
                    callee_at_hand = Some(*callee);
                    true
                }
                ExprKind::Var(used) => used.var != function || callee_at_hand == Some(id),
                _ => true,
            }
        })
    }

    /// Runs code. If it is the body of a helper, it knows the bounds on the arguments, and has to
    /// keep those on the result.
    pub(super) fn bounded(
        &mut self,
        id: ExprId,
        env: &Env<'p>,
        run: impl FnOnce(&mut Self) -> Val<'p>,
    ) -> Val<'p> {
        let Some(helper) = self.helpers.by_body.get(&id).filter(|_| self.may_guess()).cloned()
        else {
            return run(self);
        };
        let argument = |&at: &usize| match &env.vars[&helper.parameters[at]] {
            Bound::Value(value) => value.term,
            _ => unreachable!("a parameter has a value"),
        };
        let mut state: Vec<_> = helper.numbers.iter().map(argument).collect();
        helper.arguments.into_iter().for_each(|guess| self.assume_bounds(guess, &state));
        let value = run(self);
        state.insert(0, value.term);
        helper.result.into_iter().for_each(|guess| self.keep_bounds(guess, &state, self.span(id)));
        value
    }

    /// Notes that a helper is called, before anything is known of its result.
    pub(super) fn call_helper(&mut self, callee: ExprId, args: &[Val<'p>], site: Span) {
        if let Some((Helper { arguments: Some(guess), .. }, state)) = self.helper_call(callee, args)
        {
            self.keep_bounds(guess, &state, site);
        }
    }

    pub(super) fn return_from_helper(&mut self, callee: ExprId, args: &[Val<'p>], result: Term) {
        if let Some((Helper { result: Some(guess), .. }, state)) = self.helper_call(callee, args) {
            self.assume_bounds(guess, &[&[result], &state[..]].concat());
        }
    }

    fn helper_call(&self, callee: ExprId, args: &[Val<'p>]) -> Option<(Helper, Vec<Term>)> {
        let helper = self.helpers.by_name.get(&self.local_callee(callee)?)?;
        let state = helper.numbers.iter().map(|&at| args[at].term);
        self.may_guess().then(|| (helper.clone(), state.collect()))
    }
}
