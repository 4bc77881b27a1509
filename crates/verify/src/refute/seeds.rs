//! Valid inputs from the solver, for preconditions that the generator cannot meet by itself.

use refrain_eval::Sample;
use refrain_ir::VarId;
use refrain_logic::Term;
use refrain_solver::Value;

use super::model::Reader;
use super::smallest::symbolic;
use crate::Verifier;
use crate::prove::{Budget, Outcome, Prover};
use crate::symbolic::{Executor, Goal, Obligation};

const MOST_SEEDS: usize = 24;
const WORK: u64 = 2_000_000;

impl Verifier<'_> {
    /// Some arguments that a top-level function's preconditions allow, as far as the solver can
    /// tell. No two have the same numbers in them.
    pub fn seeds(&self, function: VarId) -> Vec<Vec<Sample>> {
        self.solved_inputs(function).unwrap_or_default()
    }

    fn solved_inputs(&self, function: VarId) -> Option<Vec<Vec<Sample>>> {
        let (program, definition) = (self.program, self.program[function].definition?);
        let shapes = refrain_testing::parameter_shapes(program, function);
        let least = refrain_testing::enumerate(program, &shapes, &[]).next()?;
        let mut prover = Prover::new(Executor::new(program, self.modes, self, definition, None));
        let (arguments, scope) = prover.executor.valid_arguments(function)?;
        let values: Vec<_> = (0..least.len()).map(|at| arguments.get(at).cloned()).collect();
        let site = program[function].span;
        let mut query =
            prover.query(&Obligation { scope, claim: Term::FALSE, goal: Goal::Unreachable, site });
        let (mut seeds, mut novelties) = (Vec::new(), Vec::new());
        while seeds.len() < MOST_SEEDS
            && prover.solver.work() < WORK
            && prover.decide(&mut query, &novelties, Budget::MODEL) == Outcome::Model
        {
            let seed = Reader::new(&mut prover).inputs(&values, &least);
            let mut leaves = Vec::new();
            for (argument, sample) in arguments.iter().zip(&seed) {
                symbolic(&mut prover.executor, sample, argument.term, &mut leaves);
            }
            novelties.push(some_change(&mut prover, &leaves));
            seeds.push(seed);
        }
        Some(seeds)
    }
}

/// That some leaf is not what it is in the solver's model.
fn some_change(prover: &mut Prover, leaves: &[Term]) -> Term {
    leaves.iter().fold(Term::FALSE, |others, &leaf| {
        let terms = &mut prover.executor.terms;
        let value = match prover.solver.value(terms, leaf) {
            Some(Value::Int(n)) => terms.int(n),
            Some(Value::Big(n)) => terms.big(n),
            Some(Value::Bool(true)) => Term::TRUE,
            Some(Value::Bool(false)) => Term::FALSE,
            _ => return others,
        };
        let same = terms.eq(leaf, value);
        let changed = terms.not(same);
        terms.or(others, changed)
    })
}
