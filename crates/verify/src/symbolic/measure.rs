//! What a recursive group's calls are compared by: written measures, and the record of each call.

use std::rc::Rc;

use refrain_diagnostics::Span;
use refrain_ir::{Binding, ExprId, Instance};
use refrain_logic::{Sort, Term};
use refrain_modes::{RecursiveCall, Reliance};

use super::{Env, Executor, Goal, Proposal, Scope, Ty, Val};

/// A recursive group whose end is to be proved, and what running it showed.
pub struct Recursion<'p> {
    pub group: &'p [Binding],
    /// Every call in its text.
    pub calls: &'p [RecursiveCall],
    pub visits: Vec<Visit<'p>>,
    /// The newest term before it. Those up to here are the same in all its calls.
    pub born: Term,
    /// Set if the group is only used where totality is demanded.
    pub reliance: Option<Reliance>,
}

/// One call, just before it is made: nothing is known of it yet.
pub struct Visit<'p> {
    /// Its place among the calls of the group.
    pub call: usize,
    pub scope: Scope<'p>,
    /// Those of the caller.
    pub parameters: Vec<Val<'p>>,
    pub arguments: Vec<Val<'p>>,
    /// That the written measure falls, and that it stays.
    written: Option<(Term, Term)>,
}

/// A cycle of calls that no measure is shown to make smaller.
pub struct Endless<'p> {
    /// The function that makes the call which is blamed.
    pub caller: &'p Binding,
    pub cycle: Vec<Span>,
    pub is_passed_on: bool,
    pub tried: Vec<Proposal>,
    pub reliance: Option<Reliance>,
}

impl Recursion<'_> {
    pub fn is_measured(&self) -> bool {
        self.group.iter().any(|binding| !binding.measure.is_empty())
    }
}

impl<'p> Executor<'p> {
    /// Checks the bodies of a group, and obliges it to end if it has to.
    pub(super) fn recurring(&mut self, group: &'p [Binding], check_bodies: impl FnOnce(&mut Self)) {
        let key = group.first().map(|first| first.value);
        let Some((key, calls)) = key.and_then(|key| Some((key, self.modes.recursion(key)?))) else {
            return check_bodies(self);
        };
        let reliance = match self.safety_goal(key) {
            Some(Goal::SafeFor(_, reliance)) => Some(reliance),
            Some(_) => None,
            None => return check_bodies(self),
        };
        let born = self.terms.newest();
        self.recursions.push(Recursion { group, calls, visits: Vec::new(), born, reliance });
        check_bodies(self);
        let recursion = self.recursions.pop().expect("it was just pushed");
        let goal = Goal::Ends(Rc::new(recursion));
        self.isolated(|this| this.oblige(Term::FALSE, goal, calls[0].span));
    }

    pub(super) fn measure(&mut self, binding: &Binding, env: &Env<'p>) -> Vec<Term> {
        binding.measure.iter().map(|&component| self.expr(component, env, None).term).collect()
    }

    /// Sees to it that a recursive call is smaller. This comes before anything is learnt of it.
    pub(super) fn descend(
        &mut self,
        name: ExprId,
        callee: &Instance,
        types: &[Ty<'p>],
        args: &[Val<'p>],
        env: &Env<'p>,
        site: Span,
    ) {
        let program = self.program;
        let is_callee = |binding: &&Binding| program.bound_var(binding) == Some(callee.var);
        let found = self.measures.iter().rev().find_map(|caller| {
            let binding = caller.group.iter().find(is_callee)?;
            Some((caller.clone(), binding))
        });
        let Some((caller, binding)) = found.filter(|_| self.is_checking()) else { return };
        let written = (!binding.measure.is_empty()).then(|| {
            let env = self.call_env(callee, binding, types, args, env);
            let now = self.trusting(|this| this.measure(binding, &env));
            self.compare_measures(&now, &caller.on_entry)
        });
        if let ([_], Some((falls, _))) = (caller.group, written) {
            let spans = binding.measure.iter().map(|&component| self.span(component));
            let measure = spans.reduce(Span::to).expect("a measure has a component");
            return self.oblige(falls, Goal::Decreases(measure), site);
        }
        let scope = self.scope.clone();
        let recursion = self.recursions.iter_mut().rfind(|r| std::ptr::eq(r.group, caller.group));
        if let Some(Recursion { calls, visits, .. }) = recursion
            && let Some(call) = calls.iter().position(|call| call.name == name)
        {
            let (parameters, arguments) = (caller.parameters, args.to_vec());
            visits.push(Visit { call, scope, parameters, arguments, written });
        }
    }

    /// That the measure `now` of a call is below `before` of its caller, and that it is not above.
    /// Unless they are `partners`, only if the one is computed from the other.
    pub fn changes(
        &mut self,
        visit: &Visit<'p>,
        before: &Proposal,
        now: &Proposal,
        partners: bool,
    ) -> Option<(Term, Term)> {
        if let Some((falls, stays)) = visit.written {
            return Some((falls, self.terms.or(falls, stays)));
        }
        before.is_like(now).then_some(())?;
        let (before, now) =
            (self.reading(before, &visit.parameters)?, self.reading(now, &visit.arguments)?);
        let [in_before, in_now] = [before, now].map(|reading| self.terms.subterms(&[reading]));
        let is_shared =
            |value: &Val| in_before.contains(&value.term) && in_now.contains(&value.term);
        let is_related = partners || visit.parameters.iter().any(is_shared);
        (is_related && self.terms.sort(before) == self.terms.sort(now)).then_some(())?;
        // The last step may go through the floor, so it is the caller that has to be above it.
        let mut falls = self.terms.lt(now, before);
        if self.terms.sort(before) == Sort::BIG {
            let zero = self.terms.big(0.into());
            let above_floor = self.terms.le(zero, before);
            falls = self.terms.and(falls, above_floor);
        }
        Some((falls, self.terms.le(now, before)))
    }

    /// That `now` is lexicographically below `before`, and that they are the same.
    pub(super) fn compare_measures(&mut self, now: &[Term], before: &[Term]) -> (Term, Term) {
        let sorts = |terms: &[Term]| terms.iter().map(|&t| self.terms.sort(t)).collect::<Vec<_>>();
        if sorts(now) != sorts(before) {
            return (Term::FALSE, Term::FALSE);
        }
        now.iter().zip(before).rfold(
            (Term::FALSE, Term::TRUE),
            |(falls, stays), (&now, &before)| {
                let (less, same) = (self.terms.is_below(now, before), self.terms.eq(now, before));
                let later = self.terms.and(same, falls);
                (self.terms.or(less, later), self.terms.and(same, stays))
            },
        )
    }
}
