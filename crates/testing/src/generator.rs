//! The arguments of a function, drawn from a tape so that they meet its preconditions.

use std::sync::OnceLock;

use fastrand::Rng;
use refrain_eval::Sample;
use refrain_ir::{Constant, Program, Shape, ShapeId, VarId};

use crate::grammar::Grammar;
use crate::narrow::{Effort, Mender, Steps, Survey};
use crate::random::Random;
use crate::tape::Tape;
use crate::{grow, spelling};

/// The steps of drawing one input, and of mending one wish.
const DRAW_STEPS: usize = 300_000;
const MEND_STEPS: usize = 4_000;
const MEND_STEPS_PER_NODE: usize = 500;
/// About how many steps the machine takes in the time of one step of mending.
const RUN_STEPS_PER_STEP: u64 = 4;
/// What a tape is charged for a search that takes all its steps.
pub(crate) const LONGEST_DRAW: u64 = RUN_STEPS_PER_STEP * DRAW_STEPS as u64;
const RETRIES: usize = 24;
/// The size of each wish in turn, in eighths of the size that was asked for.
const WISH_SIZES: [usize; 9] = [8, 4, 2, 1, 0, 2, 4, 2, 8];
/// No input is grown to more nodes than this.
const LARGEST_GROWN: usize = 70;
/// How often an input is drawn again for one with no large number, and the most bits of such a one.
const MILD_REDRAWS: usize = 8;
const MILD_BITS: u64 = 8;

pub struct Generator<'p> {
    pub(crate) program: &'p Program,
    pub(crate) grammar: Grammar,
    pub(crate) literals: Vec<Constant>,
    /// Each with the position of its first parameter.
    functions: Vec<(usize, VarId)>,
    /// These wait for the first random input, which most checks never need.
    random: OnceLock<Random>,
    survey: OnceLock<Survey>,
    solver: Option<Solver<'p>>,
    seeds: OnceLock<Vec<Vec<Sample>>>,
}

/// Gives inputs that are likely to be valid, and the same ones whenever it is asked.
type Solver<'p> = Box<dyn Fn() -> Vec<Vec<Sample>> + Send + Sync + 'p>;

/// The shape of each parameter that a function has, to the last arrow.
pub fn parameter_shapes(program: &Program, function: VarId) -> Vec<ShapeId> {
    let arrow = |shape: ShapeId| match program[shape] {
        Shape::Arrow(_, parameter, result) => Some((parameter, result)),
        _ => None,
    };
    let arrows = std::iter::successors(arrow(program[function].shape), |&(_, it)| arrow(it));
    arrows.map(|(parameter, _)| parameter).collect()
}

impl<'p> Generator<'p> {
    /// For the parameters of a top-level function, and then those of any local one inside it.
    pub fn new(program: &'p Program, functions: &[VarId], literals: &[Constant]) -> Self {
        let (mut shapes, mut placed) = (Vec::new(), Vec::new());
        for &function in functions {
            placed.push((shapes.len(), function));
            shapes.extend(parameter_shapes(program, function));
        }
        Generator { functions: placed, ..Generator::of_shapes(program, &shapes, literals) }
    }

    /// For values with no precondition.
    pub fn of_shapes(program: &'p Program, shapes: &[ShapeId], literals: &[Constant]) -> Self {
        let (grammar, literals) = (Grammar::new(program, shapes), literals.to_vec());
        let (functions, random, survey, solver, seeds) = Default::default();
        Generator { program, grammar, literals, functions, random, survey, solver, seeds }
    }

    /// Where no wish can be mended, one of these inputs is drawn. They are asked for at most once.
    pub fn with_seeds(self, seeds: impl Fn() -> Vec<Vec<Sample>> + Send + Sync + 'p) -> Self {
        Generator { solver: Some(Box::new(seeds)), ..self }
    }

    /// Whether each parameter's type has a value that can be built.
    pub fn has_inputs(&self) -> bool {
        self.grammar.roots.iter().all(|&ty| self.grammar.least_size(ty).is_some())
    }

