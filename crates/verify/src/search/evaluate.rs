//! Running goals on small values, to discard the false ones and to see which premises matter.

use fastrand::Rng;
use refrain_diagnostics::deep;
use refrain_logic::{Op, Sort, SortKind, Term};
use rustc_hash::FxHashMap;

use super::cases::Goal;
use super::{Search, Work};

/// How many assignments of values to variables a goal is run on.
const ROWS: usize = 160;
/// How many calls one value may take, and how heavy it may be.
const MOST_CALLS: usize = 600;
const HEAVIEST_VALUE: u64 = 300;
/// How many different values a type variable has.
const ATOMS: usize = 4;

pub struct Runs {
    rng: Rng,
    /// The value of a term in a row, if it has one.
    values: FxHashMap<(Term, usize), Option<Term>>,
    results: FxHashMap<Term, Option<Term>>,
    atoms: FxHashMap<(Sort, usize), Term>,
    calls_left: usize,
}

impl Default for Runs {
    fn default() -> Runs {
        let (values, results, atoms) = Default::default();
        Runs { rng: Rng::with_seed(1), values, results, atoms, calls_left: 0 }
    }
}

impl Search<'_, '_> {
    /// The goal with only the premises that it seems to need; or nothing, if a run breaks it.
    pub(super) fn test(&mut self, goal: &Goal) -> Work<Option<Goal>> {
        let mut excuses = Vec::new();
        for row in 0..ROWS {
            let outcome = self.value(goal.claim, row)?;
            if outcome == Some(Term::TRUE) {
                continue;
            }
            let (mut false_ones, mut is_decided) = (Vec::new(), outcome.is_some());
            for &premise in &goal.given {
                let value = self.value(premise, row)?;
                is_decided &= value.is_some();
                false_ones.extend((value == Some(Term::FALSE)).then_some(premise));
            }
            if !false_ones.is_empty() {
                excuses.push(false_ones);
            } else if is_decided {
                return Ok(None);
            }
        }
        let mut needed = Vec::new();
        // The row with the fewest excuses leaves the least choice.
        while let Some(fewest) = excuses.iter().min_by_key(|row| row.len()) {
            let covers =
                |premise: &&Term| excuses.iter().filter(|row| row.contains(premise)).count();
            let best = *fewest.iter().max_by_key(covers).expect("a row has an excuse");
            excuses.retain(|row| !row.contains(&best));
            needed.push(best);
        }
        let given = goal.given.iter().copied().filter(|premise| needed.contains(premise)).collect();
        Ok(Some(Goal { given, ..goal.clone() }))
    }

    /// Whether some run meets all the premises. The last is tried first.
    pub fn seems_possible(mut self, premises: &[Term]) -> bool {
        (0..ROWS).any(|row| {
            let mut premises = premises.iter().rev();
            premises.all(|&it| matches!(self.value(it, row), Ok(Some(Term::TRUE))))
        })
    }

    /// There is none if a call is outside its domain, or takes too long.
    pub(super) fn value(&mut self, term: Term, row: usize) -> Work<Option<Term>> {
        if let Some(&known) = self.known.runs.values.get(&(term, row)) {
            return Ok(known);
        }
        let value = if self.executor.is_unknown(term) {
            // Some rows give all values one size, since premises often ask for that.
            let size =
                if row % 4 == 3 { row / 4 % 4 } else { self.known.runs.rng.usize(0..=1 + row % 5) };
            Some(self.random(self.executor.terms.sort(term), size, 0))
        } else {
            self.known.runs.calls_left = MOST_CALLS;
            self.compute(term, &mut |this, part| this.value(part, row))?
        };
        self.known.runs.values.insert((term, row), value);
        Ok(value)
    }

