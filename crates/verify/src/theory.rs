//! Theorems that hold for all values of their variables. Trusted: this checks what `search` finds.
//!
//! A theorem is either a function's [`Schema`], or has a [`Proof`]: instances of earlier theorems,
//! and of itself at smaller values, from which one quantifier-free query shows that it follows.

use std::rc::Rc;

use la_arena::{Arena, Idx};
use refrain_logic::{Sort, Symbol, Term, Terms};
use refrain_solver::{Answer, Effort, Solver};
use rustc_hash::FxHashMap;

use crate::symbolic::{Executor, Schema};

pub type TheoremId = Idx<Theorem>;

#[derive(Clone)]
pub struct Theorem {
    pub variables: Vec<Term>,
    pub statement: Term,
}

pub struct Function {
    pub schema: Schema,
    pub equation: TheoremId,
    pub contract: TheoremId,
}

/// The variable that gets smaller, by its position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Measure {
    pub variable: usize,
    /// An `int` may rise instead, since there are only so many.
    pub rises: bool,
}

/// The way from a value to one of its parts: a constructor and a field, for each step.
pub type Path = Vec<(usize, usize)>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Use(TheoremId, Vec<Term>),
    /// The theorem itself. If the measure is data, its argument must be the part at this path.
    Hypothesis(Path, Vec<Term>),
}

pub struct Proof {
    pub measure: Option<Measure>,
    pub steps: Vec<Step>,
}

#[derive(Default)]
pub struct Theory {
    theorems: Arena<Theorem>,
    functions: FxHashMap<Symbol, Option<Rc<Function>>>,
}

impl Theory {
    pub fn function(&mut self, executor: &mut Executor, code: Symbol) -> Option<Rc<Function>> {
        let theorems = &mut self.theorems;
        let define = || {
            let schema = executor.schema(code)?;
            let terms = &mut executor.terms;
            let equation = schema.body.map_or(Term::TRUE, |body| terms.eq(schema.call, body));
            let [equation, contract] =
                [(schema.domain, equation), (schema.premise, schema.contract)].map(
                    |(condition, claim)| {
                        let statement = terms.implies(condition, claim);
                        theorems.alloc(Theorem { variables: schema.variables.clone(), statement })
                    },
                );
            Some(Rc::new(Function { schema, equation, contract }))
        };
        self.functions.entry(code).or_insert_with(define).clone()
    }

    pub fn schemas(&self) -> impl Iterator<Item = &Schema> {
        self.functions.values().flatten().map(|it| &it.schema)
    }

    pub fn instance(&self, terms: &mut Terms, id: TheoremId, arguments: &[Term]) -> Term {
        let Theorem { variables, statement } = &self.theorems[id];
        terms.substitute(*statement, variables, arguments)
    }

    /// What a step gives to the proof of `theorem`.
    pub fn fact(&self, terms: &mut Terms, theorem: &Theorem, proof: &Proof, step: &Step) -> Term {
        match (step, proof.measure) {
            (Step::Use(id, arguments), _) => self.instance(terms, *id, arguments),
            (Step::Hypothesis(..), None) => Term::TRUE,
            (Step::Hypothesis(path, arguments), Some(measure)) => {
                let (now, before) =
                    (arguments[measure.variable], theorem.variables[measure.variable]);
                let is_smaller = measure.is_smaller(terms, now, before, path);
                let statement = terms.substitute(theorem.statement, &theorem.variables, arguments);
                terms.implies(is_smaller, statement)
            }
        }
    }

    pub fn admit(
        &mut self,
        executor: &mut Executor,
        solver: &mut Solver,
        theorem: &Theorem,
        proof: &Proof,
    ) -> Result<TheoremId, Answer> {
        let variables = &theorem.variables;
        let is_own = |(index, it): (usize, &Term)| !variables[..index].contains(it);
        assert!(variables.iter().all(|&it| executor.is_unknown(it)));
        assert!(variables.iter().enumerate().all(is_own));
        let terms = &mut executor.terms;
        let mut assertions: Vec<_> =
            proof.steps.iter().map(|step| self.fact(terms, theorem, proof, step)).collect();
        assertions.push(terms.not(theorem.statement));
        match solver.check(terms, &assertions, Effort::Full) {
            Answer::Unsat => Ok(self.theorems.alloc(theorem.clone())),
            other => Err(other),
        }
    }
}

impl Measure {
    /// A well-founded order.
    pub fn is_smaller(self, terms: &mut Terms, now: Term, before: Term, path: &Path) -> Term {
        match terms.sort(now) {
            Sort::INT if self.rises => terms.lt(before, now),
            sort if sort.is_number() => terms.is_below(now, before),
            _ if path.is_empty() => Term::FALSE,
            _ => {
                let (mut part, mut exists) = (before, Term::TRUE);
                for &(tag, field) in path {
                    let test = terms.is(tag, part);
                    (part, exists) = (terms.select(tag, field, part), terms.and(exists, test));
                }
                let is_that_part = terms.eq(now, part);
                terms.and(exists, is_that_part)
            }
        }
    }
}

/// The search offers no bad hypothesis, so no program can test these conditions.
#[cfg(test)]
mod tests {
    use super::*;

    const FALLS: Measure = Measure { variable: 0, rises: false };
    const RISES: Measure = Measure { variable: 0, rises: true };

    #[test]
    fn a_number_moves_strictly_and_towards_an_end() {
        let terms = &mut Terms::default();
        let [one, two] = [1, 2].map(|n| terms.int(n));
        let [below, zero, above] = [-1, 0, 1].map(|n| terms.big(n.into()));
        for (measure, now, before, is_smaller) in [
            (FALLS, one, two, true),
            (FALLS, two, two, false),
            (RISES, two, one, true),
            (RISES, two, two, false),
            (FALLS, zero, above, true),
            (FALLS, below, zero, false),
            (RISES, above, zero, false),
        ] {
            let found = measure.is_smaller(terms, now, before, &Path::new());
            assert_eq!(found, terms.bool(is_smaller));
        }
    }

    #[test]
    fn data_shrinks_only_to_a_proper_part_that_it_has() {
        let terms = &mut Terms::default();
        let nat = terms.data_sort();
        terms.define(nat, vec![vec![], vec![nat]]);
        let zero = terms.construct(nat, 0, &[]);
        let (one, absent) = (terms.construct(nat, 1, &[zero]), terms.select(1, 0, zero));
        let (whole, inner) = (Path::new(), vec![(1, 0)]);
        assert_eq!(FALLS.is_smaller(terms, zero, one, &inner), Term::TRUE);
        assert_eq!(FALLS.is_smaller(terms, one, one, &whole), Term::FALSE);
        assert_eq!(FALLS.is_smaller(terms, one, one, &inner), Term::FALSE);
        assert_eq!(FALLS.is_smaller(terms, absent, zero, &inner), Term::FALSE);
    }
}
