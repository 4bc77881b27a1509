//! Goals, and taking them apart into cases that have no branch left in them.

use refrain_logic::{Op, Sort, Term, Terms};

use super::rewrite::Context;
use super::{Search, Work};

/// How often the premises are rewritten with one another.
const MOST_PASSES: usize = 6;

#[derive(Clone, PartialEq, Eq)]
pub struct Goal {
    pub given: Vec<Term>,
    pub claim: Term,
    /// What each variable of the lemma is in this case.
    pub values: Vec<Term>,
}

/// A goal in normal form, and the rewrites that its premises make.
pub type Case = (Goal, Context);

impl Goal {
    pub fn parts(&self) -> Vec<Term> {
        [&[self.claim], &self.given[..]].concat()
    }

    pub fn statement(&self, terms: &mut Terms) -> Term {
        self.given.iter().fold(self.claim, |rest, &premise| terms.implies(premise, rest))
    }

    pub fn with(&self, premises: &[Term]) -> Goal {
        Goal { given: [premises, &self.given].concat(), ..self.clone() }
    }
}

enum Premise {
    Parts(Vec<Term>),
    Defines(Term, Term),
    Rewrites(Term, Term),
}

impl Search<'_, '_> {
    /// The cases of a goal that rewriting does not settle.
    pub(super) fn simplify(&mut self, goal: Goal) -> Work<Vec<Case>> {
        let (mut pending, mut cases) = (vec![goal], Vec::new());
        while let Some(goal) = pending.pop() {
            let Some((goal, context)) = self.tidy(goal)? else { continue };
            let terms = &self.executor.terms;
            if let (Op::And, &[a, b]) = (terms.op(goal.claim), terms.args(goal.claim)) {
                pending.extend([b, a].map(|claim| Goal { claim, ..goal.clone() }));
            } else if let Some(subject) = self.open_branch(&goal) {
                pending.extend(self.split(&goal, subject));
            } else {
                cases.push((goal, context));
            }
        }
        Ok(cases)
    }

    pub(super) fn open_branch(&self, goal: &Goal) -> Option<Term> {
        let terms = &self.executor.terms;
        let is_choice = |&&premise: &&Term| match terms.op(premise) {
            Op::Not => *terms.op(terms.args(premise)[0]) == Op::And,
            op => *op == Op::Or,
        };
        let branches = |term: &Term| match terms.op(*term) {
            Op::Ite => true,
            Op::Select(..) => {
                !goal.values.is_empty() && terms.as_construct(terms.args(*term)[0]).is_none()
            }
            Op::Is(_) => self.executor.is_unknown(terms.args(*term)[0]),
            _ => false,
        };
        let branch = self.in_reading_order(&goal.parts()).into_iter().find(branches);
        branch.or(goal.given.iter().find(is_choice).copied()).map(|it| self.subject(it))
    }

    /// One goal for each truth value, or for each constructor.
    pub(super) fn split(&mut self, goal: &Goal, subject: Term) -> Vec<Goal> {
        let terms = &mut self.executor.terms;
        let premises = match terms.sort(subject) {
            Sort::BOOL => vec![subject, terms.not(subject)],
            sort => {
                (0..terms.constructors(sort).len()).map(|tag| self.built_by(tag, subject)).collect()
            }
        };
        premises.into_iter().map(|premise| goal.with(&[premise])).collect()
    }

    /// `subject = C (a, b)`, for new variables.
    fn built_by(&mut self, tag: usize, subject: Term) -> Term {
        let pattern = self.pattern(tag, subject);
        self.executor.terms.eq(subject, pattern)
    }

    fn pattern(&mut self, tag: usize, subject: Term) -> Term {
        let sort = self.executor.terms.sort(subject);
        let fields = 0..self.executor.terms.constructors(sort)[tag].len();
        let field = |index| {
            let field = self.executor.terms.select(tag, index, subject);
            self.name(field)
        };
        let fields: Vec<_> = fields.map(field).collect();
        self.executor.terms.construct(sort, tag, &fields)
    }

