//! The code that tells a traced run's recorder what it meets.

use refrain_ir::ExprId;

use super::Lowering;
use crate::term::{MonitorOp, Name, Term};
use crate::trace::Subject;

impl Lowering<'_> {
    /// The code of a whole definition, in an activation of its own if it may be watched.
    pub(super) fn activated_definition(&self, code: Term) -> Term {
        if self.lookouts.is_some() { activated(Term::unit(), code) } else { code }
    }

    pub(super) fn looked_at(&self, id: ExprId, mut code: Term) -> Term {
        let Some(lookouts) = &self.lookouts else { return code };
        let is_body = lookouts.bodies.contains(&id);
        if lookouts.conditions.contains(&id) {
            code = observed(Some(Subject::Condition(id)), code);
        } else if is_body || lookouts.calls.contains(&id) {
            code = observed(None, code);
        }
        if let Some(variables) = lookouts.variables.get(&id) {
            let look = |&var| observed(Some(Subject::Variable(var)), Name::Var(var).into());
            code = Term::sequence(variables.iter().map(look), code);
        }
        if is_body { activated(Name::Activation.into(), code) } else { code }
    }
}

fn activated(outer: Term, code: Term) -> Term {
    Term::bind(Name::Activation, Term::monitor(MonitorOp::Activate, [outer]), code)
}

fn observed(subject: Option<Subject>, value: Term) -> Term {
    Term::monitor(MonitorOp::Observe(subject), [Name::Activation.into(), value])
}
