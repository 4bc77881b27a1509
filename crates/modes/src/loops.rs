//! The modes of loops and of tracked variables.

use refrain_ir::{ExprId, ExprKind, Shape};

use crate::Cause;
use crate::cells::{Access, Cell, container};
use crate::check::{Checker, Region, Value};
use crate::containers::{Container, Operation};
use crate::errors::GhostUse;
use crate::interface::{Interface, Place};
use crate::pattern::taken;
use crate::totality::{Flaw, Risk, Totality};

impl Checker<'_> {
    /// Most definitions have no cell and no loop, so each is scanned only when it shows one.
    fn find_cells(&mut self) {
        if let Some(definition) = self.unscanned.take() {
            self.modes.cells.scan(self.program, definition);
        }
    }

    /// Checks a `let` if it makes a tracked variable.
    pub fn cell_scope(&mut self, id: ExprId, expected: Option<&Place>) -> Option<Value> {
        let program = self.program;
        let ExprKind::Let { binding, body } = &program[id].kind else { return None };
        let (shape, reference) = (program[binding.value].shape, program.builtins.reference);
        if matches!(program[shape], Shape::Named(decl, _) if decl == reference)
            || container(program, binding).is_some()
        {
            self.find_cells();
        }
        let Cell { var, initial, annotation, is_ghost } = self.modes.cells.declared_by(id)?;
        let inside = annotation.map_or(Interface::Plain, |ty| self.annotation(ty).inside);
        let totality =
            self.expr(initial, Some(&Place { ghost: is_ghost, ..inside.part(0) })).totality;
        self.modes.ledger.recursive.remove(&var);
        let ghost = is_ghost.then_some(program[var].span);
        self.vars.insert(var, Value { totality, ghost, inside });
        let value = self.expr(*body, expected);

        // A read is as total as all the writes, which are only known now. Only a parameter in
        // the first value was counted at every read.
        let written = self.vars[&var].totality;
        let mut settled = Totality { parameter: None, ..written };
        if let Some(used) = written.parameter.filter(|_| written.parameter != totality.parameter) {
            settled =
                self.modes.ledger.flaw(Flaw::Effect(used.span, "may be partial, and is stored"));
        }
        self.modes.ledger.recursive.insert(var, settled);
        let demands: Vec<_> = self.deferred.extract_if(.., |read| read.function == var).collect();
        demands.into_iter().for_each(|read| self.require(written, read.demand));
        Some(value)
    }

    /// The value of a read or a write of a tracked variable.
    pub fn cell_access(&mut self, id: ExprId) -> Value {
        let program = self.program;
        let (var, access) = self.modes.cells.access(program, id).expect("it is an access");
        let (cell, span) = (self.vars[&var].clone(), program[id].span);
        let place = Place { ghost: cell.ghost.is_some(), ..cell.inside.part(0) };
        if self.modes.cells.is_erased_write(id) {
            self.effect(span, "assigns a variable of the code around it");
        }
        match access {
            Access::Read if self.interfaces.may_hold_partial(program[id].shape) => {
                let holder = self.modes.ledger.risk(Risk::Recursive(span, var));
                let parameter = cell.totality.parameter;
                let value = taken(Totality { parameter, ..holder }, place, span);
                // Real code has already answered for each value that it wrote.
                if self.region != Region::Real {
                    self.note(value.totality);
                }
                return value;
            }
            Access::Read => return taken(Totality::default(), place, span),
            Access::Write(value) => {
                let written = self.expr(value, Some(&place)).totality;
                let totality = self.modes.ledger.join(self.vars[&var].totality, written);
                self.vars.entry(var).or_default().totality = totality;
            }
            Access::Add(_) => self.read(&cell, span, GhostUse::Operand),
        }
        Value::default()
    }

    /// An operation on a tracked container is an effect only where it touches a shared one too.
    pub fn container_operation(&mut self, id: ExprId) -> Value {
        let (program, cells) = (self.program, &self.modes.cells);
        let (operation, operands) = cells.operation(program, id).expect("it is an operation");
        let (span, shape) = (program[id].span, program[id].shape);
        let is_shared = |at: &usize| {
            Container::of(program, program[operands[*at]].shape).is_some()
                && cells.container_at(operands[*at]).is_none()
        };
        let effect = match operation {
            Operation::Rearrange => Some("rearranges an array"),
            Operation::OfList => Some("copies a list, which may be too long for an array"),
            _ if cells.is_erased_write(id) => Some("assigns a variable of the code around it"),
            _ if operation.target().iter().any(is_shared) => Some("writes mutable data"),
            _ if operation.subjects().iter().any(is_shared) => Some("reads mutable data"),
            _ => None,
        };
        let is_let_go = operation.made(program, shape).is_some()
            && cells.container_at(id).is_none_or(|var| cells.is_released(var));

        let mut call = self.operands(operands).totality;
        let effect = effect.map(|what| self.effect(span, what));
        for part in effect.into_iter().chain(operation.can_fail().then(|| self.risky(id))) {
            call = self.modes.ledger.join(call, part);
        }
        self.modes.calls.insert(id, call);
        if is_let_go {
            self.effect(span, "allocates mutable data that is not kept local");
        }
        Value { totality: self.if_callable(call, shape), ..Value::default() }
    }

    /// A `for` loop ends. The verifier always checks a written measure, and looks for one if it must.
    pub fn loop_expr(&mut self, id: ExprId) -> Value {
        self.find_cells();
        let (body, spec) = match &self.program[id].kind {
            ExprKind::While { condition, body, spec } => {
                if spec.measure.is_empty() {
                    self.risky(id);
                }
                self.operand(*condition, GhostUse::Condition);
                (body, spec)
            }
            ExprKind::For { index, first, last, body, spec, .. } => {
                for bound in [first, last] {
                    self.operand(*bound, GhostUse::Operand);
                }
                self.vars.insert(*index, Value::default());
                (body, spec)
            }
            _ => unreachable!("it is a loop"),
        };
        for &claim in spec.parts() {
            self.erased(claim, Cause::Predicate, None);
        }
        self.expr(*body, None);
        Value::default()
    }
}
