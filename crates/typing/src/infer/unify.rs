//! Making two shapes equal.

use refrain_diagnostics::Span;
use refrain_ir::{DeclId, Shape, ShapeId};
use rustc_hash::FxHashSet;

use super::{Level, Slot};
use crate::errors::{self, Subject};
use crate::typer::{Checked, Failure, Typer};

pub enum Mismatch {
    /// The innermost parts that differ: what was found, and what was expected.
    Clash(ShapeId, ShapeId),
    /// A type would have to contain itself.
    Infinite,
    /// This rigid variable would be seen outside its scope.
    Escape(ShapeId),
}

/// After this many steps, pairs are remembered so that shared parts are compared once.
const SMALL: usize = 32;

impl Typer<'_> {
    /// Requires an expression of shape `found` to have the shape `expected`.
    pub fn expect(&mut self, span: Span, found: ShapeId, expected: ShapeId) -> Checked<()> {
        self.expect_of(Subject::Expression, span, found, expected)
    }

    pub fn expect_of(
        &mut self,
        subject: Subject,
        span: Span,
        found: ShapeId,
        expected: ShapeId,
    ) -> Checked<()> {
        self.unify(found, expected).map_err(|why| -> Failure {
            errors::mismatch(&mut self.printer(), subject, span, [found, expected], why).into()
        })
    }

    /// Requires `expected` to be an instance of a declared type, and gives its arguments.
    pub fn expect_named(
        &mut self,
        subject: Subject,
        span: Span,
        decl: DeclId,
        expected: ShapeId,
    ) -> Checked<Vec<ShapeId>> {
        if let Some(Shape::Named(known, arguments)) = self.head(expected)
            && *known == decl
        {
            return Ok(arguments.clone());
        }
        let arguments = self.unknowns(self.program[decl].parameters.len());
        let found = self.named(decl, &arguments);
        self.expect_of(subject, span, found, expected)?;
        Ok(arguments)
    }

    /// Requires `expected` to be a tuple of this width, and gives its components.
    pub fn expect_tuple(
        &mut self,
        subject: Subject,
        span: Span,
        width: usize,
        expected: ShapeId,
    ) -> Checked<Vec<ShapeId>> {
        if let Some(Shape::Tuple(components)) = self.head(expected)
            && components.len() == width
        {
            return Ok(components.clone());
        }
        let components = self.unknowns(width);
        let found = self.shape(Shape::Tuple(components.clone()));
        self.expect_of(subject, span, found, expected)?;
        Ok(components)
    }

    pub fn unify(&mut self, found: ShapeId, expected: ShapeId) -> Result<(), Mismatch> {
        let (mut next, mut pending) = (Some((found, expected)), Vec::new());
        let (mut steps, mut compared) = (0, FxHashSet::default());
        while let Some((a, b)) = next.take().or_else(|| pending.pop()) {
            let (a, b) = (self.find(a), self.find(b));
            steps += 1;
            if a == b || (steps > SMALL && !compared.insert((a, b))) {
                continue;
            }
            match (self.slots.get(a), self.slots.get(b)) {
                // Of two unknowns, one that the user named survives.
                (Slot::Unknown { name: Some(_), .. }, Slot::Unknown { level, name: None }) => {
                    self.solve(b, level, a)?
                }
                (Slot::Unknown { level, .. }, _) => self.solve(a, level, b)?,
                (_, Slot::Unknown { level, .. }) => self.solve(b, level, a)?,
                _ if same_head(&self.program[a], &self.program[b]) => {
                    pending.extend(self.program[a].parts().rev().zip(self.program[b].parts().rev()))
                }
                _ => return Err(Mismatch::Clash(a, b)),
            }
        }
        Ok(())
    }

    fn solve(&mut self, unknown: ShapeId, level: Level, solution: ShapeId) -> Result<(), Mismatch> {
        match self.program[solution] {
            Shape::Scalar(_) => {}
            Shape::Var(_) => self.lower(solution, level)?,
            _ => {
                for variable in self.variables_in(&[solution]) {
                    if variable == unknown {
                        return Err(Mismatch::Infinite);
                    }
                    self.lower(variable, level)?;
                }
            }
        }
        self.set_slot(unknown, Slot::Link(solution));
        Ok(())
    }

    /// Notes that the unknowns of a shape can be seen at the current level. Rigid variables stay.
    pub fn lower_unknowns(&mut self, shape: ShapeId) {
        for variable in self.variables_in(&[shape]) {
            _ = self.lower(variable, self.attempt.level);
        }
    }

    /// Notes that a variable can be seen at `limit`, so that no `let` inside generalises it.
    pub(super) fn lower(&mut self, variable: ShapeId, limit: Level) -> Result<(), Mismatch> {
        match self.slots.get(variable) {
            Slot::Unknown { level, name } if level > limit => {
                self.set_slot(variable, Slot::Unknown { level: limit, name });
            }
            Slot::Rigid(level) if level > limit => return Err(Mismatch::Escape(variable)),
            _ => {}
        }
        Ok(())
    }
}

fn same_head(a: &Shape, b: &Shape) -> bool {
    match (a, b) {
        (Shape::Scalar(a), Shape::Scalar(b)) => a == b,
        (Shape::Named(a, _), Shape::Named(b, _)) => a == b,
        (Shape::Tuple(a), Shape::Tuple(b)) => a.len() == b.len(),
        (Shape::Arrow(a, ..), Shape::Arrow(b, ..)) => a == b,
        _ => false,
    }
}
