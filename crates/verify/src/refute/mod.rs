//! Looking for the smallest input whose run breaks a definition. Nothing here is trusted: a model
//! is only a hint, and only a monitored run makes a refutation.

mod aliases;
mod expand;
mod heaps;
mod large;
mod long;
mod model;
mod premise;
mod seeds;
mod smallest;
mod tested;

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::{Sources, Span};
use refrain_eval::{Call, Observation, Outcome, Replayer, Sample, Violation};
use refrain_ir::{Constant, DefId, ExprId, ExprKind, Node, PatternKind, Program, ShapeId, VarId};
use refrain_testing::Generator;
use rustc_hash::FxHashMap;

use crate::prove::{Failure, Prover};
use crate::symbolic::{Earlier, Goal, Input, Obligation, Val};

pub use tested::{Obstacle, Replayed, Tested, Trials, replay_calls};

/// The steps of a run on an input from the solver, and of one on an enumerated input.
const MODEL_STEPS: u64 = 2_000_000;
const SMALL_STEPS: u64 = 30_000;
/// How many inputs are enumerated before the solver is asked.
const FIRST_INPUTS: usize = 200;
/// They stop early if this many have been tried, and no run has ended.
const FIRST_ENDLESS: usize = 3;
/// Once an input has broken something, they go on for this many steps in search of other faults.
const FURTHER_STEPS: u64 = 30_000;

/// The steps of all the runs that shrink one input.
const SHRINKING_STEPS: u64 = 3_000_000;
/// A search gives up after this many runs that do not end.
const MOST_INCONCLUSIVE: usize = 40;
/// Cutting an input down takes a run for each argument of a curried function in it.
const MOST_CUTS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Cheap enough to waste on a true claim that is waiting for an induction.
    Quick,
    /// For a claim that has no proof.
    Deep,
}

/// What one phase may spend on a definition while it finds nothing.
struct Allowance {
    inputs: usize,
    steps: u64,
    solver_work: u64,
}

impl Phase {
    fn allowance(self) -> Allowance {
        match self {
            Phase::Quick => Allowance { inputs: 500, steps: 200_000, solver_work: 40_000 },
            Phase::Deep => Allowance { inputs: 20_000, steps: 2_000_000, solver_work: 500_000 },
        }
    }
}

/// What is called: a top-level function, and perhaps a local one inside it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub function: Option<VarId>,
    pub local: Option<VarId>,
    /// The value of the first of these arguments is given for the second too.
    pub alias: Option<[usize; 2]>,
}

pub struct Refutation {
    pub target: Target,
    /// The arguments of the function, then those of the local one.
    pub inputs: Vec<Sample>,
    pub violation: Violation,
    /// Empty until the input is final.
    pub trace: Vec<Observation>,
}

/// Tells one broken obligation from another.
type Fault = (Span, Option<ExprId>);

fn fault_of(violation: &Violation) -> Fault {
    (violation.site, violation.conjunct.as_ref().map(|(conjunct, _)| *conjunct))
}

enum Run {
    Broke(Fault),
    /// The input is not a counterexample.
    Harmless,
    Inconclusive,
}

pub struct Refuter<'p> {
    program: &'p Program,
    earlier: &'p dyn Earlier,
    definition: DefId,
    replayer: Replayer<'p>,
    literals: Vec<Constant>,
    /// For each target, the generated inputs that are still to come.
    streams: FxHashMap<Target, Stream<'p>>,
    /// The steps that a run on a chosen input may take. They fall once such a run has not ended.
    patience: u64,
    found: IndexMap<Fault, Refutation>,
}

struct Stream<'p> {
    inputs: Box<dyn Iterator<Item = Vec<Sample>> + 'p>,
    tried: usize,
    inconclusive: usize,
}

/// Whether a run could show that the obligation is false. None shows that code does not end.
pub fn is_runnable(obligation: &Obligation) -> bool {
    !matches!(
        obligation.goal,
        Goal::Decreases(_) | Goal::Turn(_) | Goal::Endless(_) | Goal::SafeFor(..)
    ) && !matches!(obligation.goal, Goal::Cost(excess) if excess.doubt.is_lack_of_knowledge()
    )
}

/// The shape of each parameter that a function has, to the last arrow.
pub fn parameter_shapes(program: &Program, function: Option<VarId>) -> Vec<ShapeId> {
    function.map_or_else(Vec::new, |var| refrain_testing::parameter_shapes(program, var))
}

