//! The length of the rows of a matrix, as a guess. It cannot be in a contract: arrays are
//! invariant, so such a matrix could not be given to a function that takes any.

use refrain_diagnostics::Span;
use refrain_ir::VarId;


use super::{Executor,  TyKind, Val};

impl<'p> Executor<'p> {
    /// The result of a call. If that makes a matrix, nothing else holds its rows, so they may have
    /// any type that a new array of their length has.
    pub(super) fn with_guessed_rows(
        &mut self,
        function: VarId,
        arguments: &[Val<'p>],
        result: Val<'p>,
    ) -> Val<'p> {
        let (program, function) = (self.program, &self.program[function]);
        let makes_matrix = matches!(function.name.as_str(), "Array.make_matrix" | "Array.init_matrix")
            && function.definition.is_some_and(|id| program[id].library);
        let ([_, columns, _], true) = (arguments, makes_matrix && self.may_guess()) else {
            return result;
        };
        let row = result.ty.parts()[0].clone();
        let guess = self.new_guess(self.latent_bounds(&row));
        self.isolated(|this| {
            let made = this.new_array(columns.term, row.sort);
            this.flow_into(guess, made, Span::default());
        });
        let row = self.make(TyKind::Guessed(row, guess));
        Val { ty: self.make(TyKind::Named(program.builtins.array, vec![row])), ..result }
    }
}
