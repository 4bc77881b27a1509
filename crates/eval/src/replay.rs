//! Running one definition on given inputs, with ghost code kept and every contract monitored.

mod ending;
mod inputs;
mod plan;
mod schedules;

use std::rc::Rc;

use refrain_diagnostics::Sources;
use refrain_ir::{ConstructorId, DefId, ExprId, Program, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::ending::Ending;
use crate::assemble::assemble;
use crate::blame::{Failure, Fault, Place};
use crate::code::Image;
use crate::lower::Lowering;
use crate::machine::Machine;
use crate::runtime::{Prophecies, Runtime};
use crate::schedule::{Schedule, Scheduler, Switch};
use crate::term::Term;
use crate::trace::{Lookouts, Observation};
use crate::value::{Block, Step, Stop, Value};
use crate::{Sample, Violation};

/// What to run.
#[derive(Clone, Debug)]
pub struct Call {
    pub definition: DefId,
    /// The variable to apply, once the definition has run. With none, only the definition runs.
    pub function: Option<VarId>,
    pub args: Vec<Sample>,
    /// A local function to call with these arguments as soon as it is bound.
    pub probe: Option<(VarId, Vec<Sample>)>,
}

impl Call {
    fn inputs(&self) -> impl Iterator<Item = &Sample> {
        self.args.iter().chain(self.probe.iter().flat_map(|(_, args)| args))
    }
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// It returned or raised, and broke nothing.
    Passed,
    /// An input cannot be built, or does not have the type that the function asks for.
    Discarded,
    /// It ran out of steps or memory, needed input, or reached broken code.
    Inconclusive,
    Violated(Box<Violation>),
}

/// Why a call was inconclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// It ran out of steps or memory.
    Steps,
    /// It needed input, a file or the environment.
    Outside,
    /// It needed a value that is taken on trust.
    NoCode,
    Stuck,
}

/// Runs calls on one program, which it compiles once and only as far as they reach.
pub struct Replayer<'a> {
    program: &'a Program,
    sources: &'a Sources,
    lowering: Lowering<'a>,
    image: Image,
    /// The function that runs each definition.
    initialisers: FxHashMap<DefId, Value>,
    plans: FxHashMap<DefId, Plan>,
    /// For a constructor that an input has used: the function that checks its fields, if any.
    field_checkers: FxHashMap<ConstructorId, Option<Value>>,
    /// For a function that has been called: what holds its inputs to a type that was inferred.
    type_checkers: FxHashMap<VarId, Option<Value>>,
    /// Applies a table.
    lookup: Value,
    /// Tried by each quantifier that has no range.
    pub witnesses: Vec<refrain_ir::Constant>,
    /// The function is given the value of the first of these arguments for the second too.
    pub alias: Option<[usize; 2]>,
    /// Whether an `assume_` whose exception ends the run is a violation.
    pub tests_assumptions: bool,
    /// The steps that all calls so far have taken.
    pub steps_taken: u64,
    /// That of the last call, if it was inconclusive.
    pub halt: Halt,
    /// The schedule to try before any other, and the seed of the random ones.
    pub first_schedule: Vec<Switch>,
    pub schedule_seed: u64,
    /// That of the current run, and how many choices the last one had.
    schedule: Schedule,
    choices: u64,
    keeps_ending: bool,
    last_ending: Option<Ending>,
}

/// What every call of one definition needs.
struct Plan {
    definition: DefId,
    /// The initialisers of all that it reaches, in order.
    dependencies: Vec<(DefId, Value)>,
    input_blame: Value,
    callee_blame: Value,
}

