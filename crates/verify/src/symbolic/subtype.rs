//! The two things that can be done with a type: prove that a value has it, and assume so.
//! Every refined value is made through `check`.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{ExprId, Refinement, Scalar, Type, TypeId, Variance};
use refrain_logic::Term;

use super::{Env, Executor, Fact, Goal, Note, Ty, TyKind, Val};

impl<'p> Executor<'p> {
    /// A value in hand of which only the type is known.
    pub(super) fn arbitrary(&mut self, ty: Ty<'p>, source: Span) -> Val<'p> {
        let term = self.fresh(ty.sort);
        self.assumed(Val { term, ty, source })
    }

    /// Makes facts of the refinements at the top of the type of a value in hand.
    pub(super) fn assumed(&mut self, value: Val<'p>) -> Val<'p> {
        self.hold(&value);
        let layers: Vec<_> = value.ty.layers().collect();
        for layer in layers.into_iter().rev() {
            match &layer.kind {
                TyKind::Refined(base, refinement, env) => {
                    let env =
                        env.with(refinement.binder, Val { ty: base.clone(), ..value.clone() });
                    for conjunct in self.program.conjuncts(refinement.predicate) {
                        let holds = self.trusting(|this| this.expr(conjunct, &env, None).term);
                        self.learn(holds);
                        self.note(|| Note::Predicate(conjunct, env.clone()));
                    }
                }
                &TyKind::Guessed(_, guess) => {
                    self.guesses.all[guess].is_used = true;
                    self.record(Fact::Guessed { guess, value: value.term, path: self.scope.path });
                }
                TyKind::Scalar(Scalar::Char) => {
                    let is_byte = self.between(0, value.term, 255);
                    self.learn(is_byte);
                }
                TyKind::Named(decl, _) if self.program[*decl].is_empty_variant() => {
                    self.learn(Term::FALSE)
                }
                TyKind::Tuple(_) if !layer.plain => _ = deep(|| self.components(&value)),
                _ => {}
            }
        }
        value
    }

    /// Obliges `value` to have the type `target`, and gives it at that type.
    pub(super) fn check(&mut self, value: Val<'p>, target: &Ty<'p>, site: Span) -> Val<'p> {
        if self.is_checking() && !value.ty.is(target) && !(value.ty.plain && target.plain) {
            self.relate(&value.ty, target);
            deep(|| self.check_payload(&value, target.payload(), site));
            self.check_layers(&value, target, site);
        }
        Val { ty: target.clone(), ..value }
    }

    fn check_layers(&mut self, value: &Val<'p>, target: &Ty<'p>, site: Span) {
        let layers: Vec<_> = target.layers().collect();
        for layer in layers.into_iter().rev() {
            match &layer.kind {
                TyKind::Refined(base, Refinement { binder, predicate, .. }, env) => {
                    let env = env.with(*binder, Val { ty: base.clone(), ..value.clone() });
                    self.oblige_predicate(*predicate, &env, site);
                }
                TyKind::Guessed(_, guess) => self.flow_into(*guess, value.term, site),
                _ => {}
            }
        }
    }

    fn check_payload(&mut self, value: &Val<'p>, target: &Ty<'p>, site: Span) {
        let source = value.ty.payload();
        if source.is(target) || source.plain && target.plain {
            return;
        }
        match &target.kind {
            TyKind::Tuple(parts) => {
                for (component, part) in self.components(value).into_iter().zip(parts) {
                    self.check(component, part, site);
                }
            }
            TyKind::Named(decl, _) if let Some(constructor) = self.built_by(*decl, value.term) => {
                let fields = self.fields(value, constructor, usize::MAX);
                self.each_field(constructor, target, fields.len(), |this, index, ty| {
                    this.check(fields[index].clone(), ty, site)
                });
            }
            TyKind::Named(decl, parts) => {
                let parameters = &self.program[*decl].parameters;
                for ((from, to), (_, variance)) in
                    source.parts().into_iter().zip(parts).zip(parameters)
                {
                    if matches!(variance, Variance::Covariant | Variance::Invariant) {
                        self.subtype(from, to, site);
                    }
                    if matches!(variance, Variance::Contravariant | Variance::Invariant) {
                        self.subtype(to, from, site);
                    }
                }
            }
            TyKind::Function { parameter, .. } => self.isolated(|this| {
                let argument = this.arbitrary(parameter.clone(), Span::default());
                let given = this.check(argument.clone(), &this.parameter_ty(source), site);
                let is_total = this.is_known_total(value.term) && !parameter.callable;
                let result = this.apply_once(value, &given, is_total, false, Span::default());
                let result = this.assumed(result);
                let wanted = this.result_ty(target, &argument);
                this.check(result, &wanted, site);
            }),
            TyKind::Scalar(_) | TyKind::Var(_) | TyKind::Refined(..) | TyKind::Guessed(..) => {}
        }
    }

    /// Obliges every value of one type to have another.
    fn subtype(&mut self, from: &Ty<'p>, to: &Ty<'p>, site: Span) {
        if !from.is(to) {
            self.isolated(|this| {
                let value = this.arbitrary(from.clone(), Span::default());
                this.check(value, to, site);
            });
        }
    }

    /// Resolves a written type, and obliges its predicates to be safe to run.
    pub(super) fn annotation(&mut self, ty: TypeId, env: &Env<'p>) -> Ty<'p> {
        if self.is_checking() {
            self.well_formed(ty, env);
        }
        self.written_ty(ty, env)
    }

    fn well_formed(&mut self, ty: TypeId, env: &Env<'p>) {
        let program = self.program;
        let given = |this: &mut Self, binder, ty| {
            let ty = this.annotation(ty, env);
            let Some(binder) = binder else { return env.clone() };
            env.with(binder, this.arbitrary(ty, program[binder].span))
        };
        deep(|| match &program[ty] {
            Type::Plain(_) | Type::Inferred(_) => {}
            Type::Named(_, parts) | Type::Tuple(parts) => {
                parts.iter().for_each(|&part| self.well_formed(part, env))
            }
            Type::Arrow(arrow) => self.isolated(|this| {
                let env = given(this, arrow.binder, arrow.parameter);
                this.well_formed(arrow.result, &env);
            }),
            Type::Refined(refinement) => self.isolated(|this| {
                let env = given(this, Some(refinement.binder), refinement.base);
                this.totally(|this| this.expr(refinement.predicate, &env, None));
            }),
            Type::Applied { parameter, argument, body } => self.isolated(|this| {
                let env = env.with(*parameter, this.expr(*argument, env, None));
                this.well_formed(*body, &env);
            }),
        })
    }

    /// `prove_ predicate`.
    pub(super) fn prove(&mut self, predicate: ExprId, env: &Env<'p>) {
        for conjunct in self.program.conjuncts(predicate) {
            let claim = self.totally(|this| this.expr(conjunct, env, None).term);
            self.oblige(claim, Goal::Predicate(conjunct, env.clone()), self.span(conjunct));
            self.note(|| Note::Predicate(conjunct, env.clone()));
        }
    }

    /// `low <= value && value <= high`.
    pub(super) fn between(&mut self, low: i64, value: Term, high: i64) -> Term {
        let (low, high) = (self.terms.int(low), self.terms.int(high));
        let (above, below) = (self.terms.le(low, value), self.terms.le(value, high));
        self.terms.and(above, below)
    }
}
