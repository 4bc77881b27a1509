//! From a stuck goal to the lemmas that would settle it.

use refrain_logic::{Op, Term};

use super::cases::Goal;
use super::shape::arguments;
use super::{Search, Work};

/// A variable with more occurrences than this is not renamed apart.
const MOST_OCCURRENCES: usize = 6;

impl Search<'_, '_> {
    /// Goals that imply this one and that no run breaks, the most general first.
    pub(super) fn conjectures(&mut self, goal: &Goal) -> Work<Vec<Goal>> {
        let goal = Goal { values: Vec::new(), ..goal.clone() };
        let Some(needed) = self.test(&goal)? else { return Ok(Vec::new()) };
        let core = self.without_common_context(goal.clone())?;
        let mut found = Vec::new();
        let facts = self.facts_about_calls(&core);
        let informed = (!facts.is_empty()).then(|| core.with(&facts));
        for start in [core].into_iter().chain(informed) {
            let general = self.without_common_terms(start)?;
            let Some(general) = self.solve_and_test(general)? else { continue };
            let loosest = self.with_variables_apart(general.clone())?;
            found.extend([loosest, general]);
        }
        found.push(needed);
        Ok(found)
    }

    /// `x = y`, if a premise such as `equal x y` can be proved to give it.
    pub(super) fn implied_equation(&mut self, goal: &Goal, level: usize) -> Work<Option<Term>> {
        for &premise in &goal.given {
            let (_, arguments) = self.executor.spine(premise);
            let terms = &mut self.executor.terms;
            let [a, b] = arguments[..] else { continue };
            if a == b || terms.sort(a) != terms.sort(b) {
                continue;
            }
            let (equation, [x, y]) = (terms.eq(a, b), [a, b].map(|it| self.name(it)));
            let terms = &mut self.executor.terms;
            let given = vec![terms.substitute(premise, &[a, b], &[x, y])];
            let lemma = Goal { given, claim: terms.eq(x, y), values: Vec::new() };
            if [a, b].iter().any(|&side| self.executor.is_unknown(side))
                && !(self.occurs(a, b) || self.occurs(b, a))
                && self.test(&lemma)?.is_some()
                && self.by_induction(&lemma, level)?
            {
                return Ok(Some(equation));
            }
        }
        Ok(None)
    }

    /// As `test`. Random values seldom meet an equation, so the premises that define a variable go first.
    fn solve_and_test(&mut self, mut goal: Goal) -> Work<Option<Goal>> {
        let definition = |this: &Self, goal: &Goal| {
            let terms = &this.executor.terms;
            let equations = goal.given.iter().filter(|&&it| *terms.op(it) == Op::Eq);
            let sides = equations.map(|&it| (terms.args(it)[0], terms.args(it)[1]));
            let mut ways = sides.flat_map(|(a, b)| [(a, b), (b, a)]);
            ways.find(|&(from, to)| this.executor.is_unknown(from) && !this.occurs(from, to))
        };
        while let Some((variable, value)) = definition(self, &goal) {
            goal = self.replace(&goal, variable, value);
        }
        self.test(&goal)
    }

    /// From `f a c = f b c` to `a = b`.
    fn without_common_context(&mut self, mut goal: Goal) -> Work<Goal> {
        let mut claim = goal.claim;
        loop {
            let terms = &mut self.executor.terms;
            let (Op::Eq, &[a, b]) = (terms.op(claim), terms.args(claim)) else { return Ok(goal) };
            let pairs = terms.args(a).iter().zip(terms.args(b));
            let different: Vec<_> = pairs.filter(|(a, b)| a != b).map(|(&a, &b)| (a, b)).collect();
            claim = match different[..] {
                [(c, d)] if terms.op(a) == terms.op(b) && terms.sort(c) == terms.sort(d) => {
                    terms.eq(c, d)
                }
                _ => return Ok(goal),
            };
            let is_partial =
                self.executor.as_application(a).is_some_and(|(it, _)| it == different[0].0);
            let inner = Goal { claim, ..goal.clone() };
            if !is_partial && self.test(&inner)?.is_some() {
                goal = inner;
            }
        }
    }

