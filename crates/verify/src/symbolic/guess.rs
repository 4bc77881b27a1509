//! Guesses: refinements that nobody wrote, for type variables, joins and local functions.
//!
//! A guess starts with the predicates that it meets as candidates. Each value that flows into it
//! has to be proved to satisfy a candidate, or else that one is dropped. So any choice of
//! candidates is sound, provided that each is in scope where the guess was made.

use la_arena::{Arena, Idx};
use refrain_diagnostics::{Span, deep};
use refrain_ir::{
    ExprId, Instance, Node, Program, Scalar, Shape, ShapeId, Type, TypeVarId, VarId, Variance,
};
use refrain_logic::Term;
use rustc_hash::FxHashMap;

use super::relation::Bounds;
use super::ty::Bound;
use super::{Env, Executor, FactId, Goal, Obligation, Scope, Stance, Ty, TyKind, Val};

pub type GuessId = Idx<Guess>;

pub struct Guess {
    /// The newest term when it was made.
    born: Term,
    /// Whether any value is assumed to satisfy it.
    pub is_used: bool,
    pub bounds: Bounds,
    /// Whether it is for the result of a `unit -> 'a`. Such a function computes from the variables
    /// around it, so a candidate may mention any term that is made of them.
    is_for_thunk: bool,
}

/// A value that has to satisfy a guess.
#[derive(Clone)]
pub struct Flow<'p> {
    pub guess: GuessId,
    pub scope: Scope<'p>,
    pub value: Term,
    pub site: Span,
}

/// One conjunct of a refinement, with no other type's refinements in its scope.
#[derive(Clone)]
pub struct Candidate<'p> {
    predicate: ExprId,
    binder: VarId,
    ty: Ty<'p>,
    env: Env<'p>,
    /// The values of the other variables in it.
    mentions: Vec<Term>,
}

#[derive(Default)]
pub struct Guesses<'p> {
    pub all: Arena<Guess>,
    pub flows: Vec<Flow<'p>>,
    /// Pairs of guesses between which values flow.
    pub links: Vec<(GuessId, GuessId)>,
    /// Refined types whose values flow into a guess or out of it.
    pub meetings: Vec<(GuessId, Ty<'p>)>,
    /// Set once the definition has been run.
    pub closed: bool,
}

impl Candidate<'_> {
    pub fn key(&self) -> (ExprId, Vec<Term>) {
        (self.predicate, self.mentions.clone())
    }
}

impl<'p> Executor<'p> {
    pub(super) fn may_guess(&self) -> bool {
        self.is_checking() && !self.guesses.closed
    }

