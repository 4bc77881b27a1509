//! A specification as a property: many generated calls of one function, or one that was saved.

use refrain_diagnostics::{Diagnostic, Sources};
use refrain_eval::{Call, Halt, Outcome, Replayer, Sample, Switch, Violation, ViolationKind};
use refrain_ir::{DefId, ExprId, Program};
use refrain_modes::Modes;
use refrain_testing::{Campaign, Generator, Subject, Tape, Trial, Verdict};

use super::{Fault, Refutation, Refuter, Target, fault_of, literals};
use crate::report::Reporter;
use crate::symbolic::Earlier;
use crate::{Callee, Verifier};

/// How many inputs are run again to learn why none passed.
const INQUIRIES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub struct Trials {
    pub seed: u64,
    pub cases: usize,
    /// What one run may take.
    pub steps: u64,
}

impl Default for Trials {
    fn default() -> Trials {
        Trials { seed: 0, cases: Campaign::DEFAULT_CASES, steps: 1_000_000 }
    }
}

/// What came of testing one function. The counts are of distinct inputs.
#[derive(Debug, Default)]
pub struct Tested {
    /// Those that ran to the end, a failing one included.
    pub cases: usize,
    pub discarded: usize,
    pub cut_off: usize,
    /// The first call that was cut off, as source.
    pub long_call: Option<String>,
    pub failure: Option<Diagnostic>,
    /// Why no case could run, if that is no fault of its preconditions.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Halt(Halt),
    /// No value of some parameter's type can be built.
    NoInputs,
    /// See `premise`.
    UniversalPremise,
}

/// What came of a call that was saved.
#[derive(Debug)]
pub enum Replayed {
    Failed(Box<Diagnostic>),
    Passed,
    /// Its arguments break a precondition.
    Misfit,
    Halted(Halt),
}

impl Verifier<'_> {
    /// Runs on the current thread pool.
    pub fn test_property(&self, callee: Callee, trials: Trials) -> Tested {
        let (program, target) =
            (self.program, Target { function: callee.function, local: None, alias: None });
        let must_not_fail = |operation| self.modes.must_not_fail(operation);
        let mut generator =
            Generator::new(program, callee.function.as_slice(), &literals(program, callee.code));
        if let Some(function) = callee.function {
            generator = generator.with_seeds(move || self.seeds(function));
        }
        let subject = || {
            let mut refuter =
                Refuter::new(program, self.sources, &must_not_fail, self, callee.definition);
            refuter.replayer.tests_assumptions = true;
            refuter.replayer.schedule_seed = trials.seed;
            Property { refuter, generator: &generator, target, steps: trials.steps }
        };
        let mut property = subject();
        let hindered = |obstacle| Tested { obstacle: Some(obstacle), ..Tested::default() };
        if !generator.has_inputs() {
            return hindered(Obstacle::NoInputs);
        } else if callee.function.is_some() && property.refuter.partial_claims(target).is_none() {
            return hindered(Obstacle::UniversalPremise);
        }

        let report = Campaign { seed: trials.seed, cases: trials.cases }.run(&subject);
        let refutation = report.failure.and_then(|it| property.refutation(&it.input));
        let cases = report.passed + usize::from(refutation.is_some());
        let reporter = Reporter { program, sources: self.sources, definition: callee.code };
        let long_call = callee.function.zip(report.first_cut_off);
        let halt = (cases == 0 && report.cut_off == 0).then(|| property.halt(trials.seed));
        Tested {
            cases,
            discarded: report.discarded,
            cut_off: report.cut_off,
            long_call: long_call.map(|(function, args)| reporter.call_text(function, &args)),
            failure: refutation.map(|it| reporter.tested(&it, self.culprit(callee, &it.violation))),
            obstacle: halt.flatten().map(Obstacle::Halt),
        }
    }

    /// Code that is proved breaks nothing unless its caller made it; other code may.
    fn culprit(&self, callee: Callee, violation: &Violation) -> DefId {
        let is_at_fault =
            violation.kind == ViolationKind::Assumption || !self.holds(violation.within);
        if is_at_fault { violation.within } else { callee.code }
    }
}

struct Property<'p> {
    refuter: Refuter<'p>,
    generator: &'p Generator<'p>,
    target: Target,
    steps: u64,
}

impl Property<'_> {
    fn refutation(&mut self, input: &[Sample]) -> Option<Refutation> {
        let mut inputs = input.to_vec();
        let outcome = self.refuter.checked_call(self.target, &mut inputs, self.steps);
        let Outcome::Violated(violation) = outcome else { return None };
        Some(Refutation { target: self.target, inputs, violation: *violation, trace: Vec::new() })
    }

    fn halt(&mut self, seed: u64) -> Option<Halt> {
        for index in 0..INQUIRIES {
            let mut input = self.draw(&mut Tape::random(seed, index))?;
            let outcome = self.refuter.checked_call(self.target, &mut input, self.steps);
            if matches!(outcome, Outcome::Inconclusive) {
                return Some(self.refuter.replayer.halt);
            }
        }
        None
    }
}

impl Subject for Property<'_> {
    type Input = Vec<Sample>;
    type Fault = Fault;

    fn draw(&mut self, tape: &mut Tape) -> Option<Vec<Sample>> {
        self.generator.draw(tape)
    }

    fn run(&mut self, input: &Vec<Sample>) -> Trial<Fault> {
        let before = self.refuter.replayer.steps_taken;
        let verdict = match self.refuter.checked_call(self.target, &mut input.clone(), self.steps) {
            Outcome::Passed => Verdict::Passed,
            Outcome::Violated(violation) => Verdict::Failed(fault_of(&violation)),
            Outcome::Inconclusive if self.refuter.replayer.halt == Halt::Steps => Verdict::CutOff,
            Outcome::Inconclusive | Outcome::Discarded => Verdict::Discarded,
        };
        Trial { verdict, steps: self.refuter.replayer.steps_taken - before }
    }
}

/// Runs definitions of the form `let _ = f x y`, as tests of `f`. Each has the switches to try first.
pub fn replay_calls(
    program: &Program,
    modes: &Modes,
    sources: &Sources,
    calls: &[(DefId, ExprId, &str)],
    steps: u64,
) -> Vec<Replayed> {
    let must_not_fail = |operation| modes.must_not_fail(operation);
    let mut replayer = Replayer::new(program, sources, &must_not_fail);
    replayer.tests_assumptions = true;
    let replay = |&(definition, call, switches): &(DefId, ExprId, &str)| {
        let Some(switches) = Switch::read_all(switches) else { return Replayed::Misfit };
        replayer.first_schedule = switches;
        let whole = Call { definition, function: None, args: Vec::new(), probe: None };
        match replayer.call(&whole, steps) {
            Outcome::Passed => Replayed::Passed,
            Outcome::Inconclusive => Replayed::Halted(replayer.halt),
            Outcome::Violated(violation) if violation.within != definition => {
                let reporter = Reporter { program, sources, definition: violation.within };
                Replayed::Failed(Box::new(reporter.replayed(*violation, call)))
            }
            Outcome::Violated(_) | Outcome::Discarded => Replayed::Misfit,
        }
    };
    calls.iter().map(replay).collect()
}
