//! Tracked variables. Each has a term for its present value, and branches are joined with `ite`,
//! so code is run once however many paths it has.

use indexmap::IndexSet;
use refrain_diagnostics::Span;
use refrain_ir::{ExprId, Node, VarId};
use refrain_logic::{Arith, Term};
use refrain_modes::{Access, Cell};
use rpds::RedBlackTreeMap;

use super::{Bound, Env, Executor, Gap, Ty, Val};

/// The value of each tracked variable in scope. Its type is the variable's, which every write meets.
pub type Store<'p> = RedBlackTreeMap<VarId, Val<'p>>;

/// How some alternatives leave the store, each with the condition that it is the one.
pub type Exits<'p> = Vec<(Term, Store<'p>)>;

impl<'p> Executor<'p> {
    /// Runs the `let` of a tracked variable.
    pub(super) fn with_cell(
        &mut self,
        Cell { var, initial, annotation, .. }: Cell,
        body: ExprId,
        env: &Env<'p>,
        expected: Option<&Ty<'p>>,
    ) -> Val<'p> {
        let ty = match annotation {
            Some(cell) => self.annotation(cell, env).parts()[0].clone(),
            None => self.guessed_ty(self.program[initial].shape, env),
        };
        self.assign(var, initial, ty, env);
        let result = self.expr(body, env, expected);
        self.scope.store.remove_mut(&var);
        result
    }

    fn assign(&mut self, var: VarId, value: ExprId, ty: Ty<'p>, env: &Env<'p>) {
        let value = self.expr(value, env, Some(&ty));
        let value = self.relied_on(Val { ty, ..value });
        self.scope.store.insert_mut(var, value);
    }

    /// Runs an expression if it reads or writes a tracked variable.
    pub(super) fn cell_access(&mut self, id: ExprId, env: &Env<'p>) -> Option<Val<'p>> {
        let (var, access) = self.modes.cells.access(self.program, id)?;
        let source = self.span(id);
        let present = match env.vars.get(&var) {
            Some(Bound::Value(frozen)) => frozen.clone(),
            _ => self.scope.store[&var].clone(),
        };
        match access {
            Access::Read => return Some(Val { ty: self.seen(&present.ty), source, ..present }),
            Access::Write(value) => self.assign(var, value, present.ty, env),
            Access::Add(step) => {
                let step = self.terms.int(step);
                let term = self.terms.arith(Arith::Add, present.term, step);
                let sum = Val { term, ty: present.ty.payload().clone(), source };
                let sum = self.check(sum, &present.ty, source);
                self.scope.store.insert_mut(var, sum);
            }
        }
        Some(Val { term: self.unit(), ty: self.shape_ty(self.program[id].shape, env), source })
    }

    /// `env` with the present values of the tracked variables, for code that is run later.
    pub(super) fn frozen(&self, env: &Env<'p>) -> Env<'p> {
        let loose = self.scope.store.iter().filter(|(var, _)| !env.vars.contains_key(var));
        loose.fold(env.clone(), |env, (&var, value)| env.with(var, value.clone()))
    }

    /// Runs one of several alternatives, and sets its writes aside for `join`.
    pub(super) fn alternative<T>(
        &mut self,
        exits: &mut Exits<'p>,
        taken: Term,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.scope.store.clone();
        let result = run(self);
        exits.push((taken, std::mem::replace(&mut self.scope.store, before)));
        result
    }

    /// Goes on from the first alternative whose condition holds, given that one does.
    pub(super) fn join(&mut self, mut exits: Exits<'p>) {
        let Some((_, last)) = exits.pop() else { return };
        self.scope.store = last;
        exits.into_iter().rev().for_each(|(taken, store)| self.prefer(taken, &store));
    }

    /// Makes the store `other` where `condition` holds.
    pub(super) fn prefer(&mut self, condition: Term, other: &Store<'p>) {
        if other.ptr_eq(&self.scope.store) {
            return;
        }
        for (var, value) in other {
            let otherwise = self.scope.store[var].term;
            if value.term != otherwise {
                let term = self.terms.ite(condition, value.term, otherwise);
                self.scope.store.insert_mut(*var, Val { term, ..value.clone() });
            }
        }
    }

    /// The variables in scope that some code assigns, at any depth.
    pub(super) fn assigned_in(&self, code: &[ExprId]) -> Vec<VarId> {
        let (program, store) = (self.program, &self.scope.store);
        if store.is_empty() {
            return Vec::new();
        }
        let written = |node| match node {
            Node::Expr(id) => match self.modes.cells.access(program, id)? {
                (var, Access::Write(_) | Access::Add(_)) if store.contains_key(&var) => Some(var),
                _ => None,
            },
            _ => None,
        };
        let nodes = code.iter().flat_map(|&id| program.descendants(Node::Expr(id)));
        nodes.filter_map(written).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Keeps only the types of these variables.
    pub(super) fn forget(&mut self, vars: &[VarId], gap: impl Fn(VarId) -> Gap) {
        for &var in vars {
            let value = self.arbitrary(self.scope.store[&var].ty.clone(), Span::default());
            self.gaps.insert(value.term, gap(var));
            self.scope.store.insert_mut(var, value);
        }
    }
}
