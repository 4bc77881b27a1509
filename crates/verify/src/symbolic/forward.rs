//! Library functions that only pass their arguments on, in another order. In `Array.iteri f a`, the
//! type of `f` cannot mention `a`, but it can in the function behind, which takes `a` first.

use refrain_ir::{ExprId, ExprKind, Instance, Program, VarId};

use super::{Env, Executor, Ty, Val};
use crate::demands::makes_demands;

/// The function that is really called.
pub(super) struct Forward<'p> {
    target: &'p Instance,
    /// The position that each of its arguments has in the call.
    order: Vec<usize>,
}

fn forward(program: &Program, function: VarId, arguments: usize) -> Option<Forward<'_>> {
    let definition = &program[program[function].definition?];
    let (parameters, body) = program.spine(program.top_level_binding(function)?.value);
    let ExprKind::Apply { callee, args } = &program[body].kind else { return None };
    let variable = |id: ExprId| match &program[id].kind {
        ExprKind::Var(used) => Some(used),
        _ => None,
    };
    let position = |&arg| {
        let var = variable(arg)?.var;
        parameters.iter().position(|&parameter| parameter == var)
    };
    let order: Vec<_> = args.iter().map(position).collect::<Option<_>>()?;
    let target = variable(*callee)?;
    let is_reordering = [parameters.len(), order.len()] == [arguments; 2]
        && (0..arguments).all(|at| order.contains(&at))
        && !order.is_sorted();
    // Its own parameters' types go unchecked, so they must ask for nothing.
    (is_reordering
        && definition.library
        && program[target.var]
            .definition
            .is_some_and(|id| Some(id) != program[function].definition)
        && !makes_demands(program, definition))
    .then_some(Forward { target, order })
}

impl<'p> Executor<'p> {
    /// A total call is left out: its term could meet a lemma that calls the function on any index.
    pub(super) fn forwarding(
        &self,
        call: ExprId,
        function: VarId,
        arguments: usize,
    ) -> Option<Forward<'p>> {
        forward(self.program, function, arguments)
            .filter(|_| self.is_checking() && !self.is_total_call(call))
    }

    /// Like `arguments`, against the type of the function that is really called.
    pub(super) fn forwarded_arguments(
        &mut self,
        Forward { target, order }: Forward<'p>,
        (function, types): (VarId, &[Ty<'p>]),
        mut operands: Vec<Option<Val<'p>>>,
        args: &[ExprId],
        env: &Env<'p>,
    ) -> Vec<Val<'p>> {
        let generics = self.program[function].generics.iter().copied();
        let scope = Env::default().with_types(generics.zip(types.iter().cloned()));
        let types = target.shapes.iter().map(|&shape| self.shape_ty(shape, &scope)).collect();
        let ty = self.variable_at(target.var, types, &scope, self.span(args[0])).ty;
        let (operands, args): (_, Vec<_>) =
            order.iter().map(|&at| (operands[at].take(), args[at])).unzip();
        let mut checked: Vec<_> =
            order.into_iter().zip(self.arguments(&ty, operands, &args, env)).collect();
        checked.sort_by_key(|&(at, _)| at);
        checked.into_iter().map(|(_, argument)| argument).collect()
    }
}