    /// The goal in normal form, with no split; or nothing, if that settles it.
    pub(super) fn tidy(&mut self, mut goal: Goal) -> Work<Option<Case>> {
        let mut passes = 0;
        'pass: loop {
            let (mut context, mut has_changed) = (Context::default(), passes == 0);
            // Each pass reverses the premises, so each comes to be rewritten with all the others.
            let mut pending = std::mem::take(&mut goal.given);
            while let Some(premise) = pending.pop() {
                let normal = self.normal(&mut context, premise)?;
                has_changed |= normal != premise;
                match self.read_premise(normal)? {
                    _ if normal == Term::FALSE => return Ok(None),
                    Premise::Parts(parts) => pending.extend(parts),
                    Premise::Defines(variable, value) => {
                        goal.given.append(&mut pending);
                        goal = self.replace(&goal, variable, value);
                        passes = 0;
                        continue 'pass;
                    }
                    Premise::Rewrites(term, value) => {
                        context.assume(term, value);
                        goal.given.push(normal);
                    }
                }
            }
            passes += 1;
            if has_changed && goal.given.len() > 1 && passes < MOST_PASSES {
                continue;
            }
            goal.claim = self.normal(&mut context, goal.claim)?;
            let terms = &mut self.executor.terms;
            (goal.claim, passes) = match (terms.op(goal.claim), terms.args(goal.claim)) {
                (Op::Bool(true), _) => return Ok(None),
                (Op::Or, &[unless, claim]) => {
                    goal.given.push(terms.not(unless));
                    (claim, 0)
                }
                (Op::Not, &[denied]) if !matches!(terms.op(denied), Op::Apply(_) | Op::Le) => {
                    goal.given.push(denied);
                    (Term::FALSE, 0)
                }
                _ => return Ok(Some((goal, context))),
            };
        }
    }

    fn read_premise(&mut self, premise: Term) -> Work<Premise> {
        let terms = &mut self.executor.terms;
        let holds = *terms.op(premise) != Op::Not;
        let atom = if holds { premise } else { terms.args(premise)[0] };
        let (term, value) = match (terms.op(atom), terms.args(atom), holds) {
            (Op::Bool(_), ..) => return Ok(Premise::Parts(Vec::new())),
            (Op::And, &[a, b], true) => return Ok(Premise::Parts(vec![b, a])),
            (Op::Or, &[a, b], false) => {
                return Ok(Premise::Parts(vec![terms.not(b), terms.not(a)]));
            }
            (&Op::Is(tag), &[subject], _)
                if holds || terms.constructors(terms.sort(subject)).len() == 2 =>
            {
                let tag = if holds { tag } else { 1 - tag };
                let pattern = self.pattern(tag, subject);
                if !self.executor.terms.args(pattern).is_empty() {
                    return Ok(Premise::Parts(vec![self.executor.terms.eq(subject, pattern)]));
                }
                (subject, pattern)
            }
            (Op::Eq, &[a, b], true) => self.orient(a, b)?,
            _ => (atom, terms.bool(holds)),
        };
        let defines = self.executor.is_unknown(term) && !self.occurs(term, value);
        Ok(if defines { Premise::Defines(term, value) } else { Premise::Rewrites(term, value) })
    }

    fn orient(&mut self, a: Term, b: Term) -> Work<(Term, Term)> {
        let is_built = |term| self.executor.terms.as_construct(term).is_some();
        let sides = [(b, a), (a, b)].into_iter().filter(|&(from, to)| !self.occurs(from, to));
        let plain = (sides.clone().find(|&(from, _)| self.executor.is_unknown(from)))
            .or(sides.clone().find(|&(_, to)| is_built(to)));
        match plain {
            Some(pair) => Ok(pair),
            None if self.is_greater(a, b)? => Ok((a, b)),
            None => Ok((b, a)),
        }
    }

    pub(super) fn replace(&mut self, goal: &Goal, from: Term, to: Term) -> Goal {
        let mut replace = |&term: &Term| self.executor.terms.substitute(term, &[from], &[to]);
        Goal {
            given: goal.given.iter().map(&mut replace).collect(),
            claim: replace(&goal.claim),
            values: goal.values.iter().map(&mut replace).collect(),
        }
    }
}
