//! Asking the solver for the smallest model: fewest constructors first, then integers nearest zero.

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
use refrain_eval::Sample;
use refrain_ir::{Constant, MAX_INT};
use refrain_logic::{Sort, Term};
use refrain_solver::Value;

use super::model::Reader;
use super::{Refuter, Run, Target};
use crate::prove::{Budget, Failure, Outcome, Prover, Query};
use crate::symbolic::{Goal, Obligation, Val};

/// How many arrangements of constructors are tried for one obligation, and the largest.
const MOST_SKELETONS: usize = 60;
const LARGEST_SKELETON: usize = 12;
/// The search ends after this many models whose runs break nothing.
const MOST_FALSE_LEADS: usize = 6;
const MOST_UNKNOWNS: usize = 3;
/// The solver's work on making one counterexample smaller.
const MINIMISING_WORK: u64 = 1_000_000;
const SHORT_DESCENT_WORK: u64 = 60_000;

impl Refuter<'_> {
    /// Gives up once `work` is spent, unless there is a counterexample to make smaller.
    pub(super) fn ask_solver<'p>(
        &mut self,
        prover: &mut Prover<'p>,
        target: Target,
        failure: &Failure<'p>,
        work: u64,
    ) {
        let program = self.program;
        let (shapes, values) = (target.shapes(program), target.values(program, failure));
        let Some(least) = refrain_testing::enumerate(program, &shapes, &[]).next() else { return };
        let conjunct = match failure.obligation.goal {
            Goal::Predicate(conjunct, _) => Some(conjunct),
            _ => None,
        };
        let mut faults = vec![(failure.obligation.site, conjunct)];

        // Any model at all bounds the search, and may be too large for the search to reach.
        let (mut query, start) = (failure.query.clone(), prover.solver.work());
        if failure.outcome == Outcome::Model
            && prover.decide(&mut query, &[], Budget { rounds: 0, ..Budget::PROOF })
                == Outcome::Model
        {
            self.replayer.witnesses = prover.witnesses(&query);
            let inputs = Reader::new(prover).inputs(&values, &least);
            if let Run::Broke(fault) = self.run_chosen(target, &inputs) {
                faults.push(fault);
            }
        }

        let sized = |size| {
            refrain_testing::skeletons(program, &shapes, size).map(move |skeleton| (size, skeleton))
        };
        let mut false_leads = 0;
        let skeletons = (0..=LARGEST_SKELETON).flat_map(sized).take(MOST_SKELETONS);
        for (tried, (size, skeleton)) in skeletons.enumerate() {
            let found = faults.iter().filter_map(|fault| self.found.get(fault));
            let sizes = found.map(|best| {
                best.inputs.iter().map(|input| refrain_testing::size(program, input)).sum()
            });
            let best: Option<usize> = sizes.min();
            let work = if best.is_some() { MINIMISING_WORK } else { work };
            if best.is_some_and(|best| best < size)
                || false_leads == MOST_FALSE_LEADS
                || (tried > 0 && prover.solver.work() > start + work)
            {
                return;
            }
            match self.try_skeleton(prover, target, &failure.obligation, &values, &skeleton) {
                Some(Run::Broke(fault)) => faults.push(fault),
                Some(Run::Harmless | Run::Inconclusive) => false_leads += 1,
                None => {}
            }
        }
    }

    /// Runs the least model whose inputs have these constructors, if there is one.
    fn try_skeleton<'p>(
        &mut self,
        prover: &mut Prover<'p>,
        target: Target,
        obligation: &Obligation<'p>,
        values: &[Option<Val<'p>>],
        skeleton: &[Sample],
    ) -> Option<Run> {
        let mut leaves = Vec::new();
        let scope = prover.executor.within(obligation.scope.clone(), |executor| {
            executor.scope.path = Term::TRUE;
            for (value, sample) in values.iter().zip(skeleton) {
                let Some(value) = value else { continue };
                let term = symbolic(executor, sample, value.term, &mut leaves);
                let same = executor.terms.eq(value.term, term);
                executor.learn(same);
                executor.assume_throughout(Val { term, ..value.clone() });
            }
            executor.scope.path = obligation.scope.path;
            executor.scope.clone()
        });
        let query = prover.query(&Obligation { scope, ..obligation.clone() });
        let mut search = Descent { prover, query, fixed: Vec::new(), unknowns: 0 };
        if !search.allows(Term::TRUE) {
            return (search.unknowns > 0).then_some(Run::Inconclusive);
        }
        let mut leaves = leaves.into_iter();
        let mut descend = |most_work| {
            let most_work = search.prover.solver.work() + most_work;
            while search.prover.solver.work() < most_work
                && let Some(leaf) = leaves.next()
            {
                search.minimise(leaf)?;
            }
            self.replayer.witnesses = search.prover.witnesses(&search.query);
            let inputs = Reader::new(search.prover).inputs(values, skeleton);
            Some((self.run_chosen(target, &inputs), leaves.len()))
        };
        // A long descent is only worth it from a model that is known to break something.
        match descend(SHORT_DESCENT_WORK)? {
            (broke @ Run::Broke(_), 1..) => Some(descend(MINIMISING_WORK).map_or(broke, |it| it.0)),
            (run, _) => Some(run),
        }
    }
}

