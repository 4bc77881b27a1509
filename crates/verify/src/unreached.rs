//! The places of a proved definition that nothing reaches. They get warnings, so none of this is trusted.

use refrain_diagnostics::{Sources, Span};
use refrain_ir::{
    Binding, Case, Constant, DefId, ExprId, ExprKind, Node, Program, Scalar, Shape, ShapeId, Type,
    TypeId, VarId,
};
use refrain_logic::{Op, Term};
use refrain_solver::Value;

use crate::prove::{Budget, Outcome, Prover};
use crate::refute::parameter_shapes;
use crate::search::{Knowledge, Search};
use crate::symbolic::{Executor, Goal, Note, Obligation, Place, Scope, Waypoint};

/// Enough to unfold a predicate on a constructor or two.
const BUDGET: Budget =
    Budget { rounds: 3, depth: 2, calls: 8, lemmas: 0, work: 30_000, ..Budget::GLANCE };
/// Branches are many, and nearly all are reached.
const BRANCH_ROUNDS: usize = 1;
/// What one definition may spend: on runs, on the solver, and in places looked at.
const FUEL: u64 = 20_000;
const MOST_WORK: u64 = 100_000;
const MOST_PLACES: usize = 100;

/// The outermost places that are shown to be out of reach, and do not say that they are.
pub fn unreached(prover: &mut Prover, sources: &Sources, definition: DefId) -> Vec<Place> {
    let program = prover.executor.program;
    if program[definition].is_inclusion || program[definition].library {
        return Vec::new();
    }
    prover.executor.pass_declarations();
    let waypoints = std::mem::take(&mut prover.executor.waypoints);
    let intent = Intent::of(&prover.executor, sources, definition);
    let mut doubted: Vec<_> =
        waypoints.iter().filter(|it| intent.should_reach(it)).take(MOST_PLACES).collect();

    let (mut runs, mut fuel) = (Knowledge::default(), FUEL);
    doubted.retain(|it| {
        let Prover { executor, solver, .. } = prover;
        !trials(executor, it)
            .iter()
            .all(|given| Search::new(executor, solver, &mut runs, &mut fuel).seems_possible(given))
    });

    let (most_work, mut found) = (prover.solver.work() + MOST_WORK, Vec::new());
    // The last is the innermost, and a way to it is often a way to several others.
    while let Some(last) = doubted.pop().filter(|_| prover.solver.work() < most_work) {
        let is_branch = matches!(last.place, Place::Branch { .. });
        let rounds = if is_branch { BRANCH_ROUNDS } else { BUDGET.rounds };
        match reaching(prover, &last.scope, rounds) {
            Outcome::Model => doubted.retain(|it| !is_in_model(prover, &it.scope)),
            Outcome::Proved if reaching(prover, &last.before, BUDGET.rounds) != Outcome::Proved => {
                found.push(last.place);
            }
            Outcome::Proved | Outcome::Unknown => {}
        }
    }
    found.reverse();
    found
}

/// The top-level names whose code gives up, with that code. Such a value has every type.
pub fn stubs(program: &Program, definition: DefId) -> impl Iterator<Item = (VarId, ExprId)> {
    let bindings = program[definition].bindings().iter();
    let named = bindings.filter_map(|it| Some((program.bound_var(it)?, it.value)));
    named.filter(|&(_, code)| gives_up(program, code))
}

/// The sets of premises that runs must meet for a place to pass as reached. Random values seldom
/// meet many predicates at once, so a branch is tried with one of them at a time.
fn trials<'p>(executor: &Executor<'p>, waypoint: &Waypoint<'p>) -> Vec<Vec<Term>> {
    let (terms, premises) = (&executor.terms, executor.premises(&waypoint.scope));
    let is_call = |&it: &Term| matches!(terms.op(it), Op::Apply(_)) && !terms.args(it).is_empty();
    let is_branch = matches!(waypoint.place, Place::Branch { .. });
    let (predicates, plain): (Vec<Term>, Vec<Term>) = premises.iter().partition(|&&it| {
        is_branch && it != waypoint.scope.path && terms.subterms(&[it]).iter().any(is_call)
    });
    match predicates.len() {
        0 | 1 => vec![premises],
        _ => predicates.into_iter().map(|it| [&[it], &plain[..]].concat()).collect(),
    }
}

