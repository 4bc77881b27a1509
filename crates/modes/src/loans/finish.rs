//! Automatic finish: from who owns what, to the places where each slice is dropped.

use refrain_ir::{
    BasicOp, DefId, DefinitionKind, ExprId, ExprKind, Node, PatternKind, Primitive, Shape, VarId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::drops::{Code, Dropped, Owner, Step, slices_in};
use crate::Access;
use crate::check::Checker;

/// A value, or the part of it that these fields lead to. Two names for one value have one place.
#[derive(Clone)]
pub struct Place {
    pub root: usize,
    pub path: Vec<usize>,
}

/// What the check of uniqueness has found in one definition.
#[derive(Default)]
pub struct Ownership {
    /// The variables that hold a unique value, consumed or not. A tracked one has its contents' place.
    pub owners: FxHashMap<VarId, Place>,
    /// The consuming uses of each root, with the path that each consumes.
    pub consumed: FxHashMap<usize, Vec<(ExprId, Vec<usize>)>>,
    /// The calls whose result is unique.
    pub unique_calls: FxHashSet<ExprId>,
}

impl Ownership {
    /// The uses that consume a slice, alone or with what holds it.
    fn consumers(&self, owner: &Place, slice: &[Step]) -> Vec<ExprId> {
        let wanted = || owner.path.iter().copied().chain(slice.iter().map(|&(_, index)| index));
        let uses = self.consumed.get(&owner.root).into_iter().flatten();
        let overlaps = |path: &[usize]| path.iter().copied().zip(wanted()).all(|(a, b)| a == b);
        uses.filter(|(_, path)| overlaps(path)).map(|&(at, _)| at).collect()
    }
}

impl Checker<'_> {
    /// For a definition whose bindings have just been checked, with no error.
    pub fn finish_loans(&mut self, id: DefId, ownership: &Ownership) {
        let program = self.program;
        let real = program[id].bindings().iter().filter(|binding| !binding.modes.total);
        let code = Code::of(program, real.map(|binding| binding.value));
        let mut found = self.discarded(&code, ownership);
        for &(var, scope) in &code.scopes {
            let is_real = self.vars.get(&var).is_some_and(|value| value.ghost.is_none());
            if let Some(place) = ownership.owners.get(&var).filter(|_| is_real) {
                found.extend(
                    self.dropped_by(var, scope, &code, |it| ownership.consumers(place, it)),
                );
            }
        }
        if found.is_empty() {
            return;
        }
        for (at, dropped) in found {
            self.modes.loans.dropped.entry(at).or_default().push(dropped);
        }
        // Finishing is an effect, of which the first check could not know.
        self.reliances.clear();
        match &program[id].kind {
            DefinitionKind::Value(binding) => self.binding(binding, None),
            _ => self.recursive_bindings(program[id].bindings()),
        }
    }

    pub fn note_finish(&mut self, id: ExprId) {
        if !self.modes.loans.dropped_at(id).is_empty() {
            self.effect(self.program[id].span, "finishes a loan, whose slice is dropped here");
        }
    }

    fn dropped_by(
        &self,
        var: VarId,
        scope: ExprId,
        code: &Code,
        consumers: impl Fn(&[Step]) -> Vec<ExprId>,
    ) -> Vec<(ExprId, Dropped)> {
        let program = self.program;
        let cell = code.ancestors(scope).nth(1).and_then(|it| self.modes.cells.declared_by(it));
        let (owner, shape) = match (cell.filter(|it| it.var == var), &program[program[var].shape]) {
            (Some(cell), _) if cell.is_ghost => return Vec::new(),
            (Some(_), Shape::Named(_, contents)) => (Owner::Cell(var), contents[0]),
            _ => (Owner::Var(var), program[var].shape),
        };
        let mut found = Vec::new();
        for path in slices_in(program, shape) {
            let (uses, mut places) = (consumers(&path), Vec::new());
            if let Owner::Cell(_) = owner {
                self.last_writes(var, scope, code, &uses, &mut places);
            } else if let Some(consuming) = code.around(uses.into_iter(), scope) {
                code.unconsumed(scope, &consuming, &mut places);
            }
            let dropped = |(at, is_after)| (at, Dropped { owner, path: path.clone(), is_after });
            found.extend(places.into_iter().map(dropped));
        }
        found
    }

    /// A tracked variable ends full if it is consumed only to be written, and no handler cuts that short.
    fn last_writes(
        &self,
        cell: VarId,
        scope: ExprId,
        code: &Code,
        consumers: &[ExprId],
        found: &mut Vec<(ExprId, bool)>,
    ) {
        let program = self.program;
        let inside = program.descendants(Node::Expr(scope));
        let inside = Vec::from_iter(
            inside.filter_map(|it| if let Node::Expr(id) = it { Some(id) } else { None }),
        );
        let is_write = |&id: &ExprId| matches!(self.modes.cells.access(program, id), Some((var, Access::Write(_))) if var == cell);
        let catches = |&id: &ExprId| {
            matches!(&program[id].kind,
                ExprKind::Try { handlers, .. } | ExprKind::Match { handlers, .. } if !handlers.is_empty())
        };
        if consumers.iter().all(|&it| code.ancestors(it).any(|around| is_write(&around)))
            && !inside.iter().any(catches)
            && let Some(writing) = code.around(inside.into_iter().filter(is_write), scope)
        {
            code.settled(scope, &writing, found);
        }
    }

    /// The results that `let _`, `ignore` or a `;` throws away.
    fn discarded(&self, code: &Code, ownership: &Ownership) -> Vec<(ExprId, Dropped)> {
        let program = self.program;
        let thrown = code.exprs.iter().flat_map(|&id| match &program[id].kind {
            ExprKind::Let { binding, .. }
                if let PatternKind::Any = program[binding.pattern].kind =>
            {
                std::slice::from_ref(&binding.value)
            }
            ExprKind::Primitive { op: Primitive::Basic(BasicOp::Ignore), args, .. } => args,
            ExprKind::Sequence(steps) => &steps[..steps.len() - 1],
            _ => &[],
        });
        let is_owned = |id: &&ExprId| {
            ownership.unique_calls.contains(id) && !self.modes.erasure.values.contains(id)
        };
        let slices = |&id: &ExprId| {
            let paths = slices_in(program, program[id].shape).into_iter();
            paths.map(move |path| (id, Dropped { owner: Owner::Value, path, is_after: true }))
        };
        thrown.filter(is_owned).flat_map(slices).collect()
    }
}