    /// Puts a variable for each call or built value for which the goal stays true, largest first.
    fn without_common_terms(&mut self, mut goal: Goal) -> Work<Goal> {
        let mut candidates = self.in_reading_order(&goal.parts());
        candidates.retain(|&term| {
            let terms = &self.executor.terms;
            let is_built = matches!(terms.op(term), Op::Construct(_) | Op::Arith(_));
            is_built && !terms.args(term).is_empty()
                || self.is_result(term) && terms.sort(term) != refrain_logic::Sort::BOOL
        });
        candidates.sort_by_cached_key(|&term| {
            let is_built = self.executor.terms.as_construct(term).is_some();
            (!self.occurs(term, goal.claim), is_built, std::cmp::Reverse(self.size(&[term])))
        });
        while !candidates.is_empty() {
            let term = candidates.remove(0);
            if !self.occurs_in(term, &goal) {
                continue;
            }
            let variable = self.name(term);
            let general = self.replace(&goal, term, variable);
            if self.solve_and_test(general.clone())?.is_some() {
                goal = general;
                let terms = &mut self.executor.terms;
                candidates
                    .iter_mut()
                    .for_each(|it| *it = terms.substitute(*it, &[term], &[variable]));
            }
        }
        Ok(goal)
    }

    fn occurs_in(&self, term: Term, goal: &Goal) -> bool {
        goal.parts().into_iter().any(|part| self.occurs(term, part))
    }

    fn is_result(&self, term: Term) -> bool {
        self.executor.as_application(term).is_some() && !self.executor.is_function(term)
    }

    /// From `plus x (Succ x) = Succ (plus x x)` to the same with `x` and `y`.
    fn with_variables_apart(&mut self, mut goal: Goal) -> Work<Goal> {
        for variable in self.variables(&[goal.claim]) {
            let mut count = 0;
            self.rename_some(goal.claim, variable, variable, 0, &mut count);
            if !(4..=MOST_OCCURRENCES).contains(&count) || self.executor.is_function(variable) {
                continue;
            }
            let other = self.name(variable);
            for chosen in (1..1u32 << (count - 1)).filter(|chosen| chosen.count_ones() >= 2) {
                let claim = self.rename_some(goal.claim, variable, other, chosen, &mut 0);
                let apart = Goal { claim, ..goal.clone() };
                if self.test(&apart)?.is_some() {
                    goal = apart;
                    break;
                }
            }
        }
        Ok(goal)
    }

    /// Renames the occurrences whose bits are set in `chosen`.
    fn rename_some(
        &mut self,
        term: Term,
        from: Term,
        to: Term,
        chosen: u32,
        seen: &mut usize,
    ) -> Term {
        if term == from {
            *seen += 1;
            return if *seen <= MOST_OCCURRENCES && chosen >> (*seen - 1) & 1 == 1 {
                to
            } else {
                from
            };
        }
        if *seen > MOST_OCCURRENCES || !self.occurs(from, term) {
            return term;
        }
        let mut args = self.executor.terms.args(term).to_vec();
        args.iter_mut().for_each(|arg| *arg = self.rename_some(*arg, from, to, chosen, seen));
        self.executor.terms.rebuild(term, &args)
    }

    /// What a variable in place of a call would lose: its contract, and rules such as `size (rev xs) = size xs`.
    fn facts_about_calls(&mut self, goal: &Goal) -> Vec<Term> {
        let mut facts = self.contracts(&goal.parts());
        let present = self.calls(&goal.parts());
        for rule in self.known.rules.clone() {
            let (_, outer) = self.executor.spine(rule.from);
            let ([inner], true) = (&outer[..], self.is_result(rule.to)) else { continue };
            if self.executor.as_application(*inner).is_none() {
                continue;
            }
            for call in &present {
                let found = arguments(&self.executor.terms, &rule.variables, *inner, call.term);
                facts.extend(found.map(|arguments| self.cite(rule.theorem, arguments)));
            }
        }
        facts
    }
}
