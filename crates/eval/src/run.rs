//! Running a whole program, with its ghost code erased or with its contracts checked.

use std::io::{BufRead, Write};

use refrain_diagnostics::Sources;
use refrain_ir::{Constant, ExprId, PatternKind, Primitive, Program};

use crate::assemble::link;
use crate::blame::Blames;
use crate::code::Image;
use crate::lower::Lowering;
use crate::machine::Machine;
use crate::runtime::{Runtime, STDERR, World};
use crate::schedule::Schedule;
use crate::term::Operation;
use crate::value::{Stop, Value};
use crate::{Sample, Violation, errors};

/// The exit status of a program that dies, as in OCaml.
const FATAL: i32 = 2;
/// A run is the same each time.
const SCHEDULE: Schedule = Schedule::Random { seed: 0, odds: 16 };

/// All that a program can see of the world.
pub struct Host<'a> {
    pub stdin: &'a mut dyn BufRead,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
    /// `Sys.argv`, which starts with the name of the program.
    pub argv: Vec<String>,
    pub sandbox: Option<Sandbox>,
}

/// For a program that is not trusted. It has no files and an empty environment.
#[derive(Clone, Copy)]
pub struct Sandbox {
    /// It is stopped after so many: calls, turns of loops, and the elements that primitives handle.
    pub steps: u64,
}

/// Runs the definitions in order, and gives the exit status.
pub fn run(program: &Program, sources: &Sources, host: Host) -> i32 {
    execute(program, sources, Lowering::erased(program, sources), host).unwrap_or(FATAL)
}

/// As [`run`], until a contract is broken. No handler and no exit action runs after that.
pub fn run_monitored(
    program: &Program,
    sources: &Sources,
    must_not_fail: &dyn Fn(ExprId) -> bool,
    loans: &refrain_modes::Loans,
    host: Host,
) -> Result<i32, Box<Violation>> {
    let mut lowering = Lowering::live(program, sources, must_not_fail);
    lowering.loans = Some(loans);
    execute(program, sources, lowering, host)
}

fn execute(
    program: &Program,
    sources: &Sources,
    mut lowering: Lowering,
    host: Host,
) -> Result<i32, Box<Violation>> {
    let is_monitored = lowering.must_not_fail.is_some();
    let mut image = Image::new(is_monitored);
    image.keeps_frames = false;
    let compile = |&id| {
        let initialiser = lowering.definition(id);
        lowering.compile(&mut image, initialiser)
    };
    let initialisers: Vec<_> = program.run_order.iter().map(compile).collect();
    if !is_monitored {
        link(&mut image);
    }

    let mut runtime = Runtime::running(program, sources, &lowering.blames, World::new(host));
    runtime.monitor.is_live = is_monitored;
    let mut machine = Machine::new(&image, runtime);
    machine.scheduler.schedule = SCHEDULE;
    let stop = initialisers.iter().find_map(|initialiser| machine.start(initialiser).err());
    let stop = run_exit_actions(program, &mut machine, stop.unwrap_or(Stop::Exit(0)));

    let mut world = machine.runtime.world.take().expect("a real run has a world");
    let message = match (stop, world.flush()) {
        (Stop::Exit(status), Ok(())) => return Ok(status),
        (Stop::Failed(failure), _) if let Some(violation) = failure.violation(program) => {
            return Err(Box::new(in_context(program, &machine, violation)));
        }
        (Stop::Exit(_), Err(error)) | (Stop::Io(error), _) => errors::io_failure(&error),
        (Stop::Raise(exception), _) => {
            let line = errors::uncaught(program, sources, &exception);
            match &machine.runtime.monitor.assumption {
                Some((raised, failure)) if raised.is(&exception) => {
                    line + "\n" + &errors::false_assumption(program, sources, failure)
                }
                _ => line,
            }
        }
        (Stop::Missing(span), _) => errors::missing_code(sources, span),
        (Stop::OutOfSteps, _) if let Some(Sandbox { steps }) = world.sandbox => {
            errors::out_of_steps(steps)
        }
        (Stop::OutOfMemory | Stop::OutOfSteps, _) => errors::OUT_OF_MEMORY.into(),
        (Stop::Stuck, _) if is_monitored => errors::UNDECIDED.into(),
        (Stop::Stuck | Stop::Outside | Stop::Failed(_) | Stop::Probed(_) | Stop::Switched, _) => {
            errors::STUCK.into()
        }
    };
    // If the error channel is closed too, the status is all that is left to tell.
    let _ = world.write(STDERR, (message + "\n").as_bytes()).and_then(|()| world.flush());
    Ok(FATAL)
}

/// Adds the nearest call from another of the user's definitions, and the wraparounds on the way.
fn in_context(program: &Program, machine: &Machine, violation: Violation) -> Violation {
    let home = program[violation.within].span;
    let mut calls = machine.places().filter(|at| !program[at.compiled_in].library);
    let through = calls.find(|at| !home.contains(at.span)).map_or(violation.site, |at| at.span);
    let mut wraps = machine.runtime.monitor.wraps.clone();
    wraps.retain(|wrap| home.contains(wrap.site));
    Violation { through, wraps, ..violation }
}

/// Calls what `at_exit` registered. An action may exit or raise in its turn.
fn run_exit_actions(program: &Program, machine: &mut Machine, mut stop: Stop) -> Stop {
    let library = program.definitions().filter(|(_, definition)| definition.library);
    let mut bindings = library.flat_map(|(_, definition)| definition.bindings());
    let action = bindings.find_map(|binding| match program[binding.pattern].kind {
        PatternKind::Bind { var, .. } if program[var].name == "do_at_exit" => {
            machine.global(var).ok()
        }
        _ => None,
    });
    let Some(action) = action else { return stop };
    // A monitored function takes a blame first, which this one has no use for.
    let args = vec![Value::Unit; 1 + usize::from(machine.runtime.monitor.is_live)];
    while matches!(stop, Stop::Exit(_) | Stop::Raise(_))
        && let Err(next) = machine.apply(action.clone(), args.clone())
    {
        stop = next;
    }
    stop
}

/// What the machine gives for a primitive on constants. `None` if it raises or gives no constant.
pub fn apply_primitive(op: Primitive, args: &[Constant]) -> Option<Constant> {
    const STEPS: u64 = 1 << 24;
    let (program, sources, blames) = (Program::default(), Sources::default(), Blames::default());
    let values: Vec<_> = args.iter().map(Value::from_constant).collect();
    let args = std::array::from_fn(|index| values.get(index).unwrap_or(&Value::Unit));
    let mut runtime = Runtime::replaying(&program, &sources, &blames, STEPS);
    match Sample::of(&program, &runtime.operate(Operation::Primitive(op), args).ok()?) {
        Sample::Constant(constant) => Some(constant),
        _ => None,
    }
}
