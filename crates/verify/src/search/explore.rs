//! Conjecturing equations: small terms over a goal's functions that agree on every run.

use indexmap::{IndexMap, IndexSet};
use refrain_logic::{Arith, Sort, SortKind, Term};
use rustc_hash::FxHashMap;

use super::cases::Goal;
use super::{Search, Work};

const LARGEST_TERM: usize = 7;
/// Smaller terms give too few equations for the goal to be worth another try.
const FIRST_RETRY: usize = 5;
const MOST_TERMS_OF_A_SIZE: usize = 2500;
const MOST_FUNCTIONS: usize = 8;
/// How many runs tell terms apart.
const ROWS: usize = 20;
/// The fuel for the proof of one equation.
const EQUATION_FUEL: u64 = 60_000;

/// A way to make a term from others: `term`, with them in place of `holes`.
struct Template {
    term: Term,
    holes: Vec<Term>,
}

/// One term for each behaviour, by sort and size.
#[derive(Default)]
struct Bank {
    terms: IndexMap<(Sort, usize), Vec<Term>>,
    behaviours: FxHashMap<(Sort, Vec<Option<Term>>), Term>,
}

impl Search<'_, '_> {
    /// Proves ever larger equations, until `retry` succeeds with them.
    pub(super) fn explore(&mut self, goal: &Goal, retry: &dyn Fn(&mut Self) -> bool) -> Work<bool> {
        let (templates, mut bank) = (self.templates(goal), Bank::default());
        let (mut open, mut rules) = (Vec::new(), self.known.rules.len());
        for size in 1..=LARGEST_TERM {
            let mut terms = Vec::new();
            for template in &templates {
                let limit = terms.len() + MOST_TERMS_OF_A_SIZE / templates.len().min(4);
                self.fill(template, &bank, &mut Vec::new(), size - 1, &mut terms, limit);
            }
            let mut equations = Vec::new();
            for term in terms {
                equations.extend(self.deposit(&mut bank, term, size)?);
            }
            // The general ones go first, since they make their instances trivial.
            equations.sort_by_cached_key(|&it| std::cmp::Reverse(self.variables(&[it]).len()));
            for equation in equations.into_iter().chain(std::mem::take(&mut open)) {
                if !self.establish(equation)? {
                    open.push(equation);
                }
            }
            if size >= FIRST_RETRY && self.known.rules.len() > rules {
                rules = self.known.rules.len();
                self.known.lemmas.forget_failures();
                if retry(self) {
                    return Ok(true);
                }
            }
            self.known.lemmas.forget_failures();
        }
        Ok(false)
    }

    /// The recursive functions that the goal depends on, and the basic terms of their sorts.
    fn templates(&mut self, goal: &Goal) -> Vec<Template> {
        let (mut functions, mut pending) = (IndexMap::new(), vec![goal.parts()]);
        while let Some(roots) = pending.pop() {
            for call in self.calls(&roots) {
                let schema = &call.function.schema;
                if functions.insert(schema.call, call.function.clone()).is_none() {
                    pending.insert(0, Vec::from_iter(schema.body));
                }
            }
        }
        let schemas = functions.values().map(|it| &it.schema);
        let mut templates: Vec<_> = (schemas.filter(|it| it.is_recursive && it.body.is_some()))
            .map(|schema| Template { term: schema.call, holes: schema.variables.clone() })
            .take(MOST_FUNCTIONS)
            .collect();

        let terms = &self.executor.terms;
        let parts = templates.iter().flat_map(|it| it.holes.iter().chain([&it.term]));
        let mut sorts: IndexSet<_> = parts.map(|&part| terms.sort(part)).collect();
        sorts.extend(sorts.clone().into_iter().flat_map(|sort| terms.constructors(sort).concat()));
        let is_taken =
            |sort| templates.iter().flat_map(|it| &it.holes).any(|&it| terms.sort(it) == sort);
        let sorts: Vec<_> = sorts.into_iter().map(|sort| (sort, is_taken(sort))).collect();
        let mut basics = Vec::new();
        for (sort, is_taken) in sorts {
            for index in 0..if is_taken && sort != Sort::BOOL { 3 } else { 1 } {
                basics.push(Template {
                    term: self.standard_variable(sort, index),
                    holes: Vec::new(),
                });
            }
            basics.extend(self.operations(sort));
        }
        basics.append(&mut templates);
        basics
    }