    /// A valid input, if one is found. The tape is left holding that input and no more, so an edit
    /// that breaks a precondition turns into the nearest one that does not.
    pub fn draw(&self, tape: &mut Tape) -> Option<Vec<Sample>> {
        if !self.has_inputs() {
            return None;
        }
        let (size, steps) = (tape.size(), &mut Steps(DRAW_STEPS));
        let redraws = if tape.is_mild { MILD_REDRAWS } else { 0 };
        let input = match tape.rng() {
            Some(rng) => {
                let mut draw = || self.valid(rng, size, steps).or_else(|| self.seed(rng));
                let mild = (0..redraws).find_map(|_| draw().filter(|it| it.iter().all(is_mild)));
                mild.or_else(draw)
            }
            None => {
                let wish = spelling::read(&self.grammar, tape);
                if !self.has_preconditions() {
                    return Some(wish);
                }
                self.mend(&wish, None, steps)
            }
        };
        tape.spend(RUN_STEPS_PER_STEP * (DRAW_STEPS - steps.0) as u64);
        Some(spelling::write(&self.grammar, &input?, tape))
    }

    /// Puts an input on a tape. Gives `None` if the tape can only hold one that is like it.
    pub fn write(&self, input: &[Sample], tape: &mut Tape) -> Option<()> {
        (self.has_inputs() && spelling::write(&self.grammar, input, tape) == input).then_some(())
    }

    /// A random input that may break any precondition.
    pub(crate) fn wish(&self, rng: &mut Rng, size: usize) -> Vec<Sample> {
        self.random().draw(&self.grammar, rng, size).input()
    }

    pub(crate) fn valid(
        &self,
        rng: &mut Rng,
        size: usize,
        steps: &mut Steps,
    ) -> Option<Vec<Sample>> {
        if !self.has_preconditions() {
            return Some(self.wish(rng, size));
        }
        let mut target = None;
        WISH_SIZES.into_iter().find_map(|eighths| {
            let wish = self.wish(rng, size * eighths / 8);
            let target = *target.get_or_insert_with(|| grow::extent(&self.grammar, &wish));
            let found = self.mend(&wish, Some(rng), steps)?;
            let target = target.min(LARGEST_GROWN);
            Some(match 2 * grow::extent(&self.grammar, &found) < target {
                true => grow::grow(self.mender(self.survey()), found, target, rng, steps),
                false => found,
            })
        })
    }

    fn mend(
        &self,
        wish: &[Sample],
        rng: Option<&mut Rng>,
        steps: &mut Steps,
    ) -> Option<Vec<Sample>> {
        let size: usize = wish.iter().map(|it| crate::size(self.program, it)).sum();
        // A replay must have the steps to accept whatever was drawn.
        let most_steps =
            if rng.is_some() { MEND_STEPS + MEND_STEPS_PER_NODE * size } else { steps.0 };
        let effort = Effort { steps, most_steps, retries: RETRIES + size, rng };
        self.mender(self.survey()).mend(wish, effort)
    }

    /// A model may be of an unfinished unfolding, so it is only a wish too.
    fn seed(&self, rng: &mut Rng) -> Option<Vec<Sample>> {
        let seed = rng.choice(self.seeds.get_or_init(self.solver.as_ref()?))?;
        self.mend(seed, None, &mut Steps(DRAW_STEPS))
    }

    pub(crate) fn has_preconditions(&self) -> bool {
        !self.survey().signatures.is_empty()
    }

    fn random(&self) -> &Random {
        self.random.get_or_init(|| Random::new(&self.grammar, &self.literals))
    }

    fn survey(&self) -> &Survey {
        let counts = |survey: &Survey, function| self.mender(survey).counts(function);
        self.survey
            .get_or_init(|| Survey::new(self.program, &self.grammar, &self.functions, counts))
    }

    fn mender<'a>(&'a self, survey: &'a Survey) -> Mender<'a> {
        Mender { program: self.program, grammar: &self.grammar, random: self.random(), survey }
    }
}

fn is_mild(sample: &Sample) -> bool {
    match sample {
        Sample::Constant(Constant::Int(n)) => n.unsigned_abs() >> MILD_BITS == 0,
        Sample::Constant(Constant::Bigint(n)) => n.bits() <= MILD_BITS,
        _ => refrain_diagnostics::deep(|| sample.parts().into_iter().all(is_mild)),
    }
}
