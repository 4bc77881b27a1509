//! Conjecturing equations: small terms over a goal's functions that agree on every run.

use indexmap::{IndexMap, IndexSet};
use refrain_logic::{Arith, Sort, SortKind, Term};
use rustc_hash::FxHashMap;

use super::cases::Goal;
use super::shape::matches;
use super::{Search, Work};

const LARGEST_TERM: usize = 7;
/// Smaller terms give too few equations for the goal to be worth another try.
const FIRST_RETRY: usize = 5;
const MOST_TERMS_OF_A_SIZE: usize = 4000;
const MOST_FUNCTIONS: usize = 8;
/// How many runs tell terms apart.
const ROWS: usize = 20;
/// The passes over the equations: how deep the lemmas of each go, and the fuel of each.
const EQUATION_FUEL: [(usize, u64); 3] = [(0, 8_000), (1, 25_000), (0, 8_000)];
const MOST_HARD_EQUATIONS: usize = 3;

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
            open.extend(equations);
            for (level, fuel) in EQUATION_FUEL {
                self.known.lemmas.forget_failures();
                open = self.establish(open, level, fuel)?;
            }
            if size >= FIRST_RETRY && self.known.rules.len() > rules {
                rules = self.known.rules.len();
                self.known.lemmas.forget_failures();
                if retry(self) {
                    return Ok(true);
                }
            }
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
            let first = self.standard_variable(sort, 0);
            let is_varied = is_taken && sort != Sort::BOOL && !self.executor.is_function(first);
            for index in 0..if is_varied { 3 } else { 1 } {
                basics.push(Template {
                    term: self.standard_variable(sort, index),
                    holes: Vec::new(),
                });
            }
            let is_made = templates.iter().any(|it| self.executor.terms.sort(it.term) == sort);
            if is_made || !sort.is_number() {
                basics.extend(self.operations(sort));
            }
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
            // What holds of the operators alone, the solver knows.
            let is_about_call = [term, older].into_iter().any(|side| self.as_call(side).is_some());
            return Ok(is_about_call.then(|| self.executor.terms.eq(term, older)));
        }
        bank.behaviours.insert((sort, values), term);
        bank.terms.entry((sort, size)).or_default().push(term);
        Ok(None)
    }

    /// Makes rules of the equations that it can prove, and gives those that are worth another try.
    fn establish(&mut self, equations: Vec<Term>, level: usize, fuel: u64) -> Work<Vec<Term>> {
        let (steps, mut open) = (self.steps.len(), Vec::new());
        for equation in equations {
            let mut claim = self.normal(&mut Default::default(), equation)?;
            // Associativity follows from rules that only permute, but they cannot stand in for it.
            if self.is_regrouping(equation) {
                claim = equation;
            }
            self.spend(open.len() as u64)?;
            if self.calls(&[claim]).is_empty() || open.iter().any(|&it| self.is_instance(claim, it))
            {
                continue;
            }
            let goal = Goal { given: Vec::new(), claim, values: Vec::new() };
            // Lemmas cost much, so only the first few equations get them.
            let is_tried = level == 0 || open.len() < MOST_HARD_EQUATIONS;
            if self.test(&goal)?.is_some()
                && !(is_tried && self.with_fuel(fuel, |this| this.by_induction(&goal, level)))
            {
                open.push(claim);
            }
        }
        self.steps.truncate(steps);
        Ok(open)
    }

    /// Whether it is `f (f a b) c = f a (f b c)`.
    fn is_regrouping(&self, equation: Term) -> bool {
        let nested = |side: Term, index: usize| {
            let (outer, parts) = self.executor.spine(side);
            let (inner, mut leaves) = self.executor.spine(*parts.get(index)?);
            (outer == inner && parts.len() == 2 && leaves.len() == 2).then_some(())?;
            leaves.insert(2 * (1 - index), parts[1 - index]);
            Some(leaves)
        };
        let &[a, b] = self.executor.terms.args(equation) else { return false };
        [(a, b), (b, a)].into_iter().any(|(left, right)| {
            nested(left, 0)
                .is_some_and(|it| self.variables(&it) == it && nested(right, 1) == Some(it))
        })
    }

    fn is_instance(&self, equation: Term, general: Term) -> bool {
        let (terms, variables) = (&self.executor.terms, self.variables(&[general]));
        let (sides, patterns) = (terms.args(equation), terms.args(general));
        let fits = |sides: &mut dyn Iterator<Item = &Term>| {
            let mut found = vec![None; variables.len()];
            patterns
                .iter()
                .zip(sides)
                .all(|(&it, &side)| matches(terms, &variables, it, side, &mut found))
        };
        terms.op(equation) == terms.op(general)
            && (fits(&mut sides.iter()) || fits(&mut sides.iter().rev()))
    }
}
