//! `[@@cost]`: a bound is a predicate over the parameters, and some functions plainly take few steps.

use refrain_diagnostics::deep;
use refrain_ir::{Binding, Case, ExprId, ExprKind, Hidden, Node, Program, VarId, Work};
use rustc_hash::FxHashMap;

use crate::Cause;
use crate::check::Checker;

impl Checker<'_> {
    pub(crate) fn cost(&mut self, binding: &Binding) {
        let Some(cost) = &binding.cost else { return };
        if let Some(stand_in) = cost.stand_in {
            // It repeats the value, whose errors are reported.
            let (reported, effects) = (self.errors.len(), self.effects);
            self.expr(stand_in, None);
            self.errors.truncate(reported);
            self.effects = effects;
        }
        self.erased(cost.bound, Cause::Predicate, None);
    }
}

/// The most steps of the library's functions that have no claim, loop or recursion, and that call
/// no parameter. Unlike other code, these are looked into even behind a signature.
#[derive(Default)]
pub struct FixedCosts(FxHashMap<(VarId, usize), Option<u64>>);

impl FixedCosts {
    pub fn of_call(&mut self, program: &Program, function: VarId, arguments: usize) -> Option<u64> {
        let binding = program.top_level_binding(function).filter(|it| program.is_library(it))?;
        if let Some(&known) = self.0.get(&(function, arguments)) {
            return known;
        }
        self.0.insert((function, arguments), None);
        let steps = deep(|| self.of_function(program, binding.value, arguments));
        let is_exchange = binding.cost.as_ref().is_some_and(|it| it.is_exchange);
        *self.0.entry((function, arguments)).insert_entry(steps.filter(|_| !is_exchange)).get()
    }

    fn of_function(
        &mut self,
        program: &Program,
        function: ExprId,
        arguments: usize,
    ) -> Option<u64> {
        let (parameters, body) = program.spine(function);
        match &program[function].kind {
            ExprKind::Var(named) => self.of_call(program, named.var, arguments),
            &ExprKind::Hidden(Hidden::Sealed(it)) => self.of_function(program, it, arguments),
            _ if arguments < parameters.len() => Some(0),
            _ if arguments == parameters.len() => self.of_code(program, body),
            _ => None,
        }
    }

    fn of_code(&mut self, program: &Program, id: ExprId) -> Option<u64> {
        let bodies = |cases: &[Case]| Vec::from_iter(cases.iter().map(|case| case.body));
        let (own, branches) = match &program[id].kind {
            ExprKind::Ghost(_) | ExprKind::Prove(_) | ExprKind::Lambda(_) => return Some(0),
            ExprKind::While { .. } | ExprKind::For { .. } | ExprKind::Assume { .. } => return None,
            ExprKind::Primitive { op, args, .. } if program.work(*op, args) != Work::Free => {
                return None;
            }
            ExprKind::Apply { callee, args } => {
                (self.of_function(program, *callee, args.len())?.checked_add(1)?, Vec::new())
            }
            ExprKind::If { then, otherwise, .. } => (0, vec![*then, *otherwise]),
            ExprKind::Match { cases, .. } => (0, bodies(cases)),
            _ => (0, Vec::new()),
        };
        let (mut always, mut at_most) = (own, 0);
        for child in program.children(Node::Expr(id)) {
            let Node::Expr(part) = child else { continue };
            let steps = deep(|| self.of_code(program, part))?;
            match branches.contains(&part) {
                true => at_most = steps.max(at_most),
                false => always = always.checked_add(steps)?,
            }
        }
        always.checked_add(at_most)
    }
}