impl Target {
    fn shapes(self, program: &Program) -> Vec<ShapeId> {
        [parameter_shapes(program, self.function), parameter_shapes(program, self.local)].concat()
    }

    /// The symbolic value of each input, where the failure's scope has one.
    fn values<'p>(self, program: &Program, failure: &Failure<'p>) -> Vec<Option<Val<'p>>> {
        let inputs = &failure.obligation.scope.inputs;
        let padded = |function, input: &Option<Input<'p>>| {
            let given = input
                .iter()
                .flat_map(|input| input.arguments.reverse().iter().cloned().collect::<Vec<_>>());
            let count = parameter_shapes(program, function).len();
            given.map(Some).chain(std::iter::repeat(None)).take(count).collect::<Vec<_>>()
        };
        [padded(self.function, &inputs.outermost), padded(self.local, &inputs.local)].concat()
    }
}

impl<'p> Refuter<'p> {
    pub fn new(
        program: &'p Program,
        sources: &'p Sources,
        must_not_fail: &'p dyn Fn(ExprId) -> bool,
        earlier: &'p dyn Earlier,
        definition: DefId,
    ) -> Self {
        let (replayer, literals) =
            (Replayer::new(program, sources, must_not_fail), literals(program, definition));
        let (streams, found) = Default::default();
        Refuter {
            program,
            earlier,
            definition,
            replayer,
            literals,
            streams,
            patience: MODEL_STEPS,
            found,
        }
    }

    /// Whether the first few inputs break the function that holds the obligation.
    pub fn breaks(&mut self, obligation: &Obligation) -> bool {
        let Some(target) = self.target(obligation, false) else { return false };
        self.enumerate(target, FIRST_INPUTS, Phase::Quick.allowance().steps);
        self.found.values().any(|found| found.target == target)
    }

    /// One refutation for each obligation that some run breaks.
    pub fn search<'q>(
        &mut self,
        prover: &mut Prover<'q>,
        failures: &[Failure<'q>],
        phase: Phase,
    ) -> Vec<Refutation> {
        // What waits for another definition to be mended gets a short search.
        let is_held_up = failures.iter().all(|failure| failure.needs_failed_definition);
        if is_held_up && phase == Phase::Deep {
            return Vec::new();
        } else if is_held_up {
            self.patience = SMALL_STEPS;
        }
        for through_local in [false, true] {
            let aimed: Vec<_> = failures
                .iter()
                .filter_map(|it| Some((self.target(&it.obligation, through_local)?, it)))
                .collect();
            self.attack(prover, &aimed, phase);
            if self.found.is_empty() && !through_local && phase == Phase::Quick {
                let program = self.program;
                let aliased = aimed.iter().flat_map(|&(target, failure)| {
                    target.aliased(program, failure).into_iter().map(move |it| (it, failure))
                });
                self.attack(prover, &aliased.collect::<Vec<_>>(), phase);
            }
            if !self.found.is_empty() {
                break;
            }
        }
        self.refutations()
    }

