//! Tracked variables: local cells and containers whose every read and write is in sight, so that
//! using them is no effect.

mod scan;

use refrain_diagnostics::{Diagnostic, Span};
use refrain_ir::{ExprId, ExprKind, OpaqueOp, Primitive, Program, TypeId, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::containers::{Container, Operation};
pub(crate) use scan::container;

/// `let var = ref initial` or `let mutable var = initial`.
#[derive(Clone, Copy)]
pub struct Cell {
    pub var: VarId,
    pub initial: ExprId,
    /// The type of the cell, and not of what it holds.
    pub annotation: Option<TypeId>,
    /// It holds ghost values.
    pub is_ghost: bool,
}

#[derive(Clone, Copy)]
pub enum Access {
    Read,
    Write(ExprId),
    /// `incr` and `decr`.
    Add(i64),
}

/// The first use that keeps a variable from being tracked.
#[derive(Clone, Copy, Debug)]
pub struct Escape {
    var: VarId,
    span: Span,
    /// The words complete "… is not tracked, because it".
    why: &'static str,
}

impl Escape {
    /// Adds to an error that the variable's being tracked might have avoided.
    pub fn explain(self, program: &Program, error: Diagnostic) -> Diagnostic {
        let name = &program[self.var].name;
        error.label(self.span, format!("`{name}` is not tracked, because it {}", self.why))
    }
}

#[derive(Clone, Default)]
pub struct Cells {
    /// By the `let` that makes each.
    declared: FxHashMap<ExprId, Cell>,
    tracked: FxHashSet<VarId>,
    containers: FxHashMap<VarId, Container>,
    /// The `let` of each container, the operation that makes it, and its uses as a subject.
    container_sites: FxHashMap<ExprId, VarId>,
    container_lets: FxHashMap<ExprId, VarId>,
    /// The containers that are let go at the end of their scope.
    released: FxHashSet<VarId>,
    escapes: FxHashMap<VarId, Escape>,
    /// The variable that each allocation, read or write is of, tracked or not.
    accessed: FxHashMap<Span, VarId>,
    /// Writes by erased code to a variable of the code around it.
    erased_writes: FxHashSet<ExprId>,
    /// The lambdas whose own body has a loop or a tracked variable.
    imperative: FxHashSet<ExprId>,
}

impl Cells {
    /// The tracked variable that a `let` makes.
    pub fn declared_by(&self, expr: ExprId) -> Option<Cell> {
        self.declared.get(&expr).copied().filter(|cell| self.tracked.contains(&cell.var))
    }

    /// What an expression does to a tracked variable.
    pub fn access(&self, program: &Program, expr: ExprId) -> Option<(VarId, Access)> {
        access(program, expr).filter(|(var, _)| self.tracked.contains(var))
    }

    pub fn container(&self, var: VarId) -> Option<Container> {
        self.containers.get(&var).copied()
    }

    /// The tracked container that a `let` binds.
    pub fn container_bound_by(&self, expr: ExprId) -> Option<VarId> {
        self.container_lets.get(&expr).copied().filter(|var| self.tracked.contains(var))
    }

    /// The tracked container that an operation makes, or a subject names.
    pub fn container_at(&self, expr: ExprId) -> Option<VarId> {
        self.container_sites.get(&expr).copied().filter(|var| self.tracked.contains(var))
    }

    /// The operation that an expression is, if it makes, reads or writes a tracked container.
    pub fn operation<'p>(
        &self,
        program: &'p Program,
        expr: ExprId,
    ) -> Option<(Operation, &'p [ExprId])> {
        if self.container_sites.is_empty() {
            return None;
        }
        Operation::of(program, expr).filter(|(operation, operands)| {
            let subjects = operation.subjects().into_iter().map(|at| operands[at]);
            subjects.chain([expr]).any(|site| self.container_at(site).is_some())
        })
    }

    /// The tracked variable that an expression itself writes.
    pub fn written_by(&self, program: &Program, expr: ExprId) -> Option<VarId> {
        match self.access(program, expr) {
            Some((_, Access::Read)) => None,
            Some((var, Access::Write(_) | Access::Add(_))) => Some(var),
            None => {
                let (operation, operands) = self.operation(program, expr)?;
                self.container_at(operands[operation.target()?])
            }
        }
    }

    /// Why the variable that is made, read or written at this place is not tracked.
    pub fn escape_behind(&self, access: Span) -> Option<Escape> {
        self.escapes.get(self.accessed.get(&access)?).copied()
    }

    pub(crate) fn is_released(&self, var: VarId) -> bool {
        self.released.contains(&var)
    }

    /// Such a function is known by its contract alone.
    pub fn is_imperative(&self, lambda: ExprId) -> bool {
        self.imperative.contains(&lambda)
    }

    pub(crate) fn is_erased_write(&self, expr: ExprId) -> bool {
        self.erased_writes.contains(&expr)
    }
}

fn access(program: &Program, expr: ExprId) -> Option<(VarId, Access)> {
    let is_cell = |constructor: &_| *constructor == program.builtins.cell;
    let (cell, access) = match &program[expr].kind {
        ExprKind::Field { record, constructor, .. } if is_cell(constructor) => {
            (*record, Access::Read)
        }
        ExprKind::SetField { record, constructor, value, .. } if is_cell(constructor) => {
            (*record, Access::Write(*value))
        }
        ExprKind::Primitive { op: Primitive::Opaque(op), args, .. } => match op {
            OpaqueOp::Read => (args[0], Access::Read),
            OpaqueOp::Write => (args[0], Access::Write(args[1])),
            OpaqueOp::Incr => (args[0], Access::Add(1)),
            OpaqueOp::Decr => (args[0], Access::Add(-1)),
            _ => return None,
        },
        _ => return None,
    };
    Some((program.variable(cell)?, access))
}
