//! The cases of one induction: what is tried on each, and in what order.

use indexmap::IndexSet;
use refrain_logic::{Op, Sort, Term};
use refrain_solver::{Answer, Effort};

use super::cases::{Case, Goal};
use super::hypothesis::Instance;
use super::induct::{Frame, MOST_CHOICES, QUERY_COST};
use super::rewrite::Blocker;
use super::shape::Call;
use super::{Search, Work};

/// How many variables are split on the way to one case, after the one of the induction.
const MOST_SPLITS: usize = 3;
/// How many conditions are.
const MOST_CONDITIONS: usize = 10;
/// How many more terms a lemma may have than the one that it serves.
const LEMMA_GROWTH: usize = 16;

#[derive(Clone, Copy)]
struct Allowance {
    splits: usize,
    conditions: usize,
}

impl Search<'_, '_> {
    /// Makes the first split of an induction.
    pub(super) fn start(&mut self, frame: &Frame, goal: &Goal) -> Work<bool> {
        let allowance = Allowance { splits: MOST_SPLITS, conditions: MOST_CONDITIONS };
        let Some(mut case) = self.tidy(goal.clone())? else { return Ok(true) };
        let major = frame.measure.map(|measure| case.0.values[measure.variable]);
        let subject = match major.filter(|&it| self.executor.is_unknown(it)) {
            Some(major) if self.executor.terms.sort(major).is_number() => {
                let blockers = self.blockers(&mut case.1, &case.0.parts())?;
                blockers.iter().map(|it| it.subject).find(|&it| self.occurs(major, it))
            }
            data => data,
        };
        match subject {
            Some(subject) => self.each_case(frame, &case.0, subject, allowance),
            None => self.each(frame, vec![case.0], allowance),
        }
    }

    fn each_case(
        &mut self,
        frame: &Frame,
        goal: &Goal,
        subject: Term,
        left: Allowance,
    ) -> Work<bool> {
        let goals = self.split(goal, subject);
        self.each(frame, goals, left)
    }

    fn each(&mut self, frame: &Frame, goals: Vec<Goal>, left: Allowance) -> Work<bool> {
        self.attempt(|this| {
            for goal in goals {
                let Some(mut case) = this.tidy(goal)? else { continue };
                if this.attempt(|this| this.follows_unsplit(frame, &mut case))? {
                    continue;
                }
                for case in this.simplify(case.0)? {
                    if !this.settle(frame, case, left)? {
                        return Ok(false);
                    }
                }
            }
            Ok(true)
        })
    }

    /// Cases about numbers need the solver in the end, and it splits them faster than we do.
    fn follows_unsplit(&mut self, frame: &Frame, (goal, context): &mut Case) -> Work<bool> {
        let terms = &self.executor.terms;
        let is_numeric = |&it: &Term| matches!(terms.op(it), Op::Le | Op::Arith(_) | Op::Big(_));
        if !terms.subterms(&goal.parts()).iter().any(is_numeric) {
            return Ok(false);
        }
        let mut calls = self.calls(&goal.parts());
        calls.retain(|call| self.is_midway(call));
        let equation = |call: Call| {
            let equation = self.cite(call.function.equation, call.arguments);
            self.normal(context, equation)
        };
        let equations: Vec<_> = calls.into_iter().map(equation).collect::<Work<_>>()?;
        if equations.is_empty() && self.open_branch(goal).is_none() {
            return Ok(false);
        }
        let goal = goal.with(&equations);
        let instances = self.hypotheses(frame, &goal, context)?;
        self.follows(&goal, &instances)
    }

