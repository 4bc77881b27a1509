//! Normal forms: a recursive call is unfolded only when every condition on its way is decided.

use refrain_diagnostics::deep;
use refrain_logic::{Op, Term};
use rustc_hash::FxHashMap;

use super::shape::{Call, arguments};
use super::{OutOfFuel, Search, Work};
use crate::theory::{Step, TheoremId};

/// How many unfoldings may lie one inside the other.
const DEEPEST_UNFOLDING: usize = 200;
/// A value can double with each step, which costs far more than the step is charged.
const HEAVIEST_VALUE: u64 = 2000;

/// What is assumed, as rewrites.
#[derive(Default)]
pub struct Context {
    assumed: FxHashMap<Term, Term>,
    normal: FxHashMap<Term, Term>,
    blockers: FxHashMap<Term, Blocker>,
    depth: usize,
}

/// What would have to be known to unfold a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Blocker {
    /// A condition, or data whose constructor matters.
    pub subject: Term,
    /// The call has got past a constructor, so deciding this is a part of the same step.
    pub is_midway: bool,
}

/// A proved equation, for use in whichever direction makes a term less.
#[derive(Clone)]
pub struct Rule {
    pub theorem: TheoremId,
    pub variables: Vec<Term>,
    pub from: Term,
    pub to: Term,
}

enum Stop {
    Undecided(Term),
    OutOfFuel,
}

impl From<OutOfFuel> for Stop {
    fn from(_: OutOfFuel) -> Stop {
        Stop::OutOfFuel
    }
}

impl Context {
    pub fn assume(&mut self, term: Term, value: Term) {
        self.assumed.insert(term, value);
        self.normal.clear();
        self.blockers.clear();
    }
}

impl Search<'_, '_> {
    pub(super) fn normal(&mut self, context: &mut Context, term: Term) -> Work<Term> {
        if let Some(&known) = context.normal.get(&term) {
            return Ok(known);
        }
        self.spend(1)?;
        if self.executor.terms.weight(term) > HEAVIEST_VALUE {
            return Err(OutOfFuel);
        }
        // A cycle of rewrites ends where it began.
        context.normal.insert(term, term);
        let next = deep(|| self.step(context, term))?;
        let result = if next == term { term } else { deep(|| self.normal(context, next))? };
        context.normal.insert(term, result);
        Ok(result)
    }

    fn step(&mut self, context: &mut Context, term: Term) -> Work<Term> {
        let mut args = self.executor.terms.args(term).to_vec();
        for index in 0..args.len() {
            args[index] = self.normal(context, args[index])?;
            match (self.executor.terms.op(term), args[0]) {
                (Op::Ite, Term::TRUE) => return Ok(args[1]),
                (Op::Ite, Term::FALSE) => return Ok(args[2]),
                _ => {}
            }
        }
        let rebuilt = self.executor.terms.rebuild(term, &args);
        if rebuilt != term {
            return Ok(rebuilt);
        }
        if let Some(&value) = context.assumed.get(&term) {
            return Ok(value);
        }
        let Some(call) = self.as_call(term) else { return Ok(term) };
        match self.unfold(context, &call)? {
            Some(value) => Ok(value),
            None => self.by_rules(term),
        }
    }

    fn unfold(&mut self, context: &mut Context, call: &Call) -> Work<Option<Term>> {
        let schema = &call.function.schema;
        let Some(body) = schema.body.filter(|_| context.depth < DEEPEST_UNFOLDING) else {
            return Ok(None);
        };
        context.depth += 1;
        let value = if schema.is_recursive {
            let mut given = schema.variables.iter().copied().zip(call.arguments.clone()).collect();
            self.follow(context, call, body, &mut given)
        } else {
            Ok(self.executor.terms.substitute(body, &schema.variables, &call.arguments))
        };
        let value = match value {
            Ok(value) => {
                self.steps.push(Step::Use(call.function.equation, call.arguments.clone()));
                Some(self.normal(context, value)?)
            }
            Err(Stop::Undecided(condition)) => {
                let blocker = self.blocker(context, call, condition);
                context.blockers.insert(call.term, blocker);
                None
            }
            Err(Stop::OutOfFuel) => return Err(OutOfFuel),
        };
        context.depth -= 1;
        Ok(value)
    }

