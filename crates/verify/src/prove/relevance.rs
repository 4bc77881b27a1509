//! Which terms matter to a model, and which calls to unfold first. Nothing here is trusted.
//!
//! Unfolding a recursive call on an argument of which nothing is known only splits cases, and uncovers
//! another such call. So that waits for the calls that something in the query prompts.

use refrain_logic::{Op, Term};
use refrain_solver::Value;
use rustc_hash::FxHashSet;

use super::matching::Matcher;
use super::{Prover, Query};
use crate::symbolic::{CallId, Fact, Unfolding};

/// This many calls are cheaper to unfold than to choose from.
const FEW_CALLS: usize = 8;
/// A call that nothing prompts counts as this much deeper.
const DELAY: usize = 3;

/// A function, and its arguments.
type Spine = (Term, Vec<Term>);

/// What would make a call worth unfolding.
enum Prompt {
    Always,
    /// That the query builds this argument, or asks which constructor made it.
    Examined(Term),
    /// That it has another call like one of these, which the unfolding makes.
    Meets(Vec<Spine>),
}

impl Prover<'_> {
    /// Keeps the calls that are due in this round.
    pub(super) fn keep_due(&mut self, calls: &mut Vec<CallId>, query: &Query, assertions: &[Term]) {
        if calls.len() <= FEW_CALLS {
            return;
        }
        let prompts: Vec<_> = calls.iter().map(|&call| self.prompt(call)).collect();
        let made: Vec<_> = query.calls().map(|call| (call, self.spine(call))).collect();
        let present = self.live_terms(assertions);
        let mut matcher = Matcher::new(&mut self.executor.terms, &mut self.solver, &present);
        let examined = matcher.examined_classes();
        let rank = |(&call, prompt): (&CallId, Prompt)| {
            let is_prompted = match prompt {
                Prompt::Always => true,
                Prompt::Examined(argument) => examined.contains(&matcher.class(argument)),
                Prompt::Meets(inner) => inner.iter().any(|(function, given)| {
                    let mut others =
                        made.iter().filter(|(id, it)| *id != call && it.0 == *function);
                    others.any(|(_, it)| given.iter().zip(&it.1).all(|(&a, &b)| matcher.same(a, b)))
                }),
            };
            self.executor.calls.all[call].depth + if is_prompted { 0 } else { DELAY }
        };
        let ranks: Vec<_> = calls.iter().zip(prompts).map(rank).collect();
        let due = ranks.iter().min().map_or(0, |first| first + 1);
        let mut ranks = ranks.into_iter();
        calls.retain(|_| ranks.next().is_some_and(|rank| rank <= due));
    }

    /// The terms that the model's truth turns on, oldest first: those of the branches that it takes.
    pub(super) fn live_terms(&mut self, assertions: &[Term]) -> Vec<Term> {
        let Prover { executor, solver, .. } = self;
        let terms = &executor.terms;
        let (mut live, mut pending) = (FxHashSet::default(), assertions.to_vec());
        let mut is = |term, truth| solver.value(terms, term) == Some(Value::Bool(truth));
        while let Some(term) = pending.pop() {
            if !live.insert(term) {
                continue;
            }
            let args = terms.args(term);
            let deciding = match terms.op(term) {
                Op::Ite if is(args[0], true) => Some(vec![args[0], args[1]]),
                Op::Ite if is(args[0], false) => Some(vec![args[0], args[2]]),
                op @ (Op::And | Op::Or) => {
                    let enough = args.iter().filter(|&&arg| is(arg, *op == Op::Or));
                    enough.min_by_key(|&&arg| terms.weight(arg)).map(|&arg| vec![arg])
                }
                _ => None,
            };
            pending.extend(deciding.as_deref().unwrap_or(args));
        }
        let mut live = Vec::from_iter(live);
        live.sort_unstable();
        live
    }

    fn spine(&self, call: CallId) -> Spine {
        self.executor.spine(self.executor.calls.all[call].term)
    }

    fn prompt(&mut self, id: CallId) -> Prompt {
        if !self.executor.calls.all[id].is_recursive {
            return Prompt::Always;
        }
        if let Some(argument) = self.executor.argument_taken_apart(id) {
            return Prompt::Examined(argument);
        }
        self.executor.unfold(id, 1);
        let all = &self.executor.calls.all;
        let Unfolding::Done { facts, .. } = all[id].unfolding else { return Prompt::Always };
        let recursion = |(_, fact)| match fact {
            Fact::Reaches { call, .. } if all[call].function == all[id].function => Some(call),
            _ => None,
        };
        let inner = self.executor.facts_until(facts).into_iter().filter_map(recursion);
        Prompt::Meets(inner.map(|call| self.spine(call)).collect())
    }
}
