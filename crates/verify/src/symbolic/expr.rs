//! Expressions. An expected type is pushed to the leaves, so that obligations sit on them.

use refrain_diagnostics::deep;
use refrain_ir::{Case, Connective, ExprId, ExprKind};
use refrain_logic::{Sort, Term};

use super::{Env, Executor, Gap, Goal, Note, Place, Stance, Ty, TyKind, Val};

impl<'p> Executor<'p> {
    pub(super) fn expr(&mut self, id: ExprId, env: &Env<'p>, expected: Option<&Ty<'p>>) -> Val<'p> {
        self.finish_loans(id, env, None);
        let point = self.arrive(id, env, expected);
        let value = deep(|| self.bounded(id, env, |this| this.control(id, env, expected)));
        self.leave(point);
        match self.program[id].kind {
            ExprKind::Var(_) => value,
            _ => Val { source: self.span(id), ..value },
        }
    }

    /// The forms whose value is that of an expression inside them.
    fn control(&mut self, id: ExprId, env: &Env<'p>, expected: Option<&Ty<'p>>) -> Val<'p> {
        let program = self.program;
        let source = self.span(id);
        let joined = |this: &mut Self| {
            expected.cloned().unwrap_or_else(|| this.joined_ty(program[id].shape, env))
        };
        match &program[id].kind {
            ExprKind::Let { binding, body } => {
                if let Some(cell) = self.modes.cells.declared_by(id) {
                    return self.with_cell(cell, binding, *body, env, expected);
                }
                let before = self.scope.clone();
                let env = self.binding(binding, env, Some(id));
                self.pass_step(binding.value, *body, &before);
                self.note_release(binding, *body);
                match self.modes.cells.container_bound_by(id) {
                    Some(var) => self.with_container(var, *body, &env, expected),
                    None => self.expr(*body, &env, expected),
                }
            }
            ExprKind::LetRec { bindings, body } => {
                self.guess_helpers(id, bindings, env);
                let env = self.recursive_bindings(bindings, env);
                self.expr(*body, &env, expected)
            }
            ExprKind::LetException { constructor, body } => {
                self.exception_scopes.insert(*constructor, env.clone());
                self.declared_fields(*constructor, env);
                let env = self.with_exception(*constructor, env);
                self.expr(*body, &env, expected)
            }
            ExprKind::Sequence(steps) => {
                let (last, before) = steps.split_last().expect("a sequence has a step");
                for (&step, &next) in before.iter().zip(&steps[1..]) {
                    // A callee's proof steps say nothing of its value.
                    let is_proof =
                        matches!(program[step].kind, ExprKind::Ghost(_) | ExprKind::Prove(_));
                    if !(is_proof && self.stance == Stance::Unfolding) {
                        let start = self.scope.clone();
                        self.expr(step, env, None);
                        self.pass_step(step, next, &start);
                    }
                }
                self.expr(*last, env, expected)
            }
            ExprKind::Ghost(inner) => self.totally(|this| this.expr(*inner, env, expected)),
            ExprKind::Annotated { value, ty: None, .. } => self.expr(*value, env, expected),
            ExprKind::If { condition, then, otherwise } => {
                let ty = joined(self);
                let test = self.expr(*condition, env, None).term;
                let (mut arms, mut exits, before) = (Vec::new(), Vec::new(), self.scope.clone());
                for (branch, outcome) in [(*then, true), (*otherwise, false)] {
                    let taken = if outcome { test } else { self.terms.not(test) };
                    let place = Place::Branch { fork: id, code: branch };
                    if taken == Term::FALSE {
                        self.pass_by(place, &before);
                    } else {
                        self.under(taken, |this| {
                            this.pass(place, &before);
                            this.note(|| Note::Condition(program[*condition].span, outcome));
                            let run = |this: &mut Self| this.expr(branch, env, Some(&ty)).term;
                            arms.push((taken, this.alternative(&mut exits, taken, run)));
                        });
                    }
                }
                self.join(exits);
                Val { term: self.first_of(arms, ty.sort), ty, source }
            }
            ExprKind::Match { scrutinee, cases, handlers, .. } => {
                let ty = joined(self);
                let term = self.catching(*scrutinee, None, handlers, env, &ty, |this, value| {
                    let (arms, untaken) = this.cases(Some(id), cases, &value, env, &ty);
                    let taken = this.terms.not(untaken);
                    this.survive(id, taken);
                    this.first_of(arms, ty.sort)
                });
                Val { term, ty, source }
            }
            ExprKind::Try { body, handlers } => {
                let ty = joined(self);
                let term =
                    self.catching(*body, Some(&ty), handlers, env, &ty, |_, value| value.term);
                Val { term, ty, source }
            }
            _ => {
                let value =
                    self.cell_access(id, env).unwrap_or_else(|| self.leaf(id, env, expected));
                self.finish_loans(id, env, Some(&value));
                self.note_escape(&value, source);
                self.hold_list(refrain_modes::Holder::Expr(id), value.term);
                match expected {
                    Some(ty) => {
                        let value = self.handed_over(id, value, ty);
                        self.check(value, ty, source)
                    }
                    None => value,
                }
            }
        }
    }

    /// The forms that make a value of their own. `expected` is only a hint here.
    fn leaf(&mut self, id: ExprId, env: &Env<'p>, expected: Option<&Ty<'p>>) -> Val<'p> {
        let program = self.program;
        let (shape, source) = (program[id].shape, self.span(id));
        let built = |this: &mut Self| {
            expected.map_or_else(|| this.joined_ty(shape, env), |ty| ty.payload().clone())
        };
        let term = match &program[id].kind {
            ExprKind::Var(instance) => return self.variable(instance, env, expected, source),
            ExprKind::Apply { callee, args } => {
                return self.apply(id, *callee, args, env, expected, false);
            }
            ExprKind::Primitive { op, external, args } => {
                return self.primitive(id, *op, external, args, env, expected);
            }
            ExprKind::Lambda(_) => return self.anonymous_function(id, env, expected),
            ExprKind::Tuple(parts) => {
                let wanted = expected.map(Ty::parts);
                let mut values =
                    self.operands(parts, env, |_, index| Some(wanted.as_ref()?[index].clone()));
                let values = values.iter_mut().zip(parts).map(|(value, &part)| {
                    value.take().unwrap_or_else(|| self.expr(part, env, None))
                });
                let (terms, tys): (Vec<_>, _) = values.map(|value| (value.term, value.ty)).unzip();
                let ty = expected
                    .map_or_else(|| self.make(TyKind::Tuple(tys)), |ty| ty.payload().clone());
                return Val { term: self.terms.construct(ty.sort, 0, &terms), ty, source };
            }
            ExprKind::Construct { constructor, args } => {
                let ty = built(self);
                return Val { term: self.construct(*constructor, args, &ty, env), ty, source };
            }
            ExprKind::Iarray(elements) | ExprKind::Array(elements) => {
                let ty = built(self);
                let values = self.operands(elements, env, |_, _| Some(ty.parts()[0].clone()));
                let values: Vec<_> = values.into_iter().flatten().collect();
                let term = match program[id].kind {
                    ExprKind::Iarray(_) => self.iarray_literal(values.into_iter(), ty.sort),
                    _ if let Some(term) = self.container_operation(id, &values, &ty, env) => term,
                    _ => {
                        let length = self.terms.int(elements.len() as i64);
                        self.new_array(length, ty.sort)
                    }
                };
                return Val { term, ty, source };
            }
            ExprKind::Field { record, constructor, index } => {
                let record = Val { source, ..self.expr(*record, env, None) };
                return self.field(&record, *constructor, *index);
            }
            ExprKind::Annotated { value, ty: Some(ty), .. } => {
                let ty = self.annotation(*ty, env);
                let value = self.expr(*value, env, Some(&ty));
                return self.relied_on(value);
            }
            ExprKind::Assume { value, ty } => {
                let ty = self.annotation(*ty, env);
                self.charge_unknown(super::Doubt::UnknownWork, source);
                let tested = self.tested_part(&ty);
                let value = self.expr(*value, env, Some(&tested));
                self.raise_unless_typed(id, &value, &ty);
                return self.assumed(Val { ty, ..value });
            }
            ExprKind::Assert(condition) => {
                let holds = self.expr(*condition, env, None).term;
                self.survive(id, holds);
                self.note(|| Note::Condition(program[*condition].span, true));
                let ty = built(self);
                return Val { term: self.fresh(ty.sort), ty, source };
            }
            ExprKind::Unreachable => {
                self.oblige(Term::FALSE, Goal::Unreachable, source);
                let ty = built(self);
                return Val { term: self.fresh(ty.sort), ty, source };
            }
            // What stands behind it is checked against the same type, in a definition of its own.
            ExprKind::Hidden(_) => {
                let ty = expected.cloned().unwrap_or_else(|| self.shape_ty(shape, env));
                return self.arbitrary(ty, source);
            }
            ExprKind::Error => {
                let ty = self.shape_ty(shape, env);
                return self.arbitrary(ty, source);
            }

            ExprKind::Constant(constant) => self.constant(constant),
            ExprKind::Connective { op, left, right } => self.connective(*op, *left, *right, env),
            ExprKind::Quantified(code) => self.quantified(id, code, env),
            ExprKind::Same { left, right } => {
                let right = self.expr(*right, env, None).term;
                let left = self.expr(*left, env, None).term;
                self.terms.eq(left, right)
            }
            ExprKind::SetField { record, constructor, index, value } => {
                self.set_field(id, [*record, *value], (*constructor, *index), env);
                self.unit()
            }
            ExprKind::While { condition, body, spec } => {
                self.while_loop(id, [*condition, *body], spec, env);
                self.unit()
            }
            ExprKind::For { index, first, last, upward, body, spec } => {
                self.for_loop(id, *index, [*first, *last, *body], *upward, spec, env);
                self.unit()
            }
            ExprKind::Prove(predicate) => {
                self.prove(*predicate, env);
                self.unit()
            }
            ExprKind::Unfold(call) => {
                if let ExprKind::Apply { callee, args } = &program[*call].kind {
                    self.apply(*call, *callee, args, env, None, true);
                }
                Term::TRUE
            }
            ExprKind::Let { .. }
            | ExprKind::LetRec { .. }
            | ExprKind::LetException { .. }
            | ExprKind::Sequence(_)
            | ExprKind::Ghost(_)
            | ExprKind::Annotated { ty: None, .. }
            | ExprKind::If { .. }
            | ExprKind::Match { .. }
            | ExprKind::Try { .. } => unreachable!("`control` has these"),
        };
        Val { term, ty: self.shape_ty(shape, env), source }
    }

    /// A value at a type that was written for it. Where that was not checked just now, it was
    /// checked elsewhere, and is a fact here too.
    pub(super) fn relied_on(&mut self, value: Val<'p>) -> Val<'p> {
        if self.is_checking() { value } else { self.assumed(value) }
    }

    /// What a value must have before `assume_` gives it this type. A run tests data all through,
    /// but of anything else only the refinements at the top.
    fn tested_part(&mut self, ty: &Ty<'p>) -> Ty<'p> {
        match &ty.payload().kind {
            TyKind::Named(decl, _) if self.program[*decl].is_transparent() && !ty.callable => {
                self.map_parts(ty, Self::tested_part)
            }
            TyKind::Tuple(_) => self.map_parts(ty, Self::tested_part),
            _ => ty.payload().clone(),
        }
    }

    fn connective(&mut self, op: Connective, left: ExprId, right: ExprId, env: &Env<'p>) -> Term {
        let first = self.expr(left, env, None).term;
        let goes_on = op != Connective::Or;
        let undecided = if goes_on { first } else { self.terms.not(first) };
        if undecided == Term::FALSE {
            return self.terms.bool(op != Connective::And);
        }
        let condition = self.span(left);
        let second = self.under(undecided, |this| {
            this.note(|| Note::Condition(condition, goes_on));
            this.expr(right, env, None).term
        });
        match op {
            Connective::And => self.terms.and(first, second),
            Connective::Or => self.terms.or(first, second),
            Connective::Implies => self.terms.implies(first, second),
        }
    }

    /// What the `raising` code learns holds only if it returns, so a handler knows none of it, nor
    /// which of its writes were made. `then` goes on from its value, out of reach of the handlers.
    fn catching(
        &mut self,
        raising: ExprId,
        expected: Option<&Ty<'p>>,
        handlers: &[Case],
        env: &Env<'p>,
        ty: &Ty<'p>,
        then: impl FnOnce(&mut Self, Val<'p>) -> Term,
    ) -> Term {
        let Some(first) = handlers.first() else {
            let value = self.expr(raising, env, expected);
            return then(self, value);
        };
        let (returned, start) = (self.terms.fresh(Sort::BOOL), self.memory.newest());
        let body = |this: &mut Self| {
            let run = |this: &mut Self| this.expr(raising, env, expected);
            let (value, env) = this.if_it_returns(returned, |it| it.handled(handlers, env, run));
            (then(this, value), env)
        };
        let (result, env) = self.under(returned, body);
        let env = &env;
        let raised = self.terms.not(returned);
        let handled = self.under(raised, |this| {
            let site = this.span(raising);
            this.forget(&this.assigned_in(&[raising]), |var| Gap::Raised(site, var));
            this.interrupt(start);
            let pattern = &this.program[first.pattern];
            let exn = this.shape_ty(pattern.shape, env);
            let exception = this.arbitrary(exn, pattern.span);
            let (arms, untaken) = this.cases(None, handlers, &exception, env, ty);
            let taken = this.terms.not(untaken);
            this.learn(taken);
            this.first_of(arms, ty.sort)
        });
        self.terms.ite(returned, result, handled)
    }

    /// Runs operands right to left, each at its type if that is known already. A function whose
    /// type is not yet known is left for `operand`; making it does nothing, so its turn is no matter.
    pub(super) fn operands(
        &mut self,
        operands: &[ExprId],
        env: &Env<'p>,
        mut expected: impl FnMut(&mut Self, usize) -> Option<Ty<'p>>,
    ) -> Vec<Option<Val<'p>>> {
        let mut values = vec![None; operands.len()];
        for (index, &operand) in operands.iter().enumerate().rev() {
            let ty = expected(self, index);
            if ty.is_some() || !self.is_made_of_lambdas(operand) {
                values[index] = Some(self.expr(operand, env, ty.as_ref()));
            }
        }
        values
    }

    pub(super) fn operand(
        &mut self,
        value: Option<Val<'p>>,
        id: ExprId,
        ty: &Ty<'p>,
        env: &Env<'p>,
    ) -> Val<'p> {
        match value {
            Some(value) => self.check(value, ty, self.span(id)),
            None => self.expr(id, env, Some(ty)),
        }
    }

    /// A lambda, or a tuple, list or option of lambdas and atoms.
    fn is_made_of_lambdas(&self, id: ExprId) -> bool {
        let program = self.program;
        let (mut pending, mut has_lambda) = (vec![id], false);
        while let Some(id) = pending.pop() {
            match &program[id].kind {
                ExprKind::Lambda(_) => has_lambda = true,
                ExprKind::Ghost(inner) => pending.push(*inner),
                ExprKind::Var(_) | ExprKind::Constant(_) => {}
                ExprKind::Tuple(parts) => pending.extend(parts),
                ExprKind::Construct { constructor, args }
                    if [program.builtins.list, program.builtins.option]
                        .contains(&program[*constructor].owner) =>
                {
                    pending.extend(args);
                }
                _ => return false,
            }
        }
        has_lambda
    }
}