impl<'a> Replayer<'a> {
    /// `must_not_fail` picks the partial operations that are obligations.
    pub fn new(
        program: &'a Program,
        sources: &'a Sources,
        must_not_fail: &'a dyn Fn(ExprId) -> bool,
    ) -> Replayer<'a> {
        let mut lowering = Lowering::monitored(program, sources, must_not_fail);
        let mut image = Image::new(true);
        let lookup = assemble(program, &mut image, lowering.table_lookup());
        let (initialisers, plans, field_checkers, type_checkers) = Default::default();
        Replayer {
            program,
            sources,
            lowering,
            image,
            initialisers,
            plans,
            field_checkers,
            type_checkers,
            lookup,
            witnesses: Vec::new(),
            alias: None,
            tests_assumptions: false,
            steps_taken: 0,
            first_schedule: Vec::new(),
            schedule_seed: 0,
            schedule: Schedule::default(),
            choices: 0,
            keeps_ending: false,
            last_ending: None,
            halt: Halt::Stuck,
        }
    }

    /// A step is a call, a turn of a loop, or a word or so of a primitive's work.
    pub fn call(&mut self, call: &Call, steps: u64) -> Outcome {
        self.observed_call(call, steps).0
    }

    /// What a call that fails meets on its way. It compiles anew, so that other calls pay nothing.
    pub fn trace(&self, call: &Call, steps: u64) -> Vec<Observation> {
        let must_not_fail = self.lowering.must_not_fail.expect("a replay is monitored");
        let mut tracer = Replayer::new(self.program, self.sources, must_not_fail);
        tracer.lowering.lookouts = Some(Lookouts::of(self.program, call.definition));
        tracer.witnesses.clone_from(&self.witnesses);
        tracer.alias = self.alias;
        tracer.first_schedule.clone_from(&self.first_schedule);
        tracer.schedule_seed = self.schedule_seed;
        tracer.tests_assumptions = self.tests_assumptions;
        match tracer.observed_call(call, steps) {
            (Outcome::Violated(_), observations) => observations,
            _ => Vec::new(),
        }
    }

    fn observed_call(&mut self, call: &Call, steps: u64) -> (Outcome, Vec<Observation>) {
        refrain_diagnostics::stop_if_cancelled();
        self.lowering.checks_library |= self.program[call.definition].library;
        self.plan(call.definition);
        self.prepare_inputs(call);
        self.under_any_schedule(call, steps)
    }

    /// A run that has to guess how its loans end is made again, knowing that.
    fn foreseeing(
        &mut self,
        call: &Call,
        steps: u64,
        foreseen: Option<Prophecies>,
    ) -> (Outcome, Vec<Observation>) {
        let blames = &self.lowering.blames;
        let mut runtime = Runtime::replaying(self.program, self.sources, blames, steps);
        runtime.monitor.witnesses = self.witnesses.iter().map(Value::from_constant).collect();
        let is_first = foreseen.is_none();
        runtime.monitor.loans.foreseen = foreseen.unwrap_or_default();
        let plan = &self.plans[&call.definition];
        let mut machine = Machine::new(&self.image, runtime);
        machine.scheduler = Scheduler::new(self.schedule.clone(), true);
        let (tables, started, given, ending) = Default::default();
        let mut run = Run {
            replayer: self,
            plan,
            machine,
            tables,
            started,
            halt: Halt::Stuck,
            given,
            ending,
        };
        let outcome = run.outcome(call);
        let is_over = matches!(outcome, Outcome::Passed | Outcome::Violated(_));
        let prophecies = (is_first && is_over).then(|| run.machine.runtime.prophecies()).flatten();
        let steps_left = run.machine.runtime.steps_left;
        let observations = run.machine.runtime.monitor.recorder.observations(self.program);
        let (halt, ending) = (run.halt, run.ending.take());
        let choices = run.machine.scheduler.choices;
        drop(run);
        self.choices = choices;
        (self.halt, self.last_ending) = (halt, ending);
        self.steps_taken += steps - steps_left;
        match prophecies {
            Some(_) => self.foreseeing(call, steps, prophecies),
            None => (outcome, observations),
        }
    }

    fn plan(&mut self, definition: DefId) {
        if self.plans.contains_key(&definition) {
            return;
        }
        let mut reached = plan::reached(self.program, definition);
        for &id in &reached {
            if !self.initialisers.contains_key(&id) {
                let term = self.lowering.definition(id);
                let initialiser = self.compile(term);
                self.initialisers.insert(id, initialiser);
            }
        }
        reached.remove(&definition);
        let dependencies = reached.iter().map(|id| (*id, self.initialisers[id].clone())).collect();
        let place = Place { span: self.program[definition].span, compiled_in: definition };
        let [input_blame, callee_blame] =
            [Fault::Input, Fault::Callee].map(|fault| self.lowering.blames.add(fault, place));
        self.plans.insert(definition, Plan { definition, dependencies, input_blame, callee_blame });
    }

    fn prepare_inputs(&mut self, call: &Call) {
        call.function.into_iter().for_each(|function| self.prepare_function(function));
        let mut pending: Vec<_> = call.inputs().collect();
        while let Some(sample) = pending.pop() {
            pending.extend(sample.parts());
            if let Sample::Call(maker, _) = sample {
                self.program[maker.function].definition.into_iter().for_each(|id| self.plan(id));
                self.prepare_function(maker.function);
            }
            if let Sample::Construct(constructor, _) = *sample
                && !self.field_checkers.contains_key(&constructor)
            {
                let term = self.lowering.input_constructor(constructor, call.definition);
                let checker = term.map(|term| self.compile(term));
                self.field_checkers.insert(constructor, checker);
            }
        }
    }

    fn prepare_function(&mut self, function: VarId) {
        if !self.type_checkers.contains_key(&function) {
            let checker = self.lowering.declared_type(function).map(|term| self.compile(term));
            self.type_checkers.insert(function, checker);
        }
    }

    fn compile(&mut self, function: Term) -> Value {
        self.lowering.compile(&mut self.image, function)
    }
}