/// Tries to prove that a point is not reached.
fn reaching<'p>(prover: &mut Prover<'p>, scope: &Scope<'p>, rounds: usize) -> Outcome {
    let (scope, site) = (scope.clone(), Span::default());
    let never = Obligation { scope, claim: Term::FALSE, goal: Goal::Unreachable, site };
    let mut query = prover.query(&never);
    // Instances of quantifiers alone are dear, and seldom show a contradiction.
    let rounds = if query.calls().next().is_some() { rounds } else { 0 };
    prover.decide(&mut query, &[], Budget { rounds, ..BUDGET })
}

fn is_in_model<'p>(prover: &mut Prover<'p>, scope: &Scope<'p>) -> bool {
    let Prover { executor, solver, .. } = prover;
    let mut premises = executor.premises(scope).into_iter().rev();
    premises.all(|it| solver.value(&executor.terms, it) == Some(Value::Bool(true)))
}

/// What the text of a definition says of which places are meant to be reached.
struct Intent<'a> {
    program: &'a Program,
    sources: &'a Sources,
    /// Code outside functions checks what is known already, as a test does.
    functions: Vec<Span>,
    /// In these a contradiction is a step of the argument.
    proofs: Vec<Span>,
}

impl<'a> Intent<'a> {
    fn of<'p: 'a>(executor: &Executor<'p>, sources: &'a Sources, definition: DefId) -> Self {
        let program = executor.program;
        let (mut functions, mut proofs) = (Vec::new(), Vec::new());
        for node in program.descendants(Node::Definition(definition)) {
            let is_proof = |it: &&Binding| it.modes.ghost || is_lemma(program, it);
            let lemmas = program.bindings_at(node).iter().filter(is_proof);
            proofs.extend(lemmas.map(|it| program[it.value].span));
            match node {
                Node::Expr(id) => match &program[id].kind {
                    ExprKind::Ghost(_) | ExprKind::Prove(_) => proofs.push(program[id].span),
                    ExprKind::Lambda(lambda) => functions.push(program[lambda.body].span),
                    kind => {
                        let claims = kind.loop_spec().into_iter().flat_map(|it| it.parts());
                        proofs.extend(claims.map(|&it| program[it].span));
                    }
                },
                Node::Type(ty) if let Type::Refined(refinement) = program[ty] => {
                    proofs.push(program[refinement.predicate].span);
                }
                _ => {}
            }
        }
        Intent { program, sources, functions, proofs }
    }

    fn should_reach(&self, Waypoint { place, before, scope }: &Waypoint) -> bool {
        let program = self.program;
        let is_narrower = (before.known, before.path) != (scope.known, scope.path);
        let supposes_false = || {
            let mut notes = scope.notes.iter();
            notes.any(|note| matches!(note, Note::Predicate(id, _) if is_false(program, *id)))
        };
        is_narrower
            && match *place {
                Place::Entry(function, body) => {
                    let shapes = parameter_shapes(program, Some(function));
                    !(supposes_false()
                        || shapes.into_iter().any(|shape| self.is_void(shape))
                        || self.concludes_false(function)
                        || body.is_some_and(|body| gives_up(program, body)))
                }
                Place::Branch { fork, code } => {
                    program[fork].span != program[code].span
                        && self.is_live_code(code)
                        && !self.is_settled(fork)
                }
                Place::After { call, code } => {
                    !gives_up(program, call)
                        && !self.is_among(&self.proofs, code)
                        && !gives_up(program, code)
                }
                Place::Alias(_) => !supposes_false() && !scope.notes.is_empty(),
                Place::Constructor(id) => {
                    !supposes_false() && !program[id].fields.iter().any(|it| self.is_void(it.shape))
                }
            }
    }

    fn is_live_code(&self, code: ExprId) -> bool {
        self.is_among(&self.functions, code)
            && !self.is_among(&self.proofs, code)
            && !gives_up(self.program, code)
    }

