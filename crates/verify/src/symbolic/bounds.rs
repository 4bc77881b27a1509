//! Bounds that nobody wrote, on the variables of loops and on the parameters and results of local
//! recursive functions. They are guesses: relations, each kept only if every flow proves it.

use indexmap::IndexSet;
use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    Binding, Constant, DeclId, Effect, ExprId, ExprKind, IntOp, Node, Primitive, Scalar, Shape,
    Type, VarId,
};
use refrain_logic::{Sort, Term};
use refrain_modes::{Access, Operation};
use rustc_hash::FxHashMap;

use super::relation::{Bounds, MOST_NUMBERS, Number, Relation};
use super::sorts::SortKey;
use super::{Bound, Env, Executor, Fact, FactId, GuessId, Scope, Ty, TyKind, Val};

/// The most fixed terms that the numbers of one state are held to at first.
const MOST_LANDMARKS: usize = 10;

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

#[derive(Clone, Default)]
pub struct Helpers {
    by_name: FxHashMap<VarId, Helper>,
    by_body: FxHashMap<ExprId, Helper>,
}

impl<'p> Executor<'p> {
    /// A guess that bounds each of the first `own` numbers of a state by the others, and by the
    /// landmarks. Their moves are measured from the state at hand.
    pub(super) fn guess_bounds(
        &mut self,
        state: &[Term],
        own: usize,
        landmarks: &[Term],
    ) -> Option<GuessId> {
        let number = |&term: &Term| Number { sort: self.terms.sort(term), start: Some(term) };
        self.guess_numbers(state.iter().map(number).collect(), own, landmarks)
    }

    fn guess_numbers(
        &mut self,
        numbers: Vec<Number>,
        own: usize,
        landmarks: &[Term],
    ) -> Option<GuessId> {
        let mut bounds =
            Bounds { numbers, own, landmarks: landmarks.to_vec(), ..Bounds::default() };
        bounds.open = bounds.orders(&self.terms, false);
        (!bounds.open.is_empty()).then(|| self.new_guess(bounds))
    }

    /// An `int`, or the length of a sequence, can be given bounds later, if a proof needs them.
    pub(super) fn latent_bounds(&self, ty: &Ty<'p>) -> Bounds {
        let has_number = match ty.payload().kind {
            TyKind::Scalar(scalar) => matches!(scalar, Scalar::Int | Scalar::String),
            TyKind::Named(decl, _) => self.is_sized(decl),
            _ => false,
        };
        let numbers = Vec::from_iter(has_number.then_some(Number { sort: Sort::INT, start: None }));
        Bounds { own: numbers.len(), numbers, ..Bounds::default() }
    }

    /// Puts on trial every relation that a guess has not proved, with more landmarks.
    pub fn reopen_bounds(&mut self, guess: GuessId, landmarks: &[Term]) {
        let bounds = &mut self.guesses.all[guess].bounds;
        let all = bounds.landmarks.iter().chain(landmarks).copied().collect::<IndexSet<_>>();
        bounds.landmarks = all.into_iter().collect();
        bounds.open = [
            bounds.orders(&self.terms, true),
            bounds.flagged_orders(&self.terms),
            bounds.movements(),
        ]
        .concat();
        bounds.open.retain(|relation| !bounds.proved.contains(relation));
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

    /// The numbers in a value that flows into a guess with bounds.
    pub fn bounded_numbers(&mut self, value: Term) -> Vec<Term> {
        match self.terms.as_construct(value) {
            Some((_, state)) => state.to_vec(),
            None if self.terms.sort(value).is_number() => vec![value],
            None => vec![self.length(value)],
        }
    }

    /// That all these relations hold of a value of a guess.
    pub fn satisfies(&mut self, guess: GuessId, value: Term, relations: &[Relation]) -> Term {
        let numbers = self.bounded_numbers(value);
        relations.iter().fold(Term::TRUE, |all, &relation| {
            let holds = self.guesses.all[guess].bounds.holds(&mut self.terms, &numbers, relation);
            self.terms.and(all, holds)
        })
    }

    fn small_number(&mut self, value: i64, sort: Sort) -> Term {
        if sort == Sort::INT { self.terms.int(value) } else { self.terms.big(value.into()) }
    }

    /// The facts that a value is within the bounds of a guess on a path.
    pub fn bound_facts(&mut self, guess: GuessId, value: Term, path: Term) -> Option<FactId> {
        let Bounds { proved, open, .. } = &self.guesses.all[guess].bounds;
        let relations = [&proved[..], open].concat();
        self.within(Scope { path, ..Scope::default() }, |this| {
            for relation in relations {
                let holds = this.satisfies(guess, value, &[relation]);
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
            Shape::Named(decl, _) => self.is_sized(decl),
            _ => false,
        }
    }

    fn is_sized(&self, decl: DeclId) -> bool {
        let builtins = &self.program.builtins;
        [builtins.iarray, builtins.array, builtins.bytes].contains(&decl)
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
        if let Some((Operation::Length, &[buffer])) = self.modes.cells.operation(program, expr) {
            let var = self.modes.cells.container_at(buffer);
            return var.is_some_and(|var| {
                self.scope.store.contains_key(&var) && !changing.contains(&var)
            });
        }
        let is_simple = |&part: &ExprId| deep(|| self.is_simple(part, changing, env));
        match &program[expr].kind {
            ExprKind::Constant(_) => true,
            ExprKind::Var(used) => match program[used.var].definition {
                Some(definition) => definition != self.definition && used.shapes.is_empty(),
                None => matches!(env.vars.get(&used.var), Some(Bound::Value(_))),
            },
            ExprKind::Field { record, constructor, index } => {
                let owner = &program[program[*constructor].owner];
                owner.logical
                    && owner.constructors().len() == 1
                    && !program[*constructor].fields[*index].mutable
                    && is_simple(record)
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
            let first_call = self.first_call(name, id);
            let number = |&at: &usize| {
                let given =
                    first_call.map(|args| args[at]).filter(|&it| self.is_simple(it, &[], env));
                Number { sort: sorts[at], start: given.map(|it| self.simple_value(it, env)) }
            };
            let mut state: Vec<_> = numbers.iter().map(number).collect();
            let arguments = self.guess_numbers(state.clone(), numbers.len(), &landmarks);
            let sort = self.shape_ty(program[body].shape, env).sort;
            state.insert(0, Number { sort, start: None });
            let result = self.guess_numbers(state, usize::from(self.is_number(body)), &landmarks);
            let helper = Helper { parameters, numbers, arguments, result };
            self.helpers.by_name.insert(name, helper.clone());
            self.helpers.by_body.insert(body, helper);
        }
    }

    /// The arguments with which the code after a `let rec` first calls one of its functions.
    fn first_call(&self, function: VarId, group: ExprId) -> Option<&'p [ExprId]> {
        let program = self.program;
        let ExprKind::LetRec { body, .. } = program[group].kind else { return None };
        program.descendants(Node::Expr(body)).find_map(|node| match node {
            Node::Expr(id) if let ExprKind::Apply { callee, args } = &program[id].kind => {
                (self.local_callee(*callee) == Some(function)).then_some(&args[..])
            }
            _ => None,
        })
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
