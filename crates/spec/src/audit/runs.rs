//! Runs of the real program, and how an edited one answers the same calls.

use refrain_driver::Analysis;
use refrain_eval::{Call, Ending, Halt, Outcome, Replayer, Sample, show_argument_in, show_in};
use refrain_ir::{ExprKind, Node, Program, VarId};
use refrain_testing::{Generator, parameter_shapes};
use serde::Serialize;

use super::counterpart::Counterparts;

/// How many inputs of a function are drawn, and how many valid ones are kept.
const MOST_DRAWN: usize = 600;
const MOST_KEPT: usize = 150;

/// The steps of one run, and of all the runs of one function.
#[derive(Clone, Copy)]
pub struct Steps {
    each: u64,
    all: u64,
}

impl Steps {
    pub const USUAL: Steps = Steps { each: 30_000, all: 600_000 };
    /// Checking the contracts of its helpers can make even the smallest call of a function long.
    pub const AMPLE: Steps = Steps { each: 1_000_000, all: 6_000_000 };
}

/// A function, and how it ends on some inputs that meet its preconditions.
pub struct Runs {
    pub function: VarId,
    runs: Vec<(Vec<Sample>, Ending)>,
    steps_each: u64,
}

/// A call that an edit answers otherwise, in source syntax.
#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub call: String,
    pub before: String,
    pub after: String,
}

impl Runs {
    pub fn of(analysis: &Analysis, function: VarId, steps: Steps) -> Runs {
        let program = &analysis.program;
        let definition = program[function].definition.expect("it is top-level");
        let must_not_fail = |operation| analysis.modes().must_not_fail(operation);
        let mut replayer = Replayer::new(program, &analysis.sources, &must_not_fail);
        let literal = |node| match node {
            Node::Expr(id) if let ExprKind::Constant(it) = &program[id].kind => Some(it.clone()),
            _ => None,
        };
        let nodes = program.descendants(Node::Definition(definition));
        let literals: Vec<_> = nodes.filter_map(literal).collect();
        let mut runs = Vec::new();
        for args in Generator::new(program, &[function], &literals).inputs().take(MOST_DRAWN) {
            let call = Call { definition, function: Some(function), args, probe: None };
            if let (Outcome::Passed, Some(ending)) = replayer.ending(&call, steps.each) {
                runs.push((call.args, ending));
            }
            if runs.len() == MOST_KEPT || replayer.steps_taken > steps.all {
                break;
            }
        }
        Runs { function, runs, steps_each: steps.each }
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }
}

/// Makes the calls of the real program on an edited one.
pub struct Rerun<'a> {
    pub before: &'a Program,
    pub after: &'a Program,
    pub counterparts: &'a Counterparts<'a>,
    pub replayer: Replayer<'a>,
    /// Whether it counts as an answer to raise, or to run out of steps.
    pub may_not_return: bool,
}

impl Rerun<'_> {
    /// Whether no run breaks a contract.
    pub fn passes(&mut self, runs: &Runs) -> bool {
        runs.runs.iter().filter_map(|(args, _)| self.counterparts.call(runs.function, args)).all(
            |call| match self.replayer.call(&call, runs.steps_each) {
                Outcome::Passed | Outcome::Discarded => true,
                Outcome::Inconclusive | Outcome::Violated(_) => false,
            },
        )
    }

    pub fn difference(&mut self, runs: &Runs) -> Option<Difference> {
        let (program, function) = (self.before, runs.function);
        let place = program[function].definition?;
        // What a signature hides may change unseen.
        let is_seen = |shape| {
            let contents = program.contents(shape);
            contents.mutable && !contents.sealed
        };
        let seen: Vec<_> = parameter_shapes(program, function).into_iter().map(is_seen).collect();
        runs.runs.iter().find_map(|(args, ending)| {
            let call = self.counterparts.call(function, args)?;
            let (outcome, new) = self.replayer.ending(&call, runs.steps_each);
            let after = match (outcome, new) {
                (Outcome::Passed, Some(new)) if self.may_not_return || new.result.is_ok() => {
                    worded(self.after, call.definition, &new, &seen)
                }
                (Outcome::Inconclusive, _)
                    if self.may_not_return && self.replayer.halt == Halt::Steps =>
                {
                    format!("has not ended after {} steps", runs.steps_each)
                }
                _ => return None,
            };
            let before = worded(program, place, ending, &seen);
            (before != after).then(|| {
                let args = args.iter().map(|it| show_argument_in(program, place, it));
                let words = std::iter::once(program[function].name.to_string()).chain(args);
                Difference { call: words.collect::<Vec<_>>().join(" "), before, after }
            })
        })
    }
}

fn worded(program: &Program, place: refrain_ir::DefId, ending: &Ending, seen: &[bool]) -> String {
    let show = |sample| show_in(program, place, sample);
    let result = match &ending.result {
        Ok(value) => format!("gives {}", show(value)),
        Err(exception) => format!("raises {}", show(exception)),
    };
    let changeable = ending.arguments.iter().zip(seen).filter(|(_, is_seen)| **is_seen);
    changeable.fold(result, |text, (it, _)| format!("{text} and leaves {}", show(it)))
}