    fn operations(&mut self, sort: Sort) -> Vec<Template> {
        let terms = &mut self.executor.terms;
        let [a, b] = [(); 2].map(|()| terms.fresh(sort));
        let (constants, binary) = match terms.kind(sort).clone() {
            SortKind::Opaque => (vec![], vec![]),
            SortKind::Bool => {
                (vec![Term::FALSE, Term::TRUE], vec![terms.and(a, b), terms.or(a, b)])
            }
            kind @ (SortKind::Int | SortKind::Big) => {
                let number =
                    |n: i64| if kind == SortKind::Int { terms.int(n) } else { terms.big(n.into()) };
                (
                    [0, 1].map(number).to_vec(),
                    [Arith::Add, Arith::Mul].map(|op| terms.arith(op, a, b)).to_vec(),
                )
            }
            SortKind::Data(constructors) => {
                let template = |(tag, fields): (usize, Vec<Sort>)| {
                    let holes: Vec<_> =
                        fields.into_iter().map(|field| terms.fresh(field)).collect();
                    Template { term: terms.construct(sort, tag, &holes), holes }
                };
                return constructors.into_iter().enumerate().map(template).collect();
            }
        };
        let constants = constants.into_iter().map(|term| Template { term, holes: Vec::new() });
        constants
            .chain(binary.into_iter().map(|term| Template { term, holes: vec![a, b] }))
            .collect()
    }

    /// Each way to fill the rest of the holes with terms whose sizes add up to `size`.
    fn fill(
        &mut self,
        template: &Template,
        bank: &Bank,
        chosen: &mut Vec<Term>,
        size: usize,
        found: &mut Vec<Term>,
        limit: usize,
    ) {
        let Some(&hole) = template.holes.get(chosen.len()) else {
            if size == 0 {
                found.push(self.executor.terms.substitute(template.term, &template.holes, chosen));
            }
            return;
        };
        let smallest = if chosen.len() + 1 == template.holes.len() { size } else { 1 };
        for own in smallest..=size {
            for &term in
                bank.terms.get(&(self.executor.terms.sort(hole), own)).into_iter().flatten()
            {
                if found.len() >= limit {
                    return;
                }
                chosen.push(term);
                self.fill(template, bank, chosen, size - own, found, limit);
                chosen.pop();
            }
        }
    }

    /// Keeps a term that behaves in a new way. Otherwise gives the equation that this suggests.
    fn deposit(&mut self, bank: &mut Bank, term: Term, size: usize) -> Work<Option<Term>> {
        let sort = self.executor.terms.sort(term);
        let values: Vec<_> = (0..ROWS).map(|row| self.value(term, row)).collect::<Work<_>>()?;
        if values.iter().flatten().count() < ROWS * 3 / 4 {
            return Ok(None);
        }
        if let Some(&older) = bank.behaviours.get(&(sort, values.clone())) {
            return Ok(Some(self.executor.terms.eq(term, older)));
        }
        bank.behaviours.insert((sort, values), term);
        bank.terms.entry((sort, size)).or_default().push(term);
        Ok(None)
    }

    /// Makes a rule of an equation. Tells whether there is nothing more to be done with it.
    fn establish(&mut self, equation: Term) -> Work<bool> {
        let steps = self.steps.len();
        let claim = self.normal(&mut Default::default(), equation)?;
        let goal = Goal { given: Vec::new(), claim, values: Vec::new() };
        let is_done = self.calls(&[claim]).is_empty()
            || self.test(&goal)?.is_none()
            || self.with_fuel(EQUATION_FUEL, |this| {
                Ok(this.by_induction(&goal, 0)? || this.by_induction(&goal, 1)?)
            });
        self.steps.truncate(steps);
        Ok(is_done)
    }
}