/// One call, on a machine of its own.
struct Run<'a> {
    replayer: &'a Replayer<'a>,
    plan: &'a Plan,
    machine: Machine<'a>,
    /// The block that was built for each table in the call.
    tables: FxHashMap<*const Sample, Rc<Block>>,
    /// The definitions that have run. Empty until an input needs one.
    started: FxHashSet<DefId>,
    halt: Halt,
    /// The arguments of the call.
    given: Vec<Value>,
    ending: Option<Ending>,
}

impl Run<'_> {
    fn outcome(&mut self, call: &Call) -> Outcome {
        let mut dependencies = self.plan.dependencies.iter();
        if let Some(stop) = dependencies.find_map(|(_, start)| self.machine.start(start).err()) {
            return self.halted(&stop);
        }
        let finished = self.perform(call);
        match self.keep_ending(finished) {
            Err(Stop::Raise(raised)) if self.replayer.tests_assumptions => {
                match self.machine.runtime.monitor.assumption.take() {
                    Some((exception, failure)) if exception.is(&raised) => {
                        self.judge(call, &failure)
                    }
                    _ => Outcome::Passed,
                }
            }
            Ok(_) | Err(Stop::Raise(_) | Stop::Exit(_)) => Outcome::Passed,
            Err(Stop::Failed(failure)) => self.judge(call, &failure),
            Err(stop) => self.halted(&stop),
        }
    }

    fn halted(&mut self, stop: &Stop) -> Outcome {
        self.halt = match stop {
            Stop::OutOfSteps | Stop::OutOfMemory => Halt::Steps,
            Stop::Outside => Halt::Outside,
            Stop::Missing(_) => Halt::NoCode,
            _ => Halt::Stuck,
        };
        Outcome::Inconclusive
    }

    fn perform(&mut self, call: &Call) -> Step {
        self.machine.runtime.monitor.probe = call.probe.as_ref().map(|(var, _)| *var);
        let initialiser = &self.replayer.initialisers[&call.definition];
        let finished = self.machine.start(initialiser).and_then(|_| match call.function {
            Some(var) => self.apply_to_inputs(var, self.machine.global(var)?, &call.args),
            None => Ok(Value::Unit),
        });
        match (finished, &call.probe) {
            (Err(Stop::Probed(function)), Some((var, args))) => {
                self.apply_to_inputs(*var, function, args)
            }
            (finished, _) => finished,
        }
    }

    fn apply_to_inputs(&mut self, var: VarId, function: Value, samples: &[Sample]) -> Step {
        let probe = self.machine.runtime.monitor.probe.take();
        let mut args = self.arguments(var, samples, None)?;
        if let Some([first, second]) = self.replayer.alias {
            args[second] = args[first].clone();
        }
        self.machine.runtime.monitor.probe = probe;
        let finished = self.apply(var, function, &args);
        self.given = args;
        finished
    }

    fn apply(&mut self, var: VarId, function: Value, args: &[Value]) -> Step {
        let blamed = |arg: &Value| [self.plan.input_blame.clone(), arg.clone()];
        let mut args: Vec<Value> = args.iter().flat_map(blamed).collect();
        match self.replayer.type_checkers.get(&var) {
            _ if args.is_empty() => Ok(function),
            Some(Some(checker)) => {
                args.splice(0..0, [self.plan.callee_blame.clone(), function]);
                self.machine.apply(checker.clone(), args)
            }
            _ => self.machine.apply(function, args),
        }
    }

    fn judge(&self, call: &Call, failure: &Failure) -> Outcome {
        let program = self.replayer.program;
        let Some(violation) = failure.violation(program) else { return Outcome::Discarded };
        // A table gives the same value each time, where a real function would make a unique one.
        let is_repeated = self.machine.runtime.monitor.lookups.len() > 1;
        if is_repeated && matches!(failure.blame.fault, Fault::Misuse(_)) {
            return Outcome::Discarded;
        }
        let (place, whole) = (failure.blame.place, program[call.definition].span);
        let mut running = std::iter::once(place).chain(self.machine.places()).map(|at| at.span);
        Outcome::Violated(Box::new(Violation {
            through: running.find(|&span| whole.contains(span)).unwrap_or(whole),
            wraps: self.machine.runtime.monitor.wraps.clone(),
            switches: self.machine.scheduler.switches.clone(),
            turns: self.machine.scheduler.turns.clone(),
            exercised: call.inputs().map(|input| self.exercised(input)).collect(),
            ..violation
        }))
    }
}
