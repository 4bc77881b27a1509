//! `assume_` runs its predicate in the erased program, so that must need nothing ghost.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{DeclKind, ExprId, ShapeId, Type, TypeId};

use crate::check::{Checker, Region, Value};
use crate::errors::{self, GhostUse};

impl Checker<'_> {
    /// Checks the type of `assume_` at `span`, whose value has this shape.
    pub fn runnable(&mut self, ty: TypeId, shape: ShapeId, span: Span) {
        let outer = (self.region, self.effects, std::mem::take(&mut self.errors));
        self.region = Region::Test;
        let refined_inside = self.run_predicates(ty, false);
        let first = self.errors.first().cloned();
        (self.region, self.effects, self.errors) = outer;

        let contents = self.program.contents(shape);
        if let Some(error) = first {
            self.errors.push(errors::unrunnable(span, error));
        } else if refined_inside && (contents.function || contents.mutable || contents.ghost) {
            self.errors.push(errors::untestable(span));
        }
    }

    /// Tells whether some refinement is `nested` in another type.
    pub fn run_predicates(&mut self, ty: TypeId, nested: bool) -> bool {
        let program = self.program;
        let mut all = |parts: &[TypeId]| {
            parts
                .iter()
                .fold(false, |found, &part| deep(|| self.run_predicates(part, true)) | found)
        };
        match &program[ty] {
            Type::Plain(_) | Type::Inferred(_) => false,
            Type::Tuple(parts) => all(parts),
            Type::Arrow(arrow) => all(&[arrow.parameter, arrow.result]),
            Type::Named(decl, parts) => match (all(parts), &program[*decl].kind) {
                (found, DeclKind::Alias(body)) => {
                    deep(|| self.run_predicates(*body, nested)) | found
                }
                (found, _) => found,
            },
            Type::Refined(refinement) => {
                let inside = self.interfaces.place(refinement.base).inside;
                self.vars.insert(refinement.binder, Value { inside, ..Value::default() });
                self.operand(refinement.predicate, GhostUse::Condition);
                self.run_predicates(refinement.base, nested) | nested
            }
            Type::Applied { parameter, argument, body } => {
                let value = self.expr(*argument, None);
                let shadowed = self.vars.insert(*parameter, value);
                let found = self.run_predicates(*body, nested);
                self.vars.extend(shadowed.map(|value| (*parameter, value)));
                found
            }
        }
    }

    /// `===` at `span` sees ghost fields and tells functions apart, which no run can do.
    pub fn same(&mut self, operand: ExprId, span: Span) {
        let sees_ghosts = self.program.contents(self.program[operand].shape).ghost;
        if self.region == Region::Real || self.region == Region::Test && sees_ghosts {
            self.errors.push(errors::logical_equality(span));
        }
    }
}