    /// What each call in some normal terms waits for.
    pub(super) fn blockers(&mut self, context: &mut Context, roots: &[Term]) -> Work<Vec<Blocker>> {
        let mut blockers = Vec::new();
        for call in self.calls(roots) {
            if !context.blockers.contains_key(&call.term) {
                self.unfold(context, &call)?;
            }
            blockers.extend(context.blockers.get(&call.term));
        }
        Ok(blockers)
    }

    /// A part of a function's body, at the arguments of a call, with its branches taken.
    fn follow(
        &mut self,
        context: &mut Context,
        call: &Call,
        part: Term,
        given: &mut FxHashMap<Term, Term>,
    ) -> Result<Term, Stop> {
        if let Some(&known) = given.get(&part) {
            return Ok(known);
        }
        self.spend(1)?;
        let op = self.executor.terms.op(part).clone();
        let mut args = self.executor.terms.args(part).to_vec();
        let mut chosen = None;
        for index in 0..args.len() {
            args[index] = deep(|| self.follow(context, call, args[index], given))?;
            if index > 0 || !matches!(op, Op::Ite | Op::And | Op::Or) {
                continue;
            }
            args[0] = self.normal(context, args[0])?;
            chosen = match (&op, args[0]) {
                (Op::Ite, Term::TRUE) => Some(args[1]),
                (Op::Ite, Term::FALSE) => Some(args[2]),
                (Op::And, Term::FALSE) | (Op::Or, Term::TRUE) => Some(args[0]),
                (_, Term::TRUE | Term::FALSE) => Some(args[1]),
                (Op::And | Op::Or, open) if self.is_midway(call) && !self.tests_data(open) => {
                    continue;
                }
                (_, open) => return Err(Stop::Undecided(open)),
            };
            break;
        }
        let value = match chosen {
            Some(chosen) => deep(|| self.follow(context, call, chosen, given))?,
            None => self.executor.terms.rebuild(part, &args),
        };
        given.insert(part, value);
        Ok(value)
    }

    pub(super) fn is_midway(&self, call: &Call) -> bool {
        let (terms, schema) = (&self.executor.terms, &call.function.schema);
        let is_tested = |variable: Term| {
            let parts = terms.subterms(schema.body.as_slice());
            parts
                .iter()
                .any(|&it| matches!(terms.op(it), Op::Is(_)) && terms.args(it) == [variable])
        };
        let mut pairs = schema.variables.iter().zip(&call.arguments);
        pairs.any(|(&variable, &value)| terms.as_construct(value).is_some() && is_tested(variable))
    }

    fn tests_data(&self, condition: Term) -> bool {
        self.subject(condition) != self.first_atom(condition)
    }

    fn first_atom(&self, condition: Term) -> Term {
        let terms = &self.executor.terms;
        match terms.op(condition) {
            Op::Not | Op::And | Op::Or | Op::Ite => self.first_atom(terms.args(condition)[0]),
            _ => condition,
        }
    }

    /// What to split on, to come nearer to deciding a condition.
    pub(super) fn subject(&self, condition: Term) -> Term {
        let terms = &self.executor.terms;
        let mut subject = self.first_atom(condition);
        while let Op::Is(_) | Op::Select(..) = terms.op(subject) {
            subject = terms.args(subject)[0];
        }
        subject
    }

    /// A call that waits for the result of one of its arguments waits for what that one does.
    fn blocker(&self, context: &Context, call: &Call, condition: Term) -> Blocker {
        let (subject, is_midway) = (self.subject(condition), self.is_midway(call));
        match context.blockers.get(&subject) {
            Some(&inner) if self.occurs(subject, call.term) => inner,
            _ => Blocker { subject, is_midway },
        }
    }

    fn by_rules(&mut self, term: Term) -> Work<Term> {
        for index in 0..self.known.rules.len() {
            let (terms, rule) = (&mut self.executor.terms, &self.known.rules[index]);
            if let Some(arguments) = arguments(terms, &rule.variables, rule.from, term) {
                let (theorem, result) =
                    (rule.theorem, terms.substitute(rule.to, &rule.variables, &arguments));
                if self.is_greater(term, result)? {
                    self.steps.push(Step::Use(theorem, arguments));
                    return Ok(result);
                }
            }
        }
        Ok(term)
    }
}
