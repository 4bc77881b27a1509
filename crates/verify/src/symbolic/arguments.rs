//! Unknown arguments that meet the preconditions of a function.

use refrain_ir::VarId;

use super::{Env, Executor, Scope, TyKind, Val};

impl<'p> Executor<'p> {
    /// One for each parameter of a top-level function, and the scope in which they are valid.
    pub fn valid_arguments(&mut self, function: VarId) -> Option<(Vec<Val<'p>>, Scope<'p>)> {
        let (declared, source) = (self.program[function].declared?, self.program[function].span);
        let arguments = |this: &mut Self| {
            let (mut ty, mut found) = (this.written_ty(declared, &Env::default()), Vec::new());
            while matches!(ty.payload().kind, TyKind::Function { .. }) {
                let argument = this.arbitrary(this.parameter_ty(&ty), source);
                ty = this.result_ty(&ty, &argument);
                found.push(argument);
            }
            (found, this.scope.clone())
        };
        Some(self.within(Scope::default(), |this| this.trusting(arguments)))
    }
}