    fn settle(&mut self, frame: &Frame, mut case: Case, left: Allowance) -> Work<bool> {
        let (goal, context) = (&case.0, &mut case.1);
        let blockers = self.blockers(context, &goal.parts())?;
        let is_free = |it: &&Blocker| it.is_midway && !self.executor.is_unknown(it.subject);
        let free = blockers.iter().find(is_free).filter(|_| left.conditions > 0).copied();
        let instances = self.hypotheses(frame, goal, context)?;
        if self.follows(goal, &instances)? {
            return Ok(true);
        }
        if let Some(blocker) = free {
            let left = Allowance { conditions: left.conditions - 1, ..left };
            return self.each_case(frame, goal, blocker.subject, left);
        }

        let facts: Vec<_> = instances.iter().map(|instance| instance.fact).collect();
        if self.attempt(|this| Ok(this.simplify(goal.with(&facts))?.is_empty()))? {
            return Ok(true);
        }
        if frame.level > 0
            && let Some(equation) = self.implied_equation(goal, frame.level - 1)?
        {
            return self.each(frame, vec![goal.with(&[equation])], left);
        }
        // Two values that are taken apart together, as by `zip`, are both split before any lemma.
        let splits_first = left.splits == MOST_SPLITS && blockers.iter().any(|it| it.is_midway);
        Ok(splits_first && self.by_splitting(frame, goal, &blockers, left)?
            || self.by_lemmas(frame, goal, &instances)?
            || !splits_first && self.by_splitting(frame, goal, &blockers, left)?)
    }

    /// Uses the hypotheses up, and makes lemmas of what is left.
    fn by_lemmas(&mut self, frame: &Frame, goal: &Goal, instances: &[Instance]) -> Work<bool> {
        let mut variants = self.fertilized(goal, instances);
        let facts = instances.iter().map(|instance| instance.fact);
        let is_used_up = |&it: &Term| !variants.is_empty() && *self.executor.terms.op(it) == Op::Eq;
        let facts: Vec<_> = facts.filter(|it| !is_used_up(it)).collect();
        variants.push(goal.with(&facts));
        let largest = self.size(&[frame.theorem.statement]) + LEMMA_GROWTH;
        for variant in variants {
            let settles = self.attempt(|this| {
                for (goal, _) in this.simplify(variant)? {
                    if frame.level == 0 || !this.by_lemma(&goal, frame.level - 1, largest)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            })?;
            if settles {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn by_splitting(
        &mut self,
        frame: &Frame,
        goal: &Goal,
        blockers: &[Blocker],
        left: Allowance,
    ) -> Work<bool> {
        let Some(splits) = left.splits.checked_sub(1) else { return Ok(false) };
        let (midway, others): (Vec<&Blocker>, Vec<_>) =
            blockers.iter().partition(|it| it.is_midway);
        let choices = if midway.is_empty() { MOST_CHOICES.min(splits) } else { 1 };
        let subjects: IndexSet<_> = midway.iter().chain(&others).map(|it| it.subject).collect();
        for subject in subjects.into_iter().take(choices) {
            if self.each_case(frame, goal, subject, Allowance { splits, ..left })? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether the solver sees that the hypotheses and contracts settle the goal.
    fn follows(&mut self, goal: &Goal, instances: &[Instance]) -> Work<bool> {
        if instances.iter().any(|it| it.fact == goal.claim && it.guard == Term::TRUE) {
            return Ok(true);
        }
        let terms = &mut self.executor.terms;
        let mut assertions = goal.given.clone();
        assertions.extend(instances.iter().map(|it| terms.implies(it.guard, it.fact)));
        assertions.push(terms.not(goal.claim));
        let contracts = self.contracts(&assertions);
        assertions.splice(0..0, contracts);
        let terms = &self.executor.terms;
        let parts = terms.subterms(&assertions);
        // Rewriting has done all that can be done with equations alone.
        let is_beyond_rewriting = |&part: &Term| match terms.op(part) {
            Op::Le | Op::Arith(_) | Op::And | Op::Or | Op::Ite => true,
            Op::Eq => terms.sort(terms.args(part)[0]) == Sort::BOOL,
            _ => false,
        };
        if !parts.iter().any(is_beyond_rewriting) {
            return Ok(false);
        }
        self.spend(QUERY_COST + 20 * parts.len() as u64)?;
        Ok(self.solver.check(&self.executor.terms, &assertions, Effort::Quick) == Answer::Unsat)
    }
}