    fn is_among(&self, regions: &[Span], code: ExprId) -> bool {
        regions.iter().any(|region| region.contains(self.program[code].span))
    }

    fn is_void(&self, shape: ShapeId) -> bool {
        matches!(self.program[shape], Shape::Named(decl, _) if self.program[decl].is_empty_variant())
    }

    fn concludes_false(&self, function: VarId) -> bool {
        let program = self.program;
        let ty = program.statement(function).or(program[function].declared);
        ty.and_then(|ty| conclusion(program, ty)).is_some_and(|claim| is_false(program, claim))
    }

    /// Whether the choice is made by a constant, as in `if debug && …`, or is no choice.
    fn is_settled(&self, fork: ExprId) -> bool {
        match &self.program[fork].kind {
            ExprKind::If { condition, .. } | ExprKind::While { condition, .. } => {
                self.has_switch(*condition)
            }
            ExprKind::Match { scrutinee, cases, .. } => {
                let is_switched = |it: &Case| it.guard.is_some_and(|it| self.has_switch(it));
                cases.len() < 2
                    || self.sources.text(self.program[fork].span).starts_with('?')
                    || self.is_closed(*scrutinee)
                    || cases.iter().any(is_switched)
            }
            ExprKind::For { first, last, .. } => self.is_closed(*first) && self.is_closed(*last),
            _ => false,
        }
    }

    fn has_switch(&self, condition: ExprId) -> bool {
        let mut pending = vec![condition];
        while let Some(id) = pending.pop() {
            match self.program[id].kind {
                ExprKind::Connective { left, right, .. } => pending.extend([left, right]),
                _ if self.is_closed(id) => return true,
                _ => {}
            }
        }
        false
    }

    fn is_closed(&self, code: ExprId) -> bool {
        let vars = self.program.mentions(Node::Expr(code)).vars;
        vars.iter().all(|&var| self.program[var].definition.is_some())
    }
}

/// Whether it ends in `assert false`, `unreachable_ ()`, `failwith` or the like.
fn gives_up(program: &Program, mut code: ExprId) -> bool {
    loop {
        code = match &program[code].kind {
            ExprKind::Sequence(steps) => *steps.last().expect("a sequence has a step"),
            ExprKind::Let { body: rest, .. }
            | ExprKind::Annotated { value: rest, .. }
            | ExprKind::Ghost(rest) => *rest,
            ExprKind::Unreachable => return true,
            ExprKind::Assert(claim) | ExprKind::Prove(claim) => return is_false(program, *claim),
            ExprKind::Primitive { external, args, .. } => {
                return program.never_returns(external.var, args.len());
            }
            ExprKind::Apply { callee, args } => {
                return matches!(&program[*callee].kind, ExprKind::Var(it)
                        if program.never_returns(it.var, args.len()));
            }
            _ => return false,
        }
    }
}

fn is_false(program: &Program, id: ExprId) -> bool {
    matches!(program[id].kind, ExprKind::Constant(Constant::Bool(false)))
}

/// Whether all that it gives is a `unit` that has a refinement, or that total code has made.
pub fn is_lemma(program: &Program, binding: &Binding) -> bool {
    let Some(var) = program.bound_var(binding) else { return false };
    let mut shape = program[var].shape;
    while let Shape::Arrow(_, _, result) = program[shape] {
        shape = result;
    }
    let signature = program.lambda(binding.value).map(|lambda| lambda.signature);
    let mut types = binding.annotation.into_iter().chain(signature);
    matches!(program[shape], Shape::Scalar(Scalar::Unit))
        && (binding.modes.total || types.any(|ty| conclusion(program, ty).is_some()))
}

/// The predicate on the last result of a type.
fn conclusion(program: &Program, mut ty: TypeId) -> Option<ExprId> {
    loop {
        ty = match &program[ty] {
            Type::Arrow(arrow) => arrow.result,
            Type::Applied { body, .. } => *body,
            Type::Refined(refinement) => return Some(refinement.predicate),
            _ => return None,
        }
    }
}