    /// The value of a term, from those of the parts that it needs.
    fn compute(
        &mut self,
        term: Term,
        value: &mut dyn FnMut(&mut Self, Term) -> Work<Option<Term>>,
    ) -> Work<Option<Term>> {
        self.spend(1)?;
        let mut args = smallvec::SmallVec::<[Term; 4]>::from_slice(self.executor.terms.args(term));
        for index in 0..args.len() {
            let Some(known) = deep(|| value(self, args[index]))? else { return Ok(None) };
            args[index] = known;
            match (self.executor.terms.op(term), args[0]) {
                (Op::Ite, Term::TRUE) => return value(self, args[1]),
                (Op::Ite, _) => return value(self, args[2]),
                (Op::And, Term::FALSE) | (Op::Or, Term::TRUE) => return Ok(Some(args[0])),
                _ => {}
            }
        }
        let terms = &mut self.executor.terms;
        if *terms.op(term) == Op::Eq {
            return Ok(Some(terms.bool(args[0] == args[1])));
        }
        let result = terms.rebuild(term, &args);
        match (terms.op(term), terms.op(result)) {
            (Op::Apply(_), _) => self.result(result),
            (_, Op::Select(..)) => Ok(None),
            _ => Ok(Some(result).filter(|&it| terms.weight(it) <= HEAVIEST_VALUE)),
        }
    }

    /// The value of a symbol at values. A function whose code is not known gives random results.
    fn result(&mut self, term: Term) -> Work<Option<Term>> {
        if let Some(&known) = self.known.runs.results.get(&term) {
            return Ok(known);
        }
        let (head, given) = self.executor.spine(term);
        let sort = self.executor.terms.sort(term);
        let is_closure = self.function(head).is_some_and(|it| given.len() < it.schema.arity);
        let result = match self.as_call(term) {
            _ if is_closure => Some(term),
            Some(call) => {
                let schema = &call.function.schema;
                let mut known = schema.variables.iter().copied().zip(call.arguments).collect();
                let Some(left) = self.known.runs.calls_left.checked_sub(1) else { return Ok(None) };
                self.known.runs.calls_left = left;
                match (schema.body, self.inside(schema.domain, &mut known)?) {
                    (Some(body), Some(Term::TRUE)) => self.inside(body, &mut known)?,
                    _ => None,
                }
            }
            None => {
                let size = self.known.runs.rng.usize(0..4);
                Some(self.random(sort, size, 0))
            }
        };
        self.known.runs.results.insert(term, result);
        Ok(result)
    }

    fn inside(&mut self, part: Term, known: &mut FxHashMap<Term, Term>) -> Work<Option<Term>> {
        if let Some(&value) = known.get(&part) {
            return Ok(Some(value));
        }
        let value = self.compute(part, &mut |this, part| this.inside(part, known))?;
        known.extend(value.map(|value| (part, value)));
        Ok(value)
    }

    /// `nesting` counts the other sorts that it lies in. Their elements get sizes of their own.
    fn random(&mut self, sort: Sort, size: usize, nesting: usize) -> Term {
        let (terms, Runs { rng, atoms, .. }) = (&mut self.executor.terms, &mut self.known.runs);
        let number = if rng.usize(0..6) == 0 { -1 - size as i64 / 2 } else { size as i64 };
        let constructors = match terms.kind(sort) {
            SortKind::Bool => return terms.bool(rng.bool()),
            SortKind::Int => return terms.int(number),
            SortKind::Big => return terms.big(number.into()),
            SortKind::Opaque => {
                return *atoms
                    .entry((sort, rng.usize(0..ATOMS)))
                    .or_insert_with(|| terms.fresh(sort));
            }
            SortKind::Data(constructors) => constructors.clone(),
        };
        let recurs = |tag: usize| constructors[tag].iter().filter(|&&field| field == sort).count();
        let mut tags: Vec<_> = (0..constructors.len()).collect();
        rng.shuffle(&mut tags);
        let tag = match size {
            // With no size left, any way but the plainest is taken ever less often, so this ends.
            0 if nesting > 2 && rng.usize(0..nesting) > 0 => {
                tags.iter().min_by_key(|&&tag| (recurs(tag), constructors[tag].len()))
            }
            _ => tags.iter().find(|&&tag| (recurs(tag) > 0) == (size > 0)),
        };
        let tag = *tag.unwrap_or(&tags[0]);
        let field = |&field: &Sort| {
            let rng = &mut self.known.runs.rng;
            let (size, nesting) = match size.saturating_sub(1) {
                less if field == sort && recurs(tag) == 1 => (less, nesting),
                less if field == sort => (rng.usize(0..=less), nesting),
                _ if nesting < 2 => (rng.usize(0..4), nesting + 1),
                less => (less / 2, nesting + 1),
            };
            deep(|| self.random(field, size, nesting))
        };
        let fields: Vec<_> = constructors[tag].iter().map(field).collect();
        self.executor.terms.construct(sort, tag, &fields)
    }
}
