//! Counterexamples that are too long to enumerate and too particular to draw at random.
//!
//! Each list or array among the inputs is given a length, and unknown elements. Most recursion
//! then unfolds to its end, and one query asks for the elements. The length grows until it works.

use refrain_ir::{DeclKind, Scalar};
use refrain_logic::{Sort, SortKind, Term};
use refrain_solver::{Answer, Effort};

use super::expand::{Expander, Frame};
use super::model::Reader;
use super::{Refuter, Run, Target};
use crate::prove::{Failure, Prover};
use crate::symbolic::{Executor, Fact, Obligation, TyKind, Val};

/// Each length is tried up to here, since a claim may fail at just one.
const DENSE_LENGTHS: usize = 16;
const SPARSE_LENGTHS: [usize; 6] = [20, 24, 32, 48, 64, 100];
/// What all the obligations of a definition may spend on unfolding, and in the solver.
const FUEL: u64 = 600_000;
const SOLVER_WORK: u64 = 1_500_000;
const LARGEST_QUERY: usize = 8000;
/// The search ends after this many models whose runs break nothing.
const MOST_FALSE_LEADS: usize = 8;
const BRANCHES_PER_ELEMENT: usize = 4;
/// How many tuples and records a list may lie in, and still be given a length.
const RECORD_NESTING: usize = 2;

impl Refuter<'_> {
    /// The budget is split among `sharers` obligations.
    pub(super) fn try_long_inputs<'p>(
        &mut self,
        prover: &mut Prover<'p>,
        target: Target,
        failure: &Failure<'p>,
        sharers: u64,
    ) {
        let program = self.program;
        let (shapes, values) = (target.shapes(program), target.values(program, failure));
        let Some(least) = refrain_testing::enumerate(program, &shapes, &[]).next() else { return };
        let mut expander = Expander::new(FUEL / sharers);
        let (mut false_leads, most_work) = (0, prover.solver.work() + SOLVER_WORK / sharers);
        for length in (1..=DENSE_LENGTHS).chain(SPARSE_LENGTHS) {
            let Prover { executor, solver, .. } = prover;
            let Some((inputs, assertions)) =
                query(executor, &mut expander, &failure.obligation, &values, length)
            else {
                return;
            };
            match solver.check(&executor.terms, &assertions, Effort::Quick) {
                Answer::Unsat => {}
                Answer::Unknown => false_leads += 1,
                Answer::Sat => {
                    let inputs = Reader::new(prover).inputs(&inputs, &least);
                    match self.run_chosen(target, &inputs) {
                        Run::Broke(_) => return,
                        Run::Harmless | Run::Inconclusive => false_leads += 1,
                    }
                }
            }
            if false_leads == MOST_FALSE_LEADS || prover.solver.work() > most_work {
                return;
            }
        }
    }
}

/// Inputs of this length, and what must hold of their elements if they break the obligation.
fn query<'p>(
    executor: &mut Executor<'p>,
    expander: &mut Expander,
    obligation: &Obligation<'p>,
    values: &[Option<Val<'p>>],
    length: usize,
) -> Option<(Vec<Option<Val<'p>>>, Vec<Term>)> {
    let (mut inputs, mut frame, mut assertions) = (values.to_vec(), Frame::default(), Vec::new());
    let known = executor.within(obligation.scope.clone(), |executor| {
        executor.scope.path = Term::TRUE;
        for input in inputs.iter_mut().flatten() {
            let term = if is_sequence(executor, input) {
                let sequence = executor.terms.fresh(input.ty.sort);
                let (measured, wanted) =
                    (executor.length(sequence), executor.terms.int(length as i64));
                expander.results.insert(measured, wanted);
                assertions.push(executor.terms.eq(measured, wanted));
                sequence
            } else {
                skeleton(executor, input.ty.sort, length, RECORD_NESTING)
            };
            if !executor.is_unknown(term) || is_sequence(executor, input) {
                frame.insert(std::mem::replace(&mut input.term, term), term);
                executor.assume_throughout(input.clone());
            }
        }
        executor.scope.known
    });
    if frame.is_empty() {
        return None;
    }
    let facts = executor.facts_until(known).into_iter();
    let facts =
        facts.filter_map(|(_, fact)| if let Fact::Holds(term) = fact { Some(term) } else { None });
    expander.open_branches = (BRANCHES_PER_ELEMENT * (length + 2)) as isize;
    for term in facts.chain([obligation.scope.path, executor.terms.not(obligation.claim)]) {
        assertions.push(expander.expand(executor, term, &mut frame)?);
    }
    (executor.terms.subterms(&assertions).len() <= LARGEST_QUERY).then_some((inputs, assertions))
}

fn is_sequence(executor: &Executor, value: &Val) -> bool {
    match value.ty.payload().kind {
        TyKind::Scalar(scalar) => scalar == Scalar::String,
        TyKind::Named(decl, _) => matches!(executor.program[decl].kind, DeclKind::Iarray),
        _ => false,
    }
}

/// A value whose first recursive constructor is nested `length` times, with all else unknown.
/// A tuple or a record has such a value in each field.
fn skeleton(executor: &mut Executor, sort: Sort, length: usize, nesting: usize) -> Term {
    let terms = &mut executor.terms;
    let SortKind::Data(constructors) = terms.kind(sort).clone() else { return terms.fresh(sort) };
    let find = |recurs| constructors.iter().position(|fields| fields.contains(&sort) == recurs);
    match (find(false), find(true)) {
        (Some(end), Some(link)) => {
            let mut build = |tag: usize, mut rest: Option<Term>, last: Option<Term>| {
                let field = |&field: &Sort| {
                    let part = if field == sort { rest.take().or(last) } else { None };
                    part.unwrap_or_else(|| terms.fresh(field))
                };
                let fields: Vec<_> = constructors[tag].iter().map(field).collect();
                terms.construct(sort, tag, &fields)
            };
            let last = build(end, None, None);
            (0..length).fold(last, |rest, _| build(link, Some(rest), Some(last)))
        }
        (Some(only), None) if constructors.len() == 1 && nesting > 0 => {
            let field = |&field: &Sort| skeleton(executor, field, length, nesting - 1);
            let fields: Vec<_> = constructors[only].iter().map(field).collect();
            executor.terms.construct(sort, only, &fields)
        }
        _ => terms.fresh(sort),
    }
}
