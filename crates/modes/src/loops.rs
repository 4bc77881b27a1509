//! The modes of loops and of tracked variables.

use refrain_ir::{ExprId, ExprKind, Shape};

use crate::Cause;
use crate::cells::{Access, Cell};
use crate::check::{Checker, Value};
use crate::errors::GhostUse;
use crate::interface::Interface;
use crate::pattern::taken;
use crate::totality::Totality;

impl Checker<'_> {
    /// Most definitions have no cell and no loop, so each is scanned only when it shows one.
    fn find_cells(&mut self) {
        let Some(definition) = self.unscanned.take() else { return };
        let (program, interfaces) = (self.program, &mut self.interfaces);
        // Whether a function in a cell is total would depend on which write came last.
        self.modes.cells.scan(program, definition, &mut |cell| {
            !interfaces.may_hold_partial(program[cell.initial].shape)
        });
    }

    /// Checks the binding of a `let` if it makes a tracked variable, and tells whether it does.
    pub fn declare_cell(&mut self, id: ExprId, value: ExprId) -> bool {
        let program = self.program;
        let reference = program.builtins.reference;
        if matches!(program[program[value].shape], Shape::Named(decl, _) if decl == reference) {
            self.find_cells();
        }
        let Some(Cell { var, initial, annotation }) = self.modes.cells.declared_by(id) else {
            return false;
        };
        let inside = annotation.map_or(Interface::Plain, |ty| self.annotation(ty).inside);
        self.expr(initial, Some(&inside.part(0)));
        self.vars.insert(var, Value { inside, ..Value::default() });
        true
    }

    /// The value of a read or a write of a tracked variable.
    pub fn cell_access(&mut self, id: ExprId) -> Value {
        let (var, access) = self.modes.cells.access(self.program, id).expect("it is an access");
        let (place, span) = (self.vars[&var].inside.part(0), self.program[id].span);
        if self.modes.cells.is_erased_write(id) {
            self.effect(span, "assigns a variable of the code around it");
        }
        match access {
            Access::Read => return taken(Totality::default(), place, span),
            Access::Write(value) => _ = self.expr(value, Some(&place)),
            Access::Add(_) => {}
        }
        Value::default()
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
