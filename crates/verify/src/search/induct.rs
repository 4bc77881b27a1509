//! Proving one lemma: the choice of an induction, and the check of its proof.

use indexmap::IndexSet;
use refrain_logic::{Op, Sort, Term};
use refrain_solver::Answer;
use rustc_hash::FxHashMap;

use super::cases::{Case, Goal};
use super::found::Found;
use super::rewrite::Rule;
use super::{Search, Work};
use crate::theory::{Measure, Proof, Step, Theorem, TheoremId};

/// How many variables are tried, for an induction or for a split.
pub const MOST_CHOICES: usize = 3;
/// The fuel that a query costs, apart from its size.
pub const QUERY_COST: u64 = 1500;
/// How often a proof that has a gap is given the definitions of the calls in it.
const MOST_REPAIRS: usize = 2;

pub struct Frame {
    pub theorem: Theorem,
    pub measure: Option<Measure>,
    /// The calls in the statement, outer ones first.
    pub calls: Vec<Term>,
    /// How deep the lemmas under this one may go.
    pub level: usize,
}

#[derive(Clone, Copy)]
enum Standing {
    Proved(TheoremId),
    /// It has no proof at this level, or one is being looked for.
    Open(usize),
}

#[derive(Default)]
pub struct Lemmas(FxHashMap<Term, Standing>);

impl Lemmas {
    pub fn forget_failures(&mut self) {
        self.0.retain(|_, standing| matches!(standing, Standing::Proved(_)));
    }
}

impl Search<'_, '_> {
    /// The goal as a theorem in standard variables, and the values that they have in the goal.
    pub(super) fn state(&mut self, goal: &Goal) -> (Theorem, Vec<Term>) {
        let own = self.variables(&goal.parts());
        let mut counts = FxHashMap::default();
        let standard = |&variable: &Term| {
            let sort = self.executor.terms.sort(variable);
            self.standard_variable(sort, *counts.entry(sort).and_modify(|n| *n += 1).or_insert(0))
        };
        let variables: Vec<_> = own.iter().map(standard).collect();
        let terms = &mut self.executor.terms;
        let statement = goal.statement(terms);
        (Theorem { statement: terms.substitute(statement, &own, &variables), variables }, own)
    }

    pub(super) fn standard_variable(&mut self, sort: Sort, index: usize) -> Term {
        *self.known.names.entry((sort, index)).or_insert_with(|| self.executor.terms.fresh(sort))
    }

