//! Mending an input until it meets its preconditions.
//!
//! The input is only a wish. The preconditions are evaluated on a value with holes, and a hole is
//! filled when they look into it: with the constructor that was wished for, or after a failure
//! with another. Numbers and lengths stay unknown, comparisons narrow their ranges, and in the end
//! each takes the value nearest to its wish. So a valid input comes out as it went in.
//!
//! None of this is trusted. The monitored run judges whether an input is valid.

mod calls;
mod claims;
mod decisions;
mod evaluate;
mod heaps;
mod holes;
mod linear;
mod numbers;
mod operations;
mod survey;
mod value;

use std::rc::Rc;

use fastrand::Rng;
use refrain_eval::{Primitives, Sample};
use refrain_ir::{Program, VarId};
use rustc_hash::FxHashMap;

use crate::grammar::Grammar;
use crate::random::Random;
use decisions::Decisions;
use holes::Hole;
use numbers::Numbers;
pub use survey::Survey;
use value::{Kind, Scope, Value};

/// A function gives the length of a list if it does so for these, and looks at no element.
const TRIAL_LENGTHS: [usize; 4] = [0, 1, 2, 17];
const TRIAL_STEPS: usize = 2000;

/// Why an evaluation gave no value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    /// With the choices that it made, a precondition does not hold.
    False,
    /// It met code or a value that only the machine can run.
    Unknown,
    OutOfSteps,
}

type Found<T> = Result<T, Stop>;
type Want = Option<bool>;

/// How much work is left. A step is an expression evaluated, or a constraint revised.
#[derive(Clone, Copy)]
pub struct Steps(pub usize);

impl Steps {
    pub fn spend(&mut self, steps: usize) -> Result<(), Stop> {
        self.0 = self.0.saturating_sub(steps);
        if self.0 == 0 { Err(Stop::OutOfSteps) } else { Ok(()) }
    }
}

/// All that stays the same from one input to the next.
#[derive(Clone, Copy)]
pub struct Mender<'a> {
    pub program: &'a Program,
    pub grammar: &'a Grammar,
    pub random: &'a Random,
    pub survey: &'a Survey,
}

/// How far one mending may go.
pub struct Effort<'a> {
    pub steps: &'a mut Steps,
    pub most_steps: usize,
    pub retries: usize,
    /// With none, the result is the same each time, and as near to the wish as can be found.
    pub rng: Option<&'a mut Rng>,
}

struct Narrowing<'a> {
    program: &'a Program,
    grammar: &'a Grammar,
    random: &'a Random,
    survey: &'a Survey,
    primitives: Primitives<'a>,
    globals: FxHashMap<VarId, Value<'a>>,
    steps: Steps,
    /// Each evaluation starts from this seed, so that it can repeat the last.
    seed: Option<u64>,
    rng: Option<Rng>,
    decisions: Decisions,
    holes: Vec<Hole<'a>>,
    numbers: Numbers,
    /// Whether all that is still open is as it was wished, with no choice.
    is_settled: bool,
}

impl<'a> Mender<'a> {
    pub fn mend(self, wish: &'a [Sample], effort: Effort) -> Option<Vec<Sample>> {
        let Effort { steps, most_steps, retries, mut rng } = effort;
        let allowed = steps.0.min(most_steps);
        let mut narrowing = self.start(Steps(allowed), rng.as_mut().map(|rng| rng.u64(..)));
        let found = narrowing.search(wish, retries, rng);
        steps.0 -= allowed - narrowing.steps.0;
        found
    }

    pub fn counts(self, function: VarId) -> bool {
        let (known, mut narrowing) = (&self.program.builtins, self.start(Steps(TRIAL_STEPS), None));
        let element = Value::Foreign(Rc::new(Sample::Hidden("_")));
        let cons =
            |tail, _| Value::Block(Kind::Construct(known.cons), [element.clone(), tail].into());
        TRIAL_LENGTHS.into_iter().all(|length| {
            let list = (0..length).fold(Value::Block(Kind::Construct(known.nil), [].into()), cons);
            let function = narrowing.variable(function, &Scope::default());
            let result = function.and_then(|function| narrowing.apply(function, &[list], None));
            matches!(result, Ok(Value::Number(_, sum)) if sum.constant == length as i128)
        })
    }

    fn start(self, steps: Steps, seed: Option<u64>) -> Narrowing<'a> {
        let Mender { program, grammar, random, survey } = self;
        Narrowing {
            program,
            grammar,
            random,
            survey,
            primitives: Primitives::new(program),
            globals: FxHashMap::default(),
            steps,
            seed,
            rng: None,
            decisions: Decisions::default(),
            holes: Vec::new(),
            numbers: Numbers::default(),
            is_settled: true,
        }
    }
}

impl<'a> Narrowing<'a> {
    fn search(
        &mut self,
        wish: &'a [Sample],
        retries: usize,
        mut rng: Option<&mut Rng>,
    ) -> Option<Vec<Sample>> {
        // Known numbers wrap as they do in a run, which unknown ones never do.
        if self.require_all(wish, true).is_ok() {
            return Some(wish.to_vec());
        }
        for retry in 0..=retries {
            match self.attempt(wish) {
                Ok(input) => return Some(input),
                Err(Stop::OutOfSteps) => return None,
                Err(Stop::False | Stop::Unknown) => {}
            }
            let coincides = retry == 0 && self.decisions.coincide(rng.take());
            if !coincides && !self.decisions.backtrack() {
                return None;
            }
        }
        None
    }

    fn attempt(&mut self, wish: &'a [Sample]) -> Found<Vec<Sample>> {
        let inputs = self.require_all(wish, false)?;
        self.numbers.assign(self.rng.as_mut(), &mut self.steps)?;
        self.is_settled = true;
        self.samples(&inputs)
    }

    fn require_all(&mut self, wish: &'a [Sample], is_settled: bool) -> Found<Vec<Value<'a>>> {
        self.holes.clear();
        self.numbers = Numbers::default();
        (self.is_settled, self.rng) = (is_settled, self.seed.map(Rng::with_seed));
        let roots = self.grammar.roots.iter().zip(wish);
        let inputs: Vec<_> = roots.map(|(&ty, wish)| self.part(ty, Some(wish))).collect();
        for &(first, ty) in &self.survey.signatures {
            self.require_arguments(ty, inputs.get(first..).unwrap_or_default())?;
        }
        Ok(inputs)
    }

    /// For a random input, the options after the first come in a random order.
    fn choose_any(&mut self, first: usize, options: usize) -> usize {
        let turn = self.rng.as_mut().map_or(0, |rng| rng.usize(..options.max(2) - 1));
        match self.choose(0, options) {
            0 => first,
            tried => (first + 1 + (tried - 1 + turn) % (options - 1)) % options,
        }
    }

    fn choose(&mut self, first: usize, options: usize) -> usize {
        if self.is_settled || options == 1 { first } else { self.decisions.choose(first, options) }
    }
}
