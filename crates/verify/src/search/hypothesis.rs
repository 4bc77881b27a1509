//! Finding the instances of the induction hypothesis that bear on a case, and rewriting with them.

use indexmap::IndexSet;
use refrain_logic::{Op, Term};

use super::cases::Goal;
use super::induct::Frame;
use super::rewrite::Context;
use super::shape::{Match, matches};
use super::{Search, Work};
use crate::theory::{Path, Step};

const MOST_INSTANCES: usize = 10;

pub struct Instance {
    /// It holds if this does: its measure is smaller.
    pub guard: Term,
    pub fact: Term,
}

impl Search<'_, '_> {
    pub(super) fn hypotheses(
        &mut self,
        frame: &Frame,
        goal: &Goal,
        context: &mut Context,
    ) -> Work<Vec<Instance>> {
        let Some(measure) = frame.measure else { return Ok(Vec::new()) };
        let (major, variables) = (measure.variable, &frame.theorem.variables);
        let whole = goal.values[major];
        let sort = self.executor.terms.sort(whole);
        let mut parts = self.proper_parts(whole);
        parts.retain(|&(part, _)| self.executor.terms.sort(part) == sort);

        let targets: Vec<_> = self.calls(&goal.parts()).iter().map(|call| call.term).collect();
        let mut found = IndexSet::new();
        let is_smaller = |found: &Match| {
            found[major].is_some_and(|value| {
                sort.is_number() && value != whole || parts.iter().any(|&(part, _)| part == value)
            })
        };
        for &pattern in &frame.calls {
            let starts = self.extensions(frame, &vec![None; variables.len()], pattern, &targets)?;
            for start in starts.into_iter().filter(is_smaller) {
                found.extend(self.completions(frame, start, &targets)?);
            }
        }
        for &(part, _) in &parts {
            found.insert((0..variables.len()).map(|it| (it == major).then_some(part)).collect());
        }

        let with_defaults = |found: Match| {
            found.iter().zip(&goal.values).map(|(found, &own)| found.unwrap_or(own)).collect()
        };
        let found: IndexSet<Vec<Term>> = found.into_iter().map(with_defaults).collect();
        let mut instances = Vec::new();
        for arguments in found.into_iter().take(MOST_INSTANCES) {
            let terms = &mut self.executor.terms;
            let path = parts.iter().find(|&&(part, _)| part == arguments[major]);
            let path = path.map_or(Path::new(), |(_, path)| path.clone());
            let guard = measure.is_smaller(terms, arguments[major], whole, &path);
            let fact = terms.substitute(frame.theorem.statement, variables, &arguments);
            let fact = self.normal(context, fact)?;
            self.steps.push(Step::Hypothesis(path, arguments));
            instances.extend((fact != Term::TRUE).then_some(Instance { guard, fact }));
        }
        Ok(instances)
    }

    fn proper_parts(&self, whole: Term) -> Vec<(Term, Path)> {
        let mut parts = vec![(whole, Path::new())];
        let mut next = 0;
        while let Some((part, path)) = parts.get(next).cloned() {
            if let Some((tag, fields)) = self.executor.terms.as_construct(part) {
                let below = |(index, &field)| (field, [&path[..], &[(tag, index)]].concat());
                parts.extend(fields.iter().enumerate().map(below));
            }
            next += 1;
        }
        parts.split_off(1)
    }

    fn extensions(
        &mut self,
        frame: &Frame,
        start: &Match,
        pattern: Term,
        targets: &[Term],
    ) -> Work<Vec<Match>> {
        self.spend(targets.len() as u64)?;
        let extend = |&target: &Term| {
            let (mut found, variables) = (start.clone(), &frame.theorem.variables);
            matches(&self.executor.terms, variables, pattern, target, &mut found).then_some(found)
        };
        Ok(targets.iter().filter_map(extend).collect())
    }

    /// Binds the other variables, as far as the lemma's other calls are found among the targets.
    fn completions(&mut self, frame: &Frame, start: Match, targets: &[Term]) -> Work<Vec<Match>> {
        let mut found = vec![start];
        for &pattern in &frame.calls {
            let mut longer = Vec::new();
            for start in found.into_iter().take(MOST_INSTANCES) {
                let extensions = self.extensions(frame, &start, pattern, targets)?;
                longer.extend(if extensions.is_empty() { vec![start] } else { extensions });
            }
            found = longer;
        }
        Ok(found)
    }

    /// Each way to rewrite one side of the claim with an equation, which is then forgotten.
    pub(super) fn fertilized(&mut self, goal: &Goal, instances: &[Instance]) -> Vec<Goal> {
        let terms = &mut self.executor.terms;
        let sides = match terms.op(goal.claim) {
            Op::Eq => terms.args(goal.claim).to_vec(),
            _ => vec![goal.claim],
        };
        let equations = instances.iter().filter(|it| *terms.op(it.fact) == Op::Eq);
        let equations: Vec<_> = equations.map(|it| terms.args(it.fact).to_vec()).collect();
        let mut claims = IndexSet::new();
        // With several hypotheses, as for a tree, all are used at once.
        let groups = [&equations[..]].into_iter().chain(equations.chunks(1));
        for (group, index) in groups.flat_map(|group| (0..sides.len()).map(move |it| (group, it))) {
            for is_forward in [true, false] {
                let (mut sides, original) = (sides.clone(), sides[index]);
                for equation in group {
                    let ways = [(equation[0], equation[1]), (equation[1], equation[0])];
                    let present = terms.subterms(&[original]);
                    let mut ways = ways.into_iter().filter(|(from, _)| present.contains(from));
                    if let Some((from, to)) =
                        if is_forward { ways.next() } else { ways.next_back() }
                    {
                        sides[index] = terms.substitute(sides[index], &[from], &[to]);
                    }
                }
                claims.insert(if let [a, b] = sides[..] { terms.eq(a, b) } else { sides[0] });
            }
        }
        claims.shift_remove(&goal.claim);
        claims.into_iter().map(|claim| Goal { claim, ..goal.clone() }).collect()
    }
}