    /// Settles a goal by proving something that implies it, and that has at most `largest` terms.
    pub(super) fn by_lemma(&mut self, goal: &Goal, level: usize, largest: usize) -> Work<bool> {
        self.attempt(|this| {
            for conjecture in this.conjectures(goal)? {
                if this.size(&conjecture.parts()) <= largest
                    && this.by_induction(&conjecture, level)?
                {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    /// Proves the goal as it stands, as a theorem of its own.
    pub(super) fn by_induction(&mut self, goal: &Goal, level: usize) -> Work<bool> {
        let (theorem, arguments) = self.state(goal);
        let id = match self.known.lemmas.0.get(&theorem.statement).copied() {
            Some(Standing::Proved(id)) => id,
            Some(Standing::Open(tried)) if tried >= level => return Ok(false),
            _ => {
                self.known.lemmas.0.insert(theorem.statement, Standing::Open(level));
                let outer = std::mem::take(&mut self.steps);
                let found = self.induct(&theorem, level);
                self.steps = outer;
                let Some(id) = found? else { return Ok(false) };
                self.remember(id, theorem);
                id
            }
        };
        self.steps.push(Step::Use(id, arguments));
        Ok(true)
    }

    pub(super) fn remember(&mut self, id: TheoremId, Theorem { variables, statement }: Theorem) {
        self.known.lemmas.0.insert(statement, Standing::Proved(id));
        let terms = &mut self.executor.terms;
        let (a, b) = match (terms.op(statement), terms.args(statement)) {
            (Op::Eq, &[a, b]) => (a, b),
            (Op::Not, &[atom]) => (atom, Term::FALSE),
            (&Op::Is(tag), &[data]) if terms.constructors(terms.sort(data))[tag].is_empty() => {
                (data, terms.construct(terms.sort(data), tag, &[]))
            }
            _ => (statement, Term::TRUE),
        };
        for (from, to) in [(a, b), (b, a)] {
            if self.as_call(from).is_some() {
                self.known.rules.push(Rule { theorem: id, variables: variables.clone(), from, to });
            }
        }
    }

    fn induct(&mut self, theorem: &Theorem, level: usize) -> Work<Option<TheoremId>> {
        let values = theorem.variables.clone();
        let goal = Goal { given: Vec::new(), claim: theorem.statement, values };
        let mut case = self.tidy(goal.clone())?;
        let mut calls: Vec<_> = self.calls(&[theorem.statement]).iter().map(|it| it.term).collect();
        // The statement may hide its calls behind functions that do not recur.
        let normal = self.normal(&mut Default::default(), theorem.statement)?;
        calls.extend(self.calls(&[normal]).iter().map(|it| it.term));
        let calls: Vec<_> = calls.into_iter().rev().collect::<IndexSet<_>>().into_iter().collect();

        for measure in self.measures(theorem, case.as_mut())? {
            let frame = Frame { theorem: theorem.clone(), measure, calls: calls.clone(), level };
            let mut proved = None;
            self.attempt(|this| {
                if !this.start(&frame, &goal)? {
                    return Ok(false);
                }
                this.spend(QUERY_COST)?;
                proved = this.admit(theorem, measure);
                Ok(proved.is_some())
            })?;
            if proved.is_some() {
                return Ok(proved);
            }
        }
        Ok(None)
    }

    /// The variables that the most calls wait for.
    fn measures(
        &mut self,
        theorem: &Theorem,
        case: Option<&mut Case>,
    ) -> Work<Vec<Option<Measure>>> {
        let mut votes = indexmap::IndexMap::<usize, usize>::new();
        if let Some(case) = case {
            for blocker in self.blockers(&mut case.1, &case.0.parts())? {
                let is_direct = self.executor.is_unknown(blocker.subject)
                    && self.executor.terms.sort(blocker.subject) != Sort::BOOL;
                for variable in self.variables(&[blocker.subject]) {
                    let counts =
                        self.executor.terms.sort(variable).is_number() && !blocker.is_midway;
                    let holder = case.0.values.iter().position(|&it| self.occurs(variable, it));
                    if let Some(holder) = holder.filter(|_| is_direct || counts) {
                        *votes.entry(holder).or_default() += 1;
                    }
                }
            }
        }
        votes.sort_by_cached_key(|_, &count| std::cmp::Reverse(count));
        let mut measures = Vec::new();
        for (rises, &variable) in [false, true].into_iter().flat_map(|rises| {
            votes.keys().take(MOST_CHOICES).map(move |variable| (rises, variable))
        }) {
            if !rises || self.executor.terms.sort(theorem.variables[variable]) == Sort::INT {
                measures.push(Some(Measure { variable, rises }));
            }
        }
        Ok(if measures.is_empty() { vec![None] } else { measures })
    }

    /// The steps so far, each once, in the lemma's own variables.
    fn resolved_steps(&mut self) -> Vec<Step> {
        let (mut steps, mut resolved) = (self.steps.clone(), FxHashMap::default());
        for Step::Use(_, arguments) | Step::Hypothesis(_, arguments) in &mut steps {
            arguments.iter_mut().for_each(|it| *it = self.resolve(*it, &mut resolved));
        }
        steps.into_iter().collect::<IndexSet<_>>().into_iter().collect()
    }

    fn resolve(&mut self, term: Term, resolved: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(&known) = resolved.get(&term) {
            return known;
        }
        let result = refrain_diagnostics::deep(|| match self.known.origins.get(&term) {
            Some(&origin) => self.resolve(origin, resolved),
            None => {
                let mut args = self.executor.terms.args(term).to_vec();
                args.iter_mut().for_each(|arg| *arg = self.resolve(*arg, resolved));
                self.executor.terms.rebuild(term, &args)
            }
        });
        resolved.insert(term, result);
        result
    }

    /// Has the steps checked. The search takes each call to be in its domain, which can leave a gap.
    pub(super) fn admit(
        &mut self,
        theorem: &Theorem,
        measure: Option<Measure>,
    ) -> Option<TheoremId> {
        let mut proof = Proof { measure, steps: self.resolved_steps() };
        for _ in 0..=MOST_REPAIRS {
            match self.known.theory.admit(self.executor, self.solver, theorem, &proof) {
                Ok(id) => {
                    let found = Found { theorem: theorem.clone(), measure, steps: proof.steps };
                    self.known.found.insert(id, found);
                    return Some(id);
                }
                Err(answer) => {
                    self.spend(10 * QUERY_COST).ok()?;
                    (answer == Answer::Sat).then_some(())?;
                }
            }
            let (theory, terms) = (&self.known.theory, &mut self.executor.terms);
            let facts = proof.steps.iter().map(|step| theory.fact(terms, theorem, &proof, step));
            let facts: Vec<_> = facts.chain([theorem.statement]).collect();
            for call in self.calls(&facts) {
                for id in [call.function.equation, call.function.contract] {
                    let step = Step::Use(id, call.arguments.clone());
                    if !proof.steps.contains(&step) {
                        proof.steps.push(step);
                    }
                }
            }
        }
        None
    }
}
