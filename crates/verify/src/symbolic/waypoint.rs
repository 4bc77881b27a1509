//! The places that a run should be able to reach. They serve warnings, and no proof rests on them.

use refrain_ir::{ConstructorId, DeclId, DeclKind, DefinitionKind, ExprId, VarId};

use super::{Env, Executor, Scope, TyKind};

#[derive(Clone, Copy)]
pub enum Place {
    /// The body of a named function, or the result of a `val`.
    Entry(VarId, Option<ExprId>),
    /// An arm of an `if` or a `match`, or the body of a loop.
    Branch {
        fork: ExprId,
        code: ExprId,
    },
    After {
        call: ExprId,
        code: ExprId,
    },
    /// A value of a refined type.
    Alias(DeclId),
    Constructor(ConstructorId),
}

pub struct Waypoint<'p> {
    pub place: Place,
    /// The point that leads here. If that is not reached either, the cause lies further up.
    pub before: Scope<'p>,
    pub scope: Scope<'p>,
}

impl<'p> Executor<'p> {
    pub(super) fn pass(&mut self, place: Place, before: &Scope<'p>) {
        if self.is_checking() {
            let (before, scope) = (before.clone(), self.scope.clone());
            self.waypoints.push(Waypoint { place, before, scope });
        }
    }

    /// A branch that is not run, since its condition is plainly false.
    pub(super) fn pass_by(&mut self, place: Place, before: &Scope<'p>) {
        let scope = Scope { path: refrain_logic::Term::FALSE, ..before.clone() };
        self.within(scope, |this| this.pass(place, before));
    }

    /// Notes the code after a step that is a call and may not return.
    pub(super) fn pass_step(&mut self, call: ExprId, code: ExprId, before: &Scope<'p>) {
        if self.is_checking()
            && self.scope.known != before.known
            && matches!(self.program[call].kind, refrain_ir::ExprKind::Apply { .. })
            && !self.is_total_call(call)
        {
            self.pass(Place::After { call, code }, before);
        }
    }

    /// Adds the places of a definition that has no code: a type, or a `val`.
    pub fn pass_declarations(&mut self) {
        let program = self.program;
        match &self.definition().kind {
            DefinitionKind::Types(decls) => {
                for &decl in decls {
                    self.pass_alias(decl);
                    program[decl].constructors().iter().for_each(|&id| self.pass_constructor(id));
                }
            }
            DefinitionKind::Exception(constructor) => self.pass_constructor(*constructor),
            DefinitionKind::Value(binding) => {
                let var = program.bound_var(binding).filter(|&var| program.is_hidden(var));
                var.into_iter().for_each(|var| self.pass_parameters(var));
            }
            DefinitionKind::Recursive(_) => {}
        }
    }

    /// Notes the point at which `suppose` has taken some values in hand.
    fn pass_supposing(&mut self, place: Place, suppose: impl FnOnce(&mut Self)) {
        self.within(Scope::default(), |this| {
            suppose(this);
            this.pass(place, &Scope::default());
        });
    }

    fn pass_alias(&mut self, decl: DeclId) {
        let DeclKind::Alias(ty) = self.program[decl].kind else { return };
        self.pass_supposing(Place::Alias(decl), |this| {
            let ty = this.written_ty(ty, &Env::default());
            this.arbitrary(ty, this.program[decl].span);
        });
    }

    fn pass_constructor(&mut self, constructor: ConstructorId) {
        let program = self.program;
        self.pass_supposing(Place::Constructor(constructor), |this| {
            let mut env = Env::default();
            for field in &program[constructor].fields {
                let ty = this.written_ty(field.ty, &env);
                let value = this.arbitrary(ty, program[constructor].span);
                if let Some(binder) = field.binder {
                    env = env.with(binder, value);
                }
            }
        });
    }

    fn pass_parameters(&mut self, function: VarId) {
        let Some(statement) = self.program.statement(function) else { return };
        self.pass_supposing(Place::Entry(function, None), |this| {
            let mut ty = this.written_ty(statement, &Env::default());
            while matches!(ty.payload().kind, TyKind::Function { .. }) {
                let argument = this.arbitrary(this.parameter_ty(&ty), this.program[function].span);
                ty = this.result_ty(&ty, &argument);
            }
        });
    }
}
