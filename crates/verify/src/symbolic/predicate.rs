//! Obliging a predicate to hold, one conjunct at a time. Each then has a budget of its own, and a
//! failure points at the part that is to blame.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{Case, Connective, ExprId, ExprKind};
use refrain_logic::Term;

use super::{Bound, Env, Executor, Goal, Note, Val};

impl<'p> Executor<'p> {
    /// The predicate is shown safe to run where it is written.
    pub(super) fn oblige_predicate(&mut self, predicate: ExprId, env: &Env<'p>, site: Span) {
        let program = self.program;
        let value = |this: &mut Self, code| this.trusting(|this| this.expr(code, env, None));
        let branch = |this: &mut Self, condition: ExprId, test: Term, outcome: bool, code| {
            let taken = if outcome { test } else { this.terms.not(test) };
            this.under(taken, |this| {
                this.note(|| Note::Condition(program[condition].span, outcome));
                this.oblige_predicate(code, env, site)
            })
        };
        if self.scope.path == Term::FALSE {
            return;
        }
        deep(|| match &program[predicate].kind {
            _ if !self.is_divisible(predicate) && !self.has_evident_case(predicate, env) => {
                let claim = value(self, predicate).term;
                self.oblige(claim, Goal::Predicate(predicate, env.clone()), site);
            }
            ExprKind::Let { binding, body } => {
                let env = self.trusting(|this| this.binding(binding, env, Some(predicate)));
                self.oblige_predicate(*body, &env, site)
            }
            ExprKind::Connective { op: Connective::Implies, left, right } => {
                let test = value(self, *left).term;
                branch(self, *left, test, true, *right)
            }
            ExprKind::If { condition, then, otherwise } => {
                let test = value(self, *condition).term;
                branch(self, *condition, test, true, *then);
                branch(self, *condition, test, false, *otherwise)
            }
            ExprKind::Match { scrutinee, cases, .. } => {
                let scrutinee = value(self, *scrutinee);
                self.oblige_cases(&scrutinee, cases, env, site)
            }
            _ => (program.conjuncts(predicate).into_iter())
                .for_each(|conjunct| self.oblige_predicate(conjunct, env, site)),
        })
    }

    fn oblige_cases(&mut self, value: &Val<'p>, cases: &[Case], env: &Env<'p>, site: Span) {
        let mut untaken = Term::TRUE;
        for case in cases {
            let (mut env, pattern) = (env.clone(), self.program[case.pattern].span);
            let matches = self.under(untaken, |this| {
                let matches = this.trusting(|it| it.pattern(case.pattern, value.clone(), &mut env));
                this.under(matches, |this| {
                    this.note(|| Note::Matches { value: value.source, pattern });
                    this.oblige_predicate(case.body, &env, site)
                });
                matches
            });
            let skipped = self.terms.not(matches);
            untaken = self.terms.and(untaken, skipped);
        }
    }

    /// Whether it matches on a value whose constructor is known, so that one case is the goal.
    fn has_evident_case(&self, predicate: ExprId, env: &Env<'p>) -> bool {
        if let ExprKind::Match { scrutinee, cases, handlers, .. } = &self.program[predicate].kind
            && let ExprKind::Var(used) = &self.program[*scrutinee].kind
            && let Some(Bound::Value(value)) = env.vars.get(&used.var)
        {
            return are_plain(cases, handlers) && self.terms.as_construct(value.term).is_some();
        }
        false
    }

    /// Whether there is an `&&` where the predicate gives its value.
    fn is_divisible(&self, predicate: ExprId) -> bool {
        let cells = &self.modes.cells;
        deep(|| match &self.program[predicate].kind {
            ExprKind::Connective { op: Connective::And, .. } => true,
            ExprKind::Connective { op: Connective::Implies, right, .. } => {
                self.is_divisible(*right)
            }
            ExprKind::Let { body, .. } => {
                cells.declared_by(predicate).is_none()
                    && cells.container_bound_by(predicate).is_none()
                    && self.is_divisible(*body)
            }
            ExprKind::If { then, otherwise, .. } => {
                self.is_divisible(*then) || self.is_divisible(*otherwise)
            }
            ExprKind::Match { cases, handlers, .. } => {
                are_plain(cases, handlers) && cases.iter().any(|case| self.is_divisible(case.body))
            }
            _ => false,
        })
    }
}

fn are_plain(cases: &[Case], handlers: &[Case]) -> bool {
    handlers.is_empty() && cases.iter().all(|case| case.guard.is_none())
}
