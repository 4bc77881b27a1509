//! Slices and owned arrays, which the logic knows by their contracts alone.

use refrain_diagnostics::Span;
use refrain_ir::{ExprId, Handle};
use refrain_logic::Term;
use refrain_modes::Owner;

use super::{Env, Executor, Ty, TyKind, Val};

impl<'p> Executor<'p> {
    /// Calls `finish` on each slice that is dropped before an expression, or after it has a value.
    pub(super) fn finish_loans(&mut self, id: ExprId, env: &Env<'p>, value: Option<&Val<'p>>) {
        let modes = self.modes;
        for dropped in modes.loans.dropped_at(id).iter().filter(|it| it.is_after == value.is_some())
        {
            let site = dropped.owner.var().map_or(self.span(id), |var| self.program[var].span);
            let whole = match dropped.owner {
                Owner::Var(var) => self.variable_at(var, Vec::new(), env, site),
                Owner::Cell(var) => self.scope.store[&var].clone(),
                Owner::Value => value.expect("a value is dropped after it is made").clone(),
            };
            let slice = dropped.path.iter().fold(whole, |whole, &(record, index)| match record {
                Some(record) => self.field(&whole, record, index),
                None => self.components(&whole).swap_remove(index),
            });
            let finished = self.operate_on(&Val { source: site, ..slice }, "finish", false);
            self.assumed(finished.expect("each module of slices has `finish`"));
        }
    }

    /// The model of a handle, for a counterexample. Asking teaches nothing.
    pub fn elements_of(&mut self, handle: Term, ty: &Ty<'p>) -> Option<Val<'p>> {
        let TyKind::Named(decl, _) = ty.kind else { return None };
        let name = match self.program.handle(decl)? {
            Handle::Slice => "current",
            Handle::Owner => "contents",
        };
        let handle = Val { term: handle, ty: ty.clone(), source: Span::default() };
        self.isolated(|this| this.operate_on(&handle, name, true))
    }

    /// A call of a function of the handle's module. The type of its result is not yet assumed.
    fn operate_on(&mut self, handle: &Val<'p>, name: &str, is_total: bool) -> Option<Val<'p>> {
        let TyKind::Named(decl, elements) = &handle.ty.payload().kind else { return None };
        let var = self.program.operation_on(*decl, name)?;
        let function = self.variable_at(var, elements.to_vec(), &Env::default(), handle.source);
        Some(self.apply_once(&function, handle, is_total, false, handle.source))
    }
}
