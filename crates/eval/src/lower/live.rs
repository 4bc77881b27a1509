//! What differs when monitored code runs for real. It must go on where a replay may give up, so
//! it leaves out the checks that it cannot afford or cannot evaluate.

use refrain_diagnostics::Sources;
use refrain_ir::{Binding, DefId, ExprId, ExprKind, Hidden, Node, Program, Scalar, Shape};
use rustc_hash::FxHashSet;

use super::Lowering;
use crate::term::{MonitorOp, Term};

impl<'a> Lowering<'a> {
    pub fn live(
        program: &'a Program,
        sources: &'a Sources,
        must_not_fail: &'a dyn Fn(ExprId) -> bool,
    ) -> Lowering<'a> {
        let monitored = Lowering::monitored(program, sources, must_not_fail);
        Lowering { live: Some(users_of_axioms(program)), ..monitored }
    }

    /// Whether a live run must pass over this ghost code, since it may reach a value with no code.
    pub(super) fn skips(&self, id: ExprId) -> bool {
        let Some(users) = self.live.as_ref().filter(|users| !users.is_empty()) else {
            return false;
        };
        let mentioned = self.program.mentions(Node::Expr(id)).vars;
        mentioned
            .iter()
            .filter_map(|&var| self.program[var].definition)
            .any(|it| users.contains(&it))
    }

    /// Whether a live run passes over this step of a proof, whose cost may be exponential: a call
    /// of a lemma from total code, or any ghost statement of the library.
    pub(super) fn skips_step(&self, id: ExprId) -> bool {
        let (program, current) = (self.program, &self.program[self.current]);
        if self.live.is_none() || !matches!(program[program[id].shape], Shape::Scalar(Scalar::Unit))
        {
            return false;
        }
        let is_total = |binding: &Binding| binding.modes.total;
        match &program[id].kind {
            ExprKind::Ghost(inner) => {
                // Data that the library builds may be what a client's predicate reads.
                let is_data = matches!(program[*inner].kind, ExprKind::Construct { .. });
                current.library && !is_data || self.skips(*inner)
            }
            // A total function may write through a slice.
            ExprKind::Apply { args, .. }
                if program.has_resources()
                    && args.iter().any(|&it| program.contents(program[it].shape).sealed) =>
            {
                false
            }
            ExprKind::Apply { callee, .. } if current.bindings().iter().all(is_total) => {
                matches!(&program[*callee].kind, ExprKind::Var(lemma)
                    if program.top_level_binding(lemma.var).is_some_and(is_total))
            }
            _ => false,
        }
    }

    /// Work that waits for a result makes a tail call take stack. So once the stack of a live run
    /// is deep, the result is passed on as it is.
    pub(super) fn unless_deep(&mut self, result: Term, then: impl FnOnce(Term) -> Term) -> Term {
        if self.live.is_none() {
            return then(result);
        }
        let [delayed, nothing] = self.fresh();
        let force = || Term::from(delayed).apply([Term::unit()]);
        let choice = Term::monitor(MonitorOp::IsDeep, []).choose(force(), then(force()));
        Term::bind(delayed, Term::lambda([nothing], result), choice)
    }
}

fn users_of_axioms(program: &Program) -> FxHashSet<DefId> {
    let mut users = FxHashSet::default();
    for (id, definition) in program.definitions() {
        let mut values = definition.bindings().iter().map(|binding| &program[binding.value].kind);
        if values.any(|value| matches!(value, ExprKind::Hidden(Hidden::Trusted)))
            || !users.is_empty() && program.dependencies(id).iter().any(|it| users.contains(it))
        {
            users.insert(id);
        }
    }
    users
}