    /// Tries ever dearer sources of inputs, until one breaks something.
    fn attack<'q>(
        &mut self,
        prover: &mut Prover<'q>,
        aimed: &[(Target, &Failure<'q>)],
        phase: Phase,
    ) {
        let Allowance { inputs, steps, solver_work } = phase.allowance();
        let targets: IndexSet<Target> = aimed.iter().map(|&(target, _)| target).collect();
        let generate = |this: &mut Self, inputs, steps| {
            for &target in &targets {
                this.enumerate(target, inputs, steps / targets.len() as u64);
            }
        };
        generate(self, FIRST_INPUTS, self.patience.max(steps));

        for &(target, failure) in aimed {
            self.ask_solver(prover, target, failure, solver_work / aimed.len() as u64);
        }
        if self.found.is_empty() {
            generate(self, inputs, steps);
        }
        if phase == Phase::Quick {
            targets.iter().for_each(|&target| self.try_valid_inputs(target));
        }
        let is_of_cost = |it: &&(_, &Failure)| matches!(it.1.obligation.goal, Goal::Cost(_));
        if let Some(&(target, _)) = aimed.iter().find(is_of_cost)
            && phase == Phase::Quick
            && self.found.is_empty()
        {
            self.try_large_inputs(target);
        }
        for &(target, failure) in aimed {
            if phase == Phase::Deep && self.found.is_empty() {
                self.try_long_inputs(prover, target, failure, aimed.len() as u64);
            }
        }
    }

    fn target(&self, obligation: &Obligation, through_local: bool) -> Option<Target> {
        let program = self.program;
        let inputs = &is_runnable(obligation).then_some(obligation)?.scope.inputs;
        let bindings = program[self.definition].bindings();
        let holder =
            bindings.iter().rfind(|b| program[b.pattern].span.start <= obligation.site.start);
        let function = inputs.outermost.as_ref().map(|input| input.function);
        let function = function.or_else(|| program.bound_var(holder?));
        let local = if through_local { Some(inputs.local.as_ref()?.function) } else { None };
        self.runnable(function, local)
    }

    /// Tries each function of the definition on generated inputs, with no help from the solver.
    pub fn test(&mut self) -> Vec<Refutation> {
        let program = self.program;
        for binding in program[self.definition].bindings() {
            if let Some(target) = self.runnable(program.bound_var(binding), None) {
                let Allowance { inputs, steps, .. } = Phase::Quick.allowance();
                self.enumerate(target, inputs, steps);
                self.try_valid_inputs(target);
            }
        }
        self.refutations()
    }

    /// Hands over what was found, each shrunk and with the trace of its run.
    fn refutations(&mut self) -> Vec<Refutation> {
        for fault in self.found.keys().copied().collect::<Vec<_>>() {
            self.shrink(fault);
        }
        let found = std::mem::take(&mut self.found);
        let traced = |found: Refutation| {
            self.replayer.alias = found.target.alias;
            let trace =
                self.replayer.trace(&self.call_of(found.target, &found.inputs), MODEL_STEPS);
            Refutation { trace, ..found }
        };
        found.into_values().map(traced).collect()
    }

    fn runnable(&self, function: Option<VarId>, local: Option<VarId>) -> Option<Target> {
        let function = function.filter(|&f| !parameter_shapes(self.program, Some(f)).is_empty());
        let target = Target { function, local, alias: None };
        self.partial_claims(target).map(|_| target)
    }

    /// The inputs that count only as far as a run calls them, or `None` if no run counts.
    fn partial_claims(&self, target: Target) -> Option<Vec<usize>> {
        let (program, mut found) = (self.program, Vec::new());
        let nodes = program.descendants(Node::Definition(self.definition));
        for binding in nodes.flat_map(|node| program.bindings_at(node)) {
            let first = match program.bound_var(binding) {
                var @ Some(_) if var == target.function => 0,
                var @ Some(_) if var == target.local => {
                    parameter_shapes(program, target.function).len()
                }
                _ => continue,
            };
            found.extend(premise::partial_claims(program, binding)?.iter().map(|at| first + at));
        }
        Some(found)
    }

    fn run(&mut self, target: Target, inputs: &[Sample], steps: u64) -> Run {
        let mut inputs = inputs.to_vec();
        match self.checked_call(target, &mut inputs, steps) {
            Outcome::Passed | Outcome::Discarded => Run::Harmless,
            Outcome::Inconclusive => Run::Inconclusive,
            Outcome::Violated(violation) => self.record(target, &inputs, *violation),
        }
    }

    /// Runs again on what the last run checked of its inputs, until that is all of them.
    fn checked_call(&mut self, target: Target, inputs: &mut [Sample], steps: u64) -> Outcome {
        for _ in 0..MOST_CUTS {
            let violation = match self.call(target, inputs, steps) {
                Outcome::Violated(violation) => violation,
                other => return other,
            };
            let mut unchecked = Vec::new();
            if violation.exercised != inputs {
                unchecked = self.partial_claims(target).unwrap_or_default();
                unchecked.retain(|&at| violation.exercised.get(at) != inputs.get(at));
            }
            if unchecked.is_empty() {
                return Outcome::Violated(violation);
            }
            unchecked.into_iter().for_each(|at| inputs[at] = violation.exercised[at].clone());
        }
        Outcome::Inconclusive
    }

    fn call(&mut self, target: Target, inputs: &[Sample], steps: u64) -> Outcome {
        self.replayer.alias = target.alias;
        self.replayer.call(&self.call_of(target, inputs), steps)
    }

    fn call_of(&self, target: Target, inputs: &[Sample]) -> Call {
        let (args, local_args) =
            inputs.split_at(parameter_shapes(self.program, target.function).len());
        let probe = target.local.map(|local| (local, local_args.to_vec()));
        Call { definition: self.definition, function: target.function, args: args.to_vec(), probe }
    }

    fn record(&mut self, target: Target, inputs: &[Sample], violation: Violation) -> Run {
        // Code that is proved breaks nothing unless this definition made it; other code may.
        if violation.within != self.definition && !self.earlier.holds(violation.within) {
            return Run::Harmless;
        }
        let fault = fault_of(&violation);
        let is_smaller = |best: &Refutation| {
            best.target == target
                && refrain_testing::compare(self.program, inputs, &best.inputs).is_lt()
        };
        if self.found.get(&fault).is_none_or(is_smaller) {
            self.found.insert(
                fault,
                Refutation { target, inputs: inputs.to_vec(), violation, trace: Vec::new() },
            );
        }
        Run::Broke(fault)
    }

    /// Runs an input that came from the solver, or from shrinking.
    fn run_chosen(&mut self, target: Target, inputs: &[Sample]) -> Run {
        let mut known = self.found.iter();
        if let Some((&fault, _)) = known.find(|(_, it)| it.target == target && it.inputs == inputs)
        {
            return Run::Broke(fault);
        }
        let (steps, before) = (self.patience, self.replayer.steps_taken);
        let run = self.run(target, inputs, steps);
        if matches!(run, Run::Inconclusive) {
            let wasted = self.replayer.steps_taken - before;
            self.patience = (steps - wasted).max(SMALL_STEPS);
        }
        run
    }

    fn generator(&self, target: Target) -> Generator<'p> {
        let functions: Vec<VarId> = target.function.into_iter().chain(target.local).collect();
        Generator::new(self.program, &functions, &self.literals)
    }

