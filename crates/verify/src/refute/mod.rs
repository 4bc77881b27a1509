//! Looking for the smallest input whose run breaks a definition. Nothing here is trusted: a model
//! is only a hint, and only a monitored run makes a refutation.

mod model;
mod premise;
mod smallest;

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::{Sources, Span};
use refrain_eval::{Call, Outcome, Replayer, Sample, Violation};
use refrain_ir::{
    Constant, DefId, ExprId, ExprKind, Node, PatternKind, Program, Shape, ShapeId, VarId,
};

use crate::prove::{Failure, Prover};
use crate::symbolic::{Earlier, Input, Val};

/// The steps of a run on an input from the solver, and of one on an enumerated input.
const MODEL_STEPS: u64 = 2_000_000;
const SMALL_STEPS: u64 = 30_000;
/// How many inputs are enumerated before the solver is asked, and if that finds nothing.
const FIRST_INPUTS: usize = 200;
const MOST_INPUTS: usize = 3000;
/// A search gives up after this many runs that do not end.
const MOST_INCONCLUSIVE: usize = 40;
/// Cutting an input down takes a run for each argument of a curried function in it.
const MOST_CUTS: usize = 10;

/// What is called: a top-level function, and perhaps a local one inside it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub function: Option<VarId>,
    pub local: Option<VarId>,
}

pub struct Refutation {
    pub target: Target,
    /// The arguments of the function, then those of the local one.
    pub inputs: Vec<Sample>,
    pub violation: Violation,
}

/// Tells one broken obligation from another.
type Fault = (Span, Option<ExprId>);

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
    found: IndexMap<Fault, Refutation>,
}

