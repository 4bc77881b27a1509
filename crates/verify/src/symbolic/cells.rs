//! Tracked variables. Each has a term for its present value, and branches are joined with `ite`,
//! so code is run once however many paths it has.

use indexmap::IndexSet;
use refrain_diagnostics::Span;
use refrain_ir::{Binding, ExprId, Node, VarId};
use refrain_logic::{Arith, Op, Term};
use refrain_modes::{Access, Cell, Container};
use rpds::RedBlackTreeMap;

use super::{Bound, Env, Executor, Gap, Ty, Val};

/// The value of each tracked variable in scope. Its type is the variable's, which every write meets.
pub type Store<'p> = RedBlackTreeMap<VarId, Val<'p>>;

/// How some alternatives leave the store, each with the condition that it is the one.
pub type Exits<'p> = Vec<(Term, Store<'p>, super::memory::Moment)>;

impl<'p> Executor<'p> {
    /// Runs the `let` of a tracked variable.
    pub(super) fn with_cell(
        &mut self,
        Cell { var, initial, annotation, .. }: Cell,
        binding: &'p Binding,
        body: ExprId,
        env: &Env<'p>,
        expected: Option<&Ty<'p>>,
    ) -> Val<'p> {
        let ty = match annotation {
            Some(cell) => self.annotation(cell, env).parts()[0].clone(),
            None => self.guessed_ty(self.program[initial].shape, env),
        };
        self.watch_value(binding, env, |this, env| this.assign(var, initial, ty, env));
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

    /// Keeps, for reports, why the variable that gave this value is not tracked.
    pub(super) fn note_escape(&mut self, value: &Val<'p>, read: Span) {
        if let Some(escape) = self.modes.cells.escape_behind(read)
            && (self.gaps.contains_key(&value.term) || *self.terms.op(value.term) == Op::Ite)
        {
            self.escapes.insert(value.term, escape);
        }
    }

    /// `env` with the present values of the tracked variables, for code that is run later.
    pub(super) fn frozen(&self, env: &Env<'p>) -> Env<'p> {
        let mut env = env.clone();
        for (&var, value) in &self.scope.store {
            match self.modes.cells.container(var) {
                None if !env.vars.contains_key(&var) => env = env.with(var, value.clone()),
                Some(_) if !env.contents.contains_key(&var) => {
                    env.contents.insert_mut(var, value.term)
                }
                _ => {}
            }
        }
        env
    }

    /// Runs one of several alternatives, and sets its writes aside for `join`.
    pub(super) fn alternative<T>(
        &mut self,
        exits: &mut Exits<'p>,
        taken: Term,
        run: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let (store, moment) = (self.scope.store.clone(), self.scope.moment);
        let result = run(self);
        let store = std::mem::replace(&mut self.scope.store, store);
        exits.push((taken, store, std::mem::replace(&mut self.scope.moment, moment)));
        result
    }

    /// Goes on from the first alternative whose condition holds, given that one does.
    pub(super) fn join(&mut self, mut exits: Exits<'p>) {
        let Some((_, store, moment)) = exits.pop() else { return };
        (self.scope.store, self.scope.moment) = (store, moment);
        for (taken, store, moment) in exits.into_iter().rev() {
            self.prefer(taken, &store);
            self.prefer_moment(taken, moment);
        }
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
            Node::Expr(id) => {
                self.modes.cells.written_by(program, id).filter(|var| store.contains_key(var))
            }
            _ => None,
        };
        let nodes = code.iter().flat_map(|&id| program.descendants(Node::Expr(id)));
        nodes.filter_map(written).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Keeps only the types of these variables, and the lengths that cannot change.
    pub(super) fn forget(&mut self, vars: &[VarId], gap: impl Fn(VarId) -> Gap) {
        for &var in vars {
            let value = self.arbitrary(self.scope.store[&var].ty.clone(), Span::default());
            if let Some(Container::Array | Container::Bytes) = self.modes.cells.container(var) {
                self.keep_length(value.term, self.scope.store[&var].term);
            }
            self.gaps.insert(value.term, gap(var));
            self.scope.store.insert_mut(var, value);
        }
    }
}