/// The constructors of `sample` over the parts of `whole`, noting the parts that are numbers.
pub(super) fn symbolic(
    executor: &mut crate::symbolic::Executor,
    sample: &Sample,
    whole: Term,
    leaves: &mut Vec<Term>,
) -> Term {
    let (program, sort) = (executor.program, executor.terms.sort(whole));
    let is_mutable = |index: usize| matches!(sample, Sample::Construct(id, _) if program[*id].fields[index].mutable);
    let (tag, parts) = match sample {
        Sample::Tuple(parts) => (0, parts),
        Sample::Construct(id, parts) if program[program[*id].owner].logical => {
            (program[*id].tag, parts)
        }
        Sample::Constant(Constant::String(_)) | Sample::Iarray(_) | Sample::Array(_) => {
            leaves.push(executor.length(whole));
            return whole;
        }
        Sample::Constant(Constant::Int(_) | Constant::Bigint(_) | Constant::Bool(_)) => {
            // An integer may also stand for a value of a type variable.
            leaves.extend((sort.is_number() || sort == Sort::BOOL).then_some(whole));
            return whole;
        }
        _ => return whole,
    };
    let part = |(index, part)| {
        let selected = executor.terms.select(tag, index, whole);
        if !is_mutable(index) {
            return symbolic(executor, part, selected, leaves);
        }
        // The field's own term is only an address.
        if let (Sample::Construct(id, _), Sample::Constant(Constant::Int(_))) = (sample, part) {
            leaves.extend(executor.input_field(whole, *id, index, Sort::INT));
        }
        selected
    };
    let fields: Vec<_> = parts.iter().enumerate().map(part).collect();
    executor.terms.construct(sort, tag, &fields)
}

/// Fixes the leaves of a model one by one, each at the least value that it can have.
struct Descent<'a, 'p> {
    prover: &'a mut Prover<'p>,
    query: Query,
    fixed: Vec<Term>,
    /// Each costs a whole budget, so after a few the rest is left to shrinking by runs.
    unknowns: usize,
}

impl Descent<'_, '_> {
    fn allows(&mut self, condition: Term) -> bool {
        let extra = [&self.fixed[..], &[condition]].concat();
        let outcome = self.prover.decide(&mut self.query, &extra, Budget::MODEL);
        self.unknowns += usize::from(outcome == Outcome::Unknown);
        outcome == Outcome::Model
    }

    /// Starts and ends with a model in the solver, unless it gives `None`.
    fn minimise(&mut self, leaf: Term) -> Option<()> {
        let choices = match self.value(leaf)? {
            Value::Bool(_) => [Term::FALSE, Term::TRUE],
            _ => {
                let magnitude = self.least_magnitude(leaf)?;
                [self.literal(leaf, magnitude.clone()), self.literal(leaf, -magnitude)]
            }
        };
        let choices = choices.map(|choice| self.prover.executor.terms.eq(leaf, choice));
        let chosen = choices.into_iter().find(|&choice| self.allows(choice))?;
        self.fixed.push(chosen);
        Some(())
    }

    fn least_magnitude(&mut self, leaf: Term) -> Option<BigInt> {
        let (mut low, mut high) = (BigInt::zero(), self.magnitude(leaf)?);
        let mut step = 0;
        while low < high && self.unknowns < MOST_UNKNOWNS {
            // Most answers are tiny, or sit on the boundary that the model found; then square upwards.
            let probe: BigInt = match step {
                0 => BigInt::zero(),
                1 => &high - 1,
                _ => (&low * &low).min((&low + &high) / 2),
            };
            step += 1;
            let (below, above) = (self.literal(leaf, -&probe), self.literal(leaf, probe.clone()));
            let terms = &mut self.prover.executor.terms;
            let (below, above) = (terms.le(below, leaf), terms.le(leaf, above));
            let within = terms.and(below, above);
            if self.allows(within) {
                high = self.magnitude(leaf)?.min(probe);
            } else {
                low = probe + 1;
            }
        }
        Some(high)
    }

    fn value(&mut self, leaf: Term) -> Option<Value> {
        self.prover.solver.value(&self.prover.executor.terms, leaf)
    }

    fn magnitude(&mut self, leaf: Term) -> Option<BigInt> {
        match self.value(leaf)? {
            Value::Int(value) => Some(BigInt::from(value).abs()),
            Value::Big(value) => Some(value.abs()),
            _ => None,
        }
    }

    /// The magnitude of `min_int`, which is no `int`, stands for `min_int` itself.
    fn literal(&mut self, leaf: Term, value: BigInt) -> Term {
        let terms = &mut self.prover.executor.terms;
        match value.to_i64().filter(|_| terms.sort(leaf) == Sort::INT) {
            Some(value) => terms.int(if value > MAX_INT { -value } else { value }),
            None => terms.big(value),
        }
    }
}
