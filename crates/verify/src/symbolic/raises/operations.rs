//! The escapes of single operations.

use refrain_diagnostics::deep;
use refrain_ir::{ConstructorId, DeclKind, ExprId, ExprKind, OpaqueOp, Primitive, RaiseOp};
use refrain_logic::{Op, Sort, Term};
use refrain_modes::{compared, exceptions_of};

use super::{Cause, Exception};
use crate::symbolic::{Env, Executor, Ty, TyKind, Val};

impl<'p> Executor<'p> {
    /// Sets down that an operation raises outside its domain.
    pub(in crate::symbolic) fn raise_outside(&mut self, operation: ExprId, domain: Term) {
        let program = self.program;
        if !self.is_watched() {
            return;
        }
        let (exceptions, unless) = match program[operation].kind {
            ExprKind::Primitive { op: Primitive::Raise(_), .. } => return,
            ExprKind::Primitive { op: Primitive::Opaque(op), .. } if !has_known_domain(op) => {
                (exceptions_of(program, self.modes, operation), Term::FALSE)
            }
            // A function of the library that works on a tracked variable.
            ExprKind::Apply { .. } => (vec![program.builtins.invalid_argument], domain),
            _ => (exceptions_of(program, self.modes, operation), domain),
        };
        for constructor in exceptions {
            let exception = Exception { constructor: Some(constructor), ..Exception::default() };
            self.escape(exception, unless, Cause::Operation(operation), self.span(operation));
        }
    }

    /// The escapes of `raise` and of comparisons, which depend on what they are given.
    pub(in crate::symbolic) fn raise_from_primitive(
        &mut self,
        id: ExprId,
        arguments: &[Val<'p>],
        env: &Env<'p>,
    ) {
        let program = self.program;
        let ExprKind::Primitive { op, args, .. } = &program[id].kind else { return };
        if !self.is_watched() || self.modes.safety(id).is_some() {
            return;
        }
        let constructor = match op {
            Primitive::Raise(RaiseOp::Failwith) => program.builtins.failure,
            Primitive::Raise(RaiseOp::InvalidArg) => program.builtins.invalid_argument,
            Primitive::Raise(RaiseOp::Raise) => {
                return self.raise_value(id, args[0], arguments[0].term, env);
            }
            _ if compared(program, refrain_ir::Node::Expr(id)).is_some() => {
                return self.raise_if_functional(&arguments[0].ty, self.span(id));
            }
            _ => return,
        };
        let exception = self.exception(constructor, arguments.to_vec(), env);
        self.escape(exception, Term::FALSE, Cause::Operation(id), self.span(id));
    }

    /// What a handler raises again, as it is or wrapped, escapes only where it first did.
    fn raise_value(&mut self, id: ExprId, exception: ExprId, term: Term, env: &Env<'p>) {
        let program = self.program;
        let caught = |code: ExprId| match &program[code].kind {
            ExprKind::Var(used) => env.raising.caught.get(&used.var),
            _ => None,
        };
        if let Some(caught) = caught(exception) {
            self.raising.deferred += usize::from(!caught.is_complete);
            return caught.escapes.iter().for_each(|escape| self.pass_on(escape.clone()));
        }
        if let ExprKind::Construct { args, .. } = &program[exception].kind
            && let Some(caught) =
                args.iter().find_map(|&arg| caught(arg)).filter(|it| it.is_complete)
            && let Some(built) = self.raising.built.get(&term)
        {
            let wrapper = Exception { payload: None, ..built.clone() };
            for escape in &caught.escapes {
                self.within(escape.scope.clone(), |this| {
                    this.escape(wrapper.clone(), escape.unless, Cause::Operation(id), this.span(id))
                });
            }
            return;
        }
        self.raise_term(id, term);
    }

    fn raise_term(&mut self, id: ExprId, term: Term) {
        if let (Op::Ite, &[test, yes, no]) = (self.terms.op(term), self.terms.args(term)) {
            for (taken, branch) in [(test, yes), (self.terms.not(test), no)] {
                self.under(taken, |this| deep(|| this.raise_term(id, branch)));
            }
            return;
        }
        let exception = self.raising.built.get(&term).cloned().unwrap_or_default();
        self.escape(exception, Term::FALSE, Cause::Operation(id), self.span(id));
    }

    /// Sets down the escape of comparing two values of a type.
    pub(super) fn raise_if_functional(&mut self, ty: &Ty<'p>, site: refrain_diagnostics::Span) {
        if self.may_hold_function(ty) {
            self.may_raise(Some(self.program.builtins.invalid_argument), Cause::Comparison, site);
        } else if self.is_library_watched() {
            self.raising.deferred += 1;
        }
    }

    fn may_hold_function(&self, ty: &Ty<'p>) -> bool {
        let program = self.program;
        let in_itself = match ty.payload().kind {
            TyKind::Function { .. } => true,
            TyKind::Var(_) => !self.is_library_watched(),
            TyKind::Named(decl, _) => match program[decl].kind {
                DeclKind::Sealed(promise) => !promise.no_function,
                DeclKind::Exception | DeclKind::Abstract => true,
                _ => (program[decl].constructors().iter())
                    .flat_map(|&id| &program[id].fields)
                    .any(|field| program.contents(field.shape).function),
            },
            _ => false,
        };
        in_itself || ty.parts().into_iter().any(|part| deep(|| self.may_hold_function(part)))
    }

    /// Sets down that `assume_` raises if the value lacks the type. Only the refinements at the top
    /// of a type are shown to hold.
    pub(in crate::symbolic) fn raise_unless_typed(
        &mut self,
        id: ExprId,
        value: &Val<'p>,
        ty: &Ty<'p>,
    ) {
        if self.is_watched() {
            self.isolated(|this| {
                let start = std::mem::replace(&mut this.scope.path, Term::TRUE);
                let mut holds = this.terms.bool(ty.payload().plain);
                for layer in ty.layers().collect::<Vec<_>>().into_iter().rev() {
                    let TyKind::Refined(base, refinement, env) = &layer.kind else { continue };
                    let env =
                        env.with(refinement.binder, Val { ty: base.clone(), ..value.clone() });
                    this.scope.path = this.terms.and(start, holds);
                    let next =
                        this.trusting(|this| this.expr(refinement.predicate, &env, None).term);
                    holds = this.terms.and(holds, next);
                }
                this.scope.path = start;
                this.raise_outside(id, holds);
            });
        }
    }

    /// Remembers what an exception is made of, for when it is raised.
    pub(in crate::symbolic) fn note_exception(
        &mut self,
        term: Term,
        constructor: ConstructorId,
        fields: &[Val<'p>],
        env: &Env<'p>,
    ) {
        let program = self.program;
        if program[constructor].owner == program.builtins.exn && !self.raising.claims.is_empty() {
            let exception = self.exception(constructor, fields.to_vec(), env);
            self.raising.built.insert(term, exception);
        }
    }

    /// The scope of a `let exception`, each evaluation of which makes another constructor.
    pub(in crate::symbolic) fn with_exception(
        &mut self,
        id: ConstructorId,
        env: &Env<'p>,
    ) -> Env<'p> {
        let mut env = env.clone();
        env.raising.generations.insert_mut(id, self.terms.fresh(Sort::BOOL));
        env
    }
}

/// Whether it is sure to return inside what the logic takes for its domain.
fn has_known_domain(op: OpaqueOp) -> bool {
    use OpaqueOp::*;
    matches!(op, ArrayMake | ArrayGet | ArraySet | ArraySub | BytesGet | BytesSet | BytesSub)
}
