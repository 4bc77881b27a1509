//! The sequences of inputs that a caller tries.

use fastrand::Rng;
use refrain_eval::Sample;
use refrain_ir::{Constant, Program, Scalar, ShapeId};
use rustc_hash::FxHashSet;

use crate::generator::Generator;
use crate::grammar::{Form, Grammar, Rule};
use crate::narrow::Steps;
use crate::scalars;
use crate::search::Search;

/// After this many small inputs, only one in [`SMALL_SHARE`] is small and the rest are random.
const SMALL_FIRST: usize = 200;
const SMALL_SHARE: usize = 3;
/// How far the cost of a small input may exceed the least.
const SMALL_RANGE: usize = 12;
const NOTABLE_COST: usize = 3;
/// So many inputs in a row that were all seen before mean that there are no others.
const MAX_REPEATS: usize = 300;
const SEED: u64 = 1;
/// How the size of random inputs grows.
const FIRST_SIZE: usize = 4;
const LAST_SIZE: usize = 16;
const TURNS_PER_SIZE: usize = 250;
/// Each turn saves steps for mending, which may start once there is a reserve. So a short search,
/// such as a true claim gets before its proof, does none.
const STEPS_PER_TURN: usize = 25;
const MENDING_RESERVE: usize = 15_000;
const VALID_TURNS: usize = 100;
const VALID_STEPS: usize = 1_000_000;

/// The [`Generator::inputs`] of values with no precondition.
pub fn enumerate<'p>(
    program: &'p Program,
    shapes: &[ShapeId],
    literals: &[Constant],
) -> impl Iterator<Item = Vec<Sample>> + use<'p> {
    Generator::of_shapes(program, shapes, literals).inputs()
}

impl<'p> Generator<'p> {
    /// Distinct inputs, always the same: small ones in order, with more and more random ones.
    /// Those are mended to meet the preconditions as often as a small allowance of steps lets them.
    pub fn inputs(self) -> impl Iterator<Item = Vec<Sample>> + use<'p> {
        let grammar = &self.grammar;
        let least: Option<usize> = grammar.roots.iter().map(|&ty| grammar.least_size(ty)).sum();
        let inputs = least.map(|least| {
            let mut small = small_inputs(&self.grammar, least, &self.literals);
            let (mut rng, mut steps) = (Rng::with_seed(SEED), Steps(0));
            let mut inputs = (0..).map(move |turn: usize| {
                let small_turn = turn < SMALL_FIRST || turn.is_multiple_of(SMALL_SHARE);
                let size = (FIRST_SIZE + turn / TURNS_PER_SIZE).min(LAST_SIZE);
                steps.0 += STEPS_PER_TURN;
                let can_mend = steps.0 > MENDING_RESERVE;
                (small_turn.then(|| small.next()).flatten())
                    .or_else(|| can_mend.then(|| self.valid(&mut rng, size, &mut steps))?)
                    .unwrap_or_else(|| self.wish(&mut rng, size))
            });
            let mut seen = FxHashSet::default();
            std::iter::from_fn(move || {
                inputs.by_ref().take(MAX_REPEATS).find(|input| seen.insert(input.clone()))
            })
        });
        inputs.into_iter().flatten()
    }

    /// Random inputs of rising size that all meet the preconditions, until an allowance is spent.
    /// There are none if there is no precondition.
    pub fn valid_inputs(self) -> impl Iterator<Item = Vec<Sample>> + use<'p> {
        let (mut rng, mut steps) = (Rng::with_seed(SEED), Steps(VALID_STEPS));
        let turns = if self.has_inputs() && self.has_preconditions() { VALID_TURNS } else { 0 };
        let draw = move |turn| {
            let size = rng.usize(..=LAST_SIZE * turn / VALID_TURNS + 1);
            (steps.0 > 0).then(|| self.valid(&mut rng, size, &mut steps))
        };
        (0..turns).map_while(draw).flatten()
    }
}

/// Inputs by rising cost, where a scalar costs more the less simple it is.
fn small_inputs(
    grammar: &Grammar,
    least: usize,
    literals: &[Constant],
) -> impl Iterator<Item = Vec<Sample>> + use<> {
    let rules = grammar.forms.iter().zip(&grammar.rules).map(|(form, rules)| match form {
        Form::Scalar(scalar) => scalar_rules(*scalar, literals),
        _ => rules.clone(),
    });
    let search = Search::new(rules.collect(), grammar.roots.clone(), least + SMALL_RANGE);
    (least..=least + SMALL_RANGE).flat_map(move |cost| search.clone().exactly(cost))
}

fn scalar_rules(scalar: Scalar, literals: &[Constant]) -> Vec<Rule> {
    let simple = scalars::simple(scalar).into_iter().zip((0..).map(|n: usize| n.div_ceil(2)));
    let notable = scalars::notable(scalar, literals).into_iter().map(|c| (c, NOTABLE_COST));
    simple.chain(notable).map(|(value, cost)| Rule::leaf(Sample::Constant(value), cost)).collect()
}

/// In order, every input of exactly this size whose leaves have their least values.
///
/// Only tuples and logical types are expanded. Any other part is a leaf.
pub fn skeletons(
    program: &Program,
    shapes: &[ShapeId],
    size: usize,
) -> impl Iterator<Item = Vec<Sample>> + use<> {
    let grammar = Grammar::new(program, shapes);
    let rules = grammar.forms.iter().enumerate().map(|(ty, form)| match form {
        Form::Tuple(_) => grammar.rules[ty].clone(),
        Form::Named(decl, _) if program[*decl].logical => grammar.rules[ty].clone(),
        _ => {
            let least = grammar.least(ty).zip(grammar.least_size(ty));
            least.into_iter().map(|(value, size)| Rule::leaf(value, size)).collect()
        }
    });
    Search::new(rules.collect(), grammar.roots.clone(), size).exactly(size)
}
