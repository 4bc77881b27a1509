//! `[@@raises]` without a solver: the modes of a claim, and a summary of what a function may raise.

mod generic;
mod operations;
mod summary;

use refrain_ir::{Binding, ExprId, ExprKind, Program, Shape, VarId};

pub use operations::is_plainly_safe;
pub use operations::{exceptions_of, exceptions_of_primitive, exceptions_of_printing};
pub use summary::{Summaries, Summary};

use crate::check::{Checker, Region, Value};
use crate::totality::Totality;
use crate::{Cause, Demand, Modes};

impl Modes {
    /// Whether it is a library function that is total on the arguments that its claim does not reject.
    pub fn is_guarded(&self, program: &Program, function: VarId) -> bool {
        program.top_level_binding(function).is_some_and(|binding| program.is_guarded(binding))
            && !self.unguarded.contains(&function)
    }

    /// How many parameters a local function has, if at this use it is total with no proof.
    pub fn total_parameters(&self, program: &Program, used: ExprId) -> Option<usize> {
        let ExprKind::Var(function) = &program[used].kind else { return None };
        let count = summary::parameters(program, program[function.var].shape).len();
        (count > 0 && self.total_uses.contains(&used)).then_some(count)
    }
}

impl Checker<'_> {
    /// It goes by the use, as `f_def` has the parameters of `f` and takes them all to be total.
    pub(crate) fn note_total_use(&mut self, id: ExprId, var: VarId, value: &Value) {
        let own = &self.program[var];
        if own.definition.is_none() && matches!(self.program[own.shape], Shape::Arrow(..)) {
            match self.vars.contains_key(&var) && value.totality == Totality::default() {
                true => self.modes.total_uses.insert(id),
                false => self.modes.total_uses.remove(&id),
            };
        }
    }

    /// Notes which of these are not guarded after all, and tells whether there is one.
    pub(crate) fn unguard(&mut self, bindings: &[Binding]) -> bool {
        let program = self.program;
        let guarded = bindings.iter().filter(|binding| program.is_guarded(binding));
        let vars = guarded.filter_map(|binding| program.bound_var(binding));
        let found: Vec<_> = vars.filter(|&var| self.has_effects(var)).collect();
        self.modes.unguarded.extend(&found);
        !found.is_empty()
    }

    /// The conditions of a claim are predicates.
    pub(crate) fn raises(&mut self, binding: &Binding) {
        let program = self.program;
        let Some(raises) = &binding.raises else { return };
        let outer = (self.region, self.effects);
        if let Some(stand_in) = raises.stand_in {
            // It repeats the value, whose errors are reported.
            let reported = self.errors.len();
            self.expr(stand_in, None);
            self.errors.truncate(reported);
        }
        self.region = Region::Ghost;
        for case in &raises.cases {
            self.pattern(case.pattern, Value::default());
            let Some(condition) = case.condition else { continue };
            self.effects = Totality::default();
            self.expr(condition, None);
            // In the library, one that calls a parameter counts only where that is total.
            let parameter = self.effects.parameter.filter(|_| !program.is_library(binding));
            let demand = Demand { cause: Cause::Predicate, span: program[condition].span };
            self.require(Totality { parameter, ..self.effects }, demand);
        }
        (self.region, self.effects) = outer;
    }
}
