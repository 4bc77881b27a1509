//! Weak type variables: the unknowns that one definition leaves for a later one to solve.

use refrain_diagnostics::Span;
use refrain_ir::{DeclId, DefId, ShapeId};

use super::{Slot, position};
use crate::errors;
use crate::typer::{Checked, Typer};

impl Typer<'_> {
    /// The type of an earlier definition may not come to name a type that is declared after it.
    pub fn check_weak_variables(&mut self, span: Span) -> Checked<()> {
        for index in 0..self.attempt.trail.len() {
            let (weak, _) = self.attempt.trail[index];
            let horizon = self.slots.horizons[position(weak)];
            let mut later = self.decls_in(weak).into_iter();
            if let Some(decl) =
                later.find(|&decl| u32::from(decl.into_raw()) >= horizon && !self.is_imported(decl))
            {
                return Err(errors::declared_too_late(span, &self.program[decl].name).into());
            }
            for variable in self.variables_in(&[weak]) {
                let inner = &mut self.slots.horizons[position(variable)];
                *inner = horizon.min(*inner);
            }
        }
        Ok(())
    }

    /// Whether later code could yet settle the type of one of these, as it could that of `ref []`.
    pub fn has_unknowns(&mut self, definitions: &[DefId]) -> bool {
        let program = &self.program;
        let bindings = definitions.iter().flat_map(|&id| program[id].bindings());
        let vars = bindings.flat_map(|binding| program.bound_vars(binding.pattern));
        let shapes: Vec<ShapeId> = vars.map(|var| program[var].shape).collect();
        let variables = self.variables_in(&shapes);
        variables.into_iter().any(|it| matches!(self.slots.get(it), Slot::Unknown { .. }))
    }

    /// Another file is read when it is first named, but it comes before all of this one.
    fn is_imported(&self, decl: DeclId) -> bool {
        self.program[decl].definition.is_some_and(|id| self.program.run_order.contains(&id))
    }
}