/// The shape of each parameter that a function has, to the last arrow.
pub fn parameter_shapes(program: &Program, function: Option<VarId>) -> Vec<ShapeId> {
    let arrow = |shape: ShapeId| match program[shape] {
        Shape::Arrow(_, parameter, result) => Some((parameter, result)),
        _ => None,
    };
    let first = function.and_then(|var| arrow(program[var].shape));
    std::iter::successors(first, |&(_, result)| arrow(result))
        .map(|(parameter, _)| parameter)
        .collect()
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
        Refuter { program, earlier, definition, replayer, literals, found: IndexMap::new() }
    }

    /// One refutation for each obligation that some run breaks.
    pub fn search<'q>(
        &mut self,
        prover: &mut Prover<'q>,
        failures: &[&Failure<'q>],
    ) -> Vec<Refutation> {
        for through_local in [false, true] {
            let aimed: Vec<_> = failures
                .iter()
                .filter_map(|&f| Some((self.target(f, through_local)?, f)))
                .collect();
            let targets: IndexSet<Target> = aimed.iter().map(|&(target, _)| target).collect();
            targets.iter().for_each(|&target| self.enumerate(target, 0..FIRST_INPUTS));
            aimed.iter().for_each(|&(target, failure)| self.ask_solver(prover, target, failure));
            if self.found.is_empty() {
                targets
                    .iter()
                    .for_each(|&target| self.enumerate(target, FIRST_INPUTS..MOST_INPUTS));
            }
            if !self.found.is_empty() {
                break;
            }
        }
        for fault in self.found.keys().copied().collect::<Vec<_>>() {
            self.shrink(fault);
        }
        self.found.drain(..).map(|(_, refutation)| refutation).collect()
    }

    fn target(&self, failure: &Failure, through_local: bool) -> Option<Target> {
        let program = self.program;
        let inputs = &failure.obligation.scope.inputs;
        let bindings = program[self.definition].bindings();
        let holder = bindings
            .iter()
            .rfind(|b| program[b.pattern].span.start <= failure.obligation.site.start);
        let function = inputs.outermost.as_ref().map(|input| input.function);
        let function = function.or_else(|| program.bound_var(holder?));
        let local = if through_local { Some(inputs.local.as_ref()?.function) } else { None };
        self.runnable(function, local)
    }

    /// Tries each function of the definition on small inputs, with no help from the solver.
    pub fn test(&mut self) -> Vec<Refutation> {
        let program = self.program;
        for binding in program[self.definition].bindings() {
            if let Some(target) = self.runnable(program.bound_var(binding), None) {
                self.enumerate(target, 0..FIRST_INPUTS);
            }
        }
        self.found.drain(..).map(|(_, refutation)| refutation).collect()
    }

    fn runnable(&self, function: Option<VarId>, local: Option<VarId>) -> Option<Target> {
        let function = function.filter(|&f| !parameter_shapes(self.program, Some(f)).is_empty());
        let target = Target { function, local };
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

    /// Runs again on what the last run checked of its inputs, until that is all of them.
    fn run(&mut self, target: Target, inputs: &[Sample], steps: u64) -> Run {
        let mut inputs = inputs.to_vec();
        for _ in 0..MOST_CUTS {
            let violation = match self.call(target, &inputs, steps) {
                Outcome::Passed | Outcome::Discarded => return Run::Harmless,
                Outcome::Inconclusive => return Run::Inconclusive,
                Outcome::Violated(violation) => *violation,
            };
            let mut unchecked = Vec::new();
            if violation.exercised != inputs {
                unchecked = self.partial_claims(target).unwrap_or_default();
                unchecked.retain(|&at| violation.exercised.get(at) != inputs.get(at));
            }
            if unchecked.is_empty() {
                return self.record(target, &inputs, violation);
            }
            unchecked.into_iter().for_each(|at| inputs[at] = violation.exercised[at].clone());
        }
        Run::Inconclusive
    }

    fn call(&mut self, target: Target, inputs: &[Sample], steps: u64) -> Outcome {
        let (args, local_args) =
            inputs.split_at(parameter_shapes(self.program, target.function).len());
        let probe = target.local.map(|local| (local, local_args.to_vec()));
        let call = Call {
            definition: self.definition,
            function: target.function,
            args: args.to_vec(),
            probe,
        };
        self.replayer.call(&call, steps)
    }

    fn record(&mut self, target: Target, inputs: &[Sample], violation: Violation) -> Run {
        // Code that is proved breaks nothing unless this definition made it; other code may.
        if violation.within != self.definition && !self.earlier.holds(violation.within) {
            return Run::Harmless;
        }
        let fault = (violation.site, violation.conjunct.as_ref().map(|(conjunct, _)| *conjunct));
        let is_smaller = |best: &Refutation| {
            best.target == target
                && refrain_testing::compare(self.program, inputs, &best.inputs).is_lt()
        };
        if self.found.get(&fault).is_none_or(is_smaller) {
            self.found.insert(fault, Refutation { target, inputs: inputs.to_vec(), violation });
        }
        Run::Broke(fault)
    }

    fn enumerate(&mut self, target: Target, range: std::ops::Range<usize>) {
        let inputs =
            refrain_testing::enumerate(self.program, &target.shapes(self.program), &self.literals);
        let mut inconclusive = 0;
        for input in inputs.take(range.end).skip(range.start) {
            inconclusive +=
                usize::from(matches!(self.run(target, &input, SMALL_STEPS), Run::Inconclusive));
            if inconclusive == MOST_INCONCLUSIVE {
                return;
            }
        }
    }

    fn shrink(&mut self, fault: Fault) {
        let (program, Refutation { target, inputs, .. }) = (self.program, &self.found[&fault]);
        let (target, inputs) = (*target, inputs.clone());
        let mut inconclusive = 0;
        refrain_testing::shrink(program, &target.shapes(program), inputs, &mut |inputs| {
            let steps = if inconclusive < 4 { MODEL_STEPS } else { SMALL_STEPS };
            let run = self.run(target, inputs, steps);
            inconclusive += usize::from(matches!(run, Run::Inconclusive));
            matches!(run, Run::Broke(found) if found == fault)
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