    /// Goes on through a target's generated inputs, until it has had `count` or `steps` are spent.
    fn enumerate(&mut self, target: Target, count: usize, steps: u64) {
        let mut stream = self.streams.remove(&target).unwrap_or_else(|| Stream {
            inputs: Box::new(self.generator(target).inputs()),
            tried: 0,
            inconclusive: 0,
        });
        let mut most_steps = self.replayer.steps_taken + steps;
        // If no short run has ended, the solver's input and its longer run are the better bet.
        let is_in_vain = |it: &Stream| {
            count == FIRST_INPUTS && it.tried >= FIRST_ENDLESS && it.inconclusive == it.tried
        };
        while stream.tried < count
            && !is_in_vain(&stream)
            && stream.inconclusive < MOST_INCONCLUSIVE
            && self.replayer.steps_taken < most_steps
            && (stream.tried < FIRST_INPUTS || self.found.is_empty())
            && let Some(input) = stream.inputs.next()
        {
            stream.tried += 1;
            let run = self.run(target, &input, SMALL_STEPS);
            match run {
                Run::Inconclusive => stream.inconclusive += 1,
                Run::Broke(_) => {
                    most_steps = most_steps.min(self.replayer.steps_taken + FURTHER_STEPS);
                }
                Run::Harmless => {}
            }
        }
        self.streams.insert(target, stream);
    }

    /// Few of the enumerated inputs meet the invariant of a data structure, and these all do.
    fn try_valid_inputs(&mut self, target: Target) {
        let most_steps = self.replayer.steps_taken + Phase::Quick.allowance().steps;
        let mut inputs = self.generator(target).valid_inputs();
        while self.found.is_empty()
            && self.replayer.steps_taken < most_steps
            && let Some(input) = inputs.next()
        {
            self.run(target, &input, SMALL_STEPS);
        }
    }

    fn shrink(&mut self, fault: Fault) {
        let Refutation { target, inputs, .. } = &self.found[&fault];
        let (target, inputs) = (*target, inputs.clone());
        let most_steps = self.replayer.steps_taken + SHRINKING_STEPS;
        refrain_testing::shrink(self.generator(target), inputs, &mut |inputs| {
            self.replayer.steps_taken < most_steps
                && matches!(self.run_chosen(target, inputs), Run::Broke(found) if found == fault)
        });
    }
}

/// The constants in a definition and in the user's definitions that it names: bugs gather there.
fn literals(program: &Program, definition: DefId) -> Vec<Constant> {
    let used = program.dependencies(definition).into_iter().filter(|&used| !program[used].library);
    let nodes = [definition]
        .into_iter()
        .chain(used)
        .flat_map(|id| program.descendants(Node::Definition(id)));
    let constant = |node| match node {
        Node::Expr(id) => match &program[id].kind {
            ExprKind::Constant(constant) => Some(constant.clone()),
            _ => None,
        },
        Node::Pattern(id) => match &program[id].kind {
            PatternKind::Constant(constant) => Some(constant.clone()),
            _ => None,
        },
        Node::Definition(_) | Node::Type(_) => None,
    };
    nodes.filter_map(constant).collect::<IndexSet<_>>().into_iter().take(64).collect()
}