    /// The type with a new guess at every place where one may stand.
    fn template(&mut self, ty: &Ty<'p>) -> Ty<'p> {
        let base = self.map_parts(ty, Self::template);
        // A predicate may call the functions in its value, and these may be partial.
        if base.callable {
            return base;
        }
        let guess = self.new_guess(self.latent_bounds(&base));
        self.make(TyKind::Guessed(base, guess))
    }

    pub(super) fn new_guess(&mut self, bounds: Bounds) -> GuessId {
        let born = self.terms.newest();
        self.guesses.all.alloc(Guess { born, is_used: false, bounds, is_for_thunk: false })
    }

    /// A type for a tracked variable, which is all that a handler knows of it.
    pub(super) fn guessed_ty(&mut self, shape: ShapeId, env: &Env<'p>) -> Ty<'p> {
        let ty = self.shape_ty(shape, env);
        if self.may_guess() { self.template(&ty) } else { ty }
    }

    /// A type for a value that is built or joined. At the top it needs no guess: facts say more.
    pub(super) fn joined_ty(&mut self, shape: ShapeId, env: &Env<'p>) -> Ty<'p> {
        let ty = self.shape_ty(shape, env);
        if self.may_guess() { self.map_parts(&ty, Self::template) } else { ty }
    }

    /// Guesses the types that a lambda's signature leaves out, unless each use makes them anew.
    pub(super) fn guess_signature(
        &mut self,
        lambda: ExprId,
        generics: &[TypeVarId],
        env: &mut Env<'p>,
    ) {
        let program = self.program;
        let (arrows, result) = program.signature(program.lambda(lambda).expect("it is a lambda"));
        let mut guessed = Vec::new();
        for id in arrows.iter().map(|arrow| arrow.parameter).chain([result]) {
            if let Type::Inferred(shape) = program[id]
                && self.may_guess()
                && !generics.iter().any(|&generic| program.has_type_variable(shape, generic))
            {
                let ty = self.shape_ty(shape, env);
                let ty = self.template(&ty);
                env.inferred.insert_mut(id, ty.clone());
                guessed.push(ty);
            }
        }
        self.relate_alike(&guessed);
    }

    /// What goes into a function often comes out of it, so types of one shape share candidates.
    fn relate_alike(&mut self, types: &[Ty<'p>]) {
        let mut latest = FxHashMap::default();
        for ty in types {
            if let Some(before) = latest.insert(ty.sort, ty).filter(|before| are_alike(before, ty))
            {
                self.relate(before, ty);
            }
        }
    }

    /// A type for each generic of a variable that is applied to `operands`. Any choice is sound,
    /// since the arguments and the result are checked against it.
    pub(super) fn instantiate(
        &mut self,
        instance: &Instance,
        env: &Env<'p>,
        operands: &[Option<Val<'p>>],
        expected: Option<&Ty<'p>>,
    ) -> Vec<Ty<'p>> {
        let program = self.program;
        let generics = &program[instance.var].generics;
        if instance.shapes.is_empty() {
            return generics.iter().map(|&generic| self.type_variable(generic, env)).collect();
        }
        let plain: Vec<_> =
            instance.shapes.iter().map(|&shape| self.shape_ty(shape, env)).collect();
        if !self.may_guess() {
            return plain;
        }
        let (mut shape, mut hints) = (Some(program[instance.var].shape), Vec::new());
        for operand in operands {
            let Some(Shape::Arrow(_, parameter, result)) = shape.map(|shape| &program[shape])
            else {
                shape = None;
                break;
            };
            operand.iter().for_each(|operand| {
                self.hints(*parameter, &operand.ty, Variance::Covariant, &mut hints)
            });
            shape = Some(*result);
        }
        let from_operands = hints.len();
        if let (Some(shape), Some(expected)) = (shape, expected) {
            self.hints(shape, expected, Variance::Covariant, &mut hints);
        }
        let choose = |(generic, plain): (&TypeVarId, Ty<'p>)| {
            if self.modes.is_ranged_over(*generic) {
                return plain;
            }
            let mut own = hints.iter().enumerate().filter(|(_, (var, ..))| var == generic);
            let forced = own.clone().find(|(_, (_, variance, _))| *variance == Variance::Invariant);
            // No guess can stand for a dependent function, so take one that is at hand.
            let usable =
                |(_, (_, _, ty)): &(usize, &(_, _, Ty<'p>))| ty.callable && !refines_a_function(ty);
            let wanted = own.clone().filter(|(index, _)| *index >= from_operands).find(usable);
            match forced.or(wanted).or_else(|| own.find(usable)) {
                Some((_, (_, _, ty))) => ty.clone(),
                None => {
                    let earlier = self.guesses.all.len();
                    let ty = self.template(&plain);
                    if takes_thunk_of(program, program[instance.var].shape, *generic) {
                        let new = self.guesses.all.values_mut().skip(earlier);
                        new.for_each(|guess| guess.is_for_thunk = true);
                    }
                    ty
                }
            }
        };
        let chosen: Vec<_> = generics.iter().zip(plain).map(choose).collect();
        self.relate_alike(&chosen);
        chosen
    }

    /// Lines a generic shape up with a type, and notes what each of its variables meets.
    fn hints(
        &self,
        shape: ShapeId,
        ty: &Ty<'p>,
        variance: Variance,
        found: &mut Vec<(TypeVarId, Variance, Ty<'p>)>,
    ) {
        let program = self.program;
        let parts: Vec<_> = match &program[shape] {
            Shape::Var(var) => return found.push((*var, variance, ty.clone())),
            Shape::Scalar(_) => return,
            Shape::Named(decl, parts) => {
                parts.iter().zip(&program[*decl].parameters).map(|(&part, p)| (part, p.1)).collect()
            }
            Shape::Tuple(parts) => parts.iter().map(|&part| (part, Variance::Covariant)).collect(),
            // The result of a dependent function means nothing without its argument.
            Shape::Arrow(_, parameter, _)
                if matches!(ty.payload().kind, TyKind::Function { dependency: Some(_), .. }) =>
            {
                vec![(*parameter, Variance::Contravariant)]
            }
            Shape::Arrow(_, parameter, result) => {
                vec![(*parameter, Variance::Contravariant), (*result, Variance::Covariant)]
            }
        };
        for ((part, inner), ty) in parts.into_iter().zip(ty.parts()) {
            deep(|| self.hints(part, ty, variance.compose(inner), found));
        }
    }

    /// Notes that values flow between two types, so that their guesses learn of candidates.
    pub(super) fn relate(&mut self, from: &Ty<'p>, to: &Ty<'p>) {
        let layers = || from.layers().chain(to.layers());
        let guess_of = |layer: &Ty<'p>| match layer.kind {
            TyKind::Guessed(_, guess) => Some(guess),
            _ => None,
        };
        let Some(first) = layers().find_map(guess_of) else { return };
        for layer in layers() {
            match layer.kind {
                TyKind::Guessed(_, guess) if guess != first => {
                    self.guesses.links.push((first, guess))
                }
                TyKind::Refined(..) => self.guesses.meetings.push((first, layer.clone())),
                _ => {}
            }
        }
    }

    pub(super) fn flow_into(&mut self, guess: GuessId, value: Term, site: Span) {
        self.guesses.flows.push(Flow { guess, scope: self.scope.clone(), value, site });
    }

    /// The conjuncts of a refined type that make sense away from where they are written.
    pub fn candidates_in(&mut self, refined: &Ty<'p>) -> Vec<Candidate<'p>> {
        let TyKind::Refined(base, refinement, env) = &refined.kind else { return Vec::new() };
        let ty = self.erase(base);
        let types: Vec<_> = env.types.iter().map(|(&var, ty)| (var, self.erase(ty))).collect();
        let outline = Env::default().with_types(types);
        let conjuncts = self.program.conjuncts(refinement.predicate);
        let candidate = |predicate| {
            let mut found = Candidate {
                predicate,
                binder: refinement.binder,
                ty: ty.clone(),
                env: outline.clone(),
                mentions: Vec::new(),
            };
            for var in self.program.mentions(Node::Expr(predicate)).vars {
                match (self.program[var].definition, env.vars.get(&var)) {
                    (Some(definition), _) if definition != self.definition => {}
                    (None, _) if var == refinement.binder => {}
                    (None, Some(Bound::Value(value))) if value.ty.plain || !value.ty.callable => {
                        found.mentions.push(value.term);
                        found.env =
                            found.env.with(var, Val { ty: self.erase(&value.ty), ..value.clone() });
                    }
                    _ => return None,
                }
            }
            Some(found)
        };
        conjuncts.into_iter().filter_map(candidate).collect()
    }

    /// A type never outlives a variable that it mentions.
    pub fn is_in_scope(&self, candidate: &Candidate<'p>, guess: GuessId) -> bool {
        let Guess { born, is_for_thunk, .. } = self.guesses.all[guess];
        candidate.mentions.iter().all(|&term| {
            term <= born || self.terms.is_value(term) || is_for_thunk && self.predates(term, guess)
        })
    }

    /// Whether a term is built from unknowns that were there when a guess was made.
    pub fn predates(&self, term: Term, guess: GuessId) -> bool {
        self.terms.subterms(&[term]).into_iter().all(|part| {
            part <= self.guesses.all[guess].born
                || self.terms.is_value(part)
                || !self.is_state(part)
        })
    }

    /// What it takes for a flow to keep a candidate: that it is safe to run there, and true.
    pub fn candidate_obligations(
        &mut self,
        candidate: &Candidate<'p>,
        flow: &Flow<'p>,
    ) -> Vec<Obligation<'p>> {
        let env = candidate.env.with(
            candidate.binder,
            Val { term: flow.value, ty: candidate.ty.clone(), source: flow.site },
        );
        let others = std::mem::take(&mut self.obligations);
        // A trial covers only the function's own operations, and these are a predicate's.
        let trial = self.on_trial.take();
        self.within(flow.scope.clone(), |this| {
            let claim = this.with_stance(Stance::Checking, true, |this| {
                this.expr(candidate.predicate, &env, None).term
            });
            this.oblige(claim, Goal::Predicate(candidate.predicate, env), flow.site);
        });
        self.on_trial = trial;
        std::mem::replace(&mut self.obligations, others)
    }

    /// The facts that a value satisfies a candidate on a path.
    pub fn candidate_facts(
        &mut self,
        candidate: &Candidate<'p>,
        term: Term,
        path: Term,
    ) -> Option<FactId> {
        let env = candidate.env.with(
            candidate.binder,
            Val { term, ty: candidate.ty.clone(), source: Span::default() },
        );
        self.within(Scope { path, ..Scope::default() }, |this| {
            let holds = this.trusting(|this| this.expr(candidate.predicate, &env, None).term);
            this.learn(holds);
            this.scope.known
        })
    }
}

fn takes_thunk_of(program: &Program, mut function: ShapeId, generic: TypeVarId) -> bool {
    while let Shape::Arrow(_, parameter, rest) = program[function] {
        if let Shape::Arrow(_, given, result) = program[parameter]
            && matches!(program[given], Shape::Scalar(Scalar::Unit))
            && matches!(program[result], Shape::Var(var) if var == generic)
        {
            return true;
        }
        function = rest;
    }
    false
}

/// Whether two types hold no function, and are the same but for their refinements.
fn are_alike(a: &Ty, b: &Ty) -> bool {
    let has_same_head = match (&a.payload().kind, &b.payload().kind) {
        (TyKind::Scalar(a), TyKind::Scalar(b)) => a == b,
        (TyKind::Var(a), TyKind::Var(b)) => a == b,
        (TyKind::Named(a, _), TyKind::Named(b, _)) => a == b,
        (TyKind::Tuple(a), TyKind::Tuple(b)) => a.len() == b.len(),
        _ => false,
    };
    has_same_head && a.parts().into_iter().zip(b.parts()).all(|(a, b)| deep(|| are_alike(a, b)))
}

/// Such a type promises a total function, which only the mode checker can vouch for.
fn refines_a_function(ty: &Ty) -> bool {
    ty.callable && (!ty.is(ty.payload()) || ty.parts().into_iter().any(refines_a_function))
}
