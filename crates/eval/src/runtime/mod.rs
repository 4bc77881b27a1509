//! What the operations mean, and the state that they need besides the machine's stack.

mod at_hand;
mod atomics;
mod compare;
mod cycles;
mod format;
mod hash;
mod heaps;
mod loans;
mod monitor;
mod numbers;
mod opaque;
mod races;
mod sequences;
mod slices;
mod system;
mod world;

use refrain_diagnostics::{Sources, Span};
use refrain_ir::{BasicOp, ConstructorId, Primitive, Program, RaiseOp};

use crate::blame::Blames;
use crate::term::Operation;
use crate::value::{Kind, Step, Stop, Value};
pub use atomics::INTEGER;
use cycles::Written;
pub use heaps::{FIRST_NEW_CELL, serial_of};
pub use loans::{Prophecies, SNAPSHOT};
use monitor::Monitor;
pub use world::{STDERR, World};

/// The arguments of an operation, padded with `()`.
pub type Args<'v> = [&'v Value; 4];

pub struct Runtime<'a> {
    pub program: &'a Program,
    sources: &'a Sources,
    blames: &'a Blames,
    pub steps_left: u64,
    stamps: i64,
    /// Absent in a replay, which drops output and has no input.
    pub world: Option<World<'a>>,
    pub monitor: Monitor,
    written: Written,
}

impl<'a> Runtime<'a> {
    pub fn replaying(
        program: &'a Program,
        sources: &'a Sources,
        blames: &'a Blames,
        steps: u64,
    ) -> Runtime<'a> {
        let (stamps, world, monitor, written) = Default::default();
        Runtime { program, sources, blames, steps_left: steps, stamps, world, monitor, written }
    }

    pub fn running(
        program: &'a Program,
        sources: &'a Sources,
        blames: &'a Blames,
        world: World<'a>,
    ) -> Runtime<'a> {
        let steps = world.sandbox.map_or(u64::MAX, |it| it.steps);
        Runtime { world: Some(world), ..Runtime::replaying(program, sources, blames, steps) }
    }

    #[inline]
    fn is_replay(&self) -> bool {
        self.world.is_none()
    }

    #[inline]
    fn is_monitored(&self) -> bool {
        self.is_replay() || self.monitor.is_live
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Step<()> {
        let Some(left) = self.steps_left.checked_sub(steps) else { return Err(Stop::OutOfSteps) };
        self.steps_left = left;
        Ok(())
    }

    /// A replay must not let a handler see this, since the promise leaves exhaustion aside.
    pub fn stack_overflow(&self) -> Stop {
        if self.is_replay() {
            Stop::OutOfMemory
        } else {
            raise(self.program.builtins.stack_overflow)
        }
    }

    #[cold]
    fn invalid(&self, message: &str) -> Stop {
        let message = Value::from(message.to_owned());
        Stop::Raise(Value::data(self.program.builtins.invalid_argument, [message]))
    }

    #[inline(always)]
    pub fn operate(&mut self, operation: Operation, args: Args) -> Step {
        let [first, second, ..] = args;
        match operation {
            Operation::Primitive(Primitive::Int(op)) => self.int_primitive(op, first, second),
            Operation::Primitive(Primitive::Bigint(op)) => self.bigint(op, first, second),
            Operation::Primitive(Primitive::Compare(op)) => self.comparison(op, first, second),
            Operation::Primitive(Primitive::Basic(op)) => self.basic(op, first, second),
            Operation::Primitive(Primitive::Raise(op)) => Err(self.raising(op, first.clone())),
            Operation::Primitive(Primitive::Iarray(op)) => self.iarray(op, args),
            Operation::Primitive(Primitive::String(op)) => self.string(op, args),
            Operation::Primitive(Primitive::Slice(op)) => self.slice(op, args),
            Operation::Primitive(Primitive::Thread(op)) => self.atomic(op, args),
            // Only the machine has threads.
            Operation::Fork => Err(Stop::Stuck),
            Operation::Primitive(Primitive::Heap(op)) => self.heap(op, args),
            Operation::Primitive(Primitive::Pref(op)) => self.pref(op, args),
            Operation::Primitive(Primitive::Opaque(op)) => self.opaque(op, args),
            Operation::SetField(index) => self.write(first, index as usize, second).map(unit),
            Operation::NewStamp => {
                self.stamps += 1;
                Ok(Value::Int(self.stamps))
            }
            Operation::Same => self.same(first, second).map(Value::from),
            Operation::Missing(value) => Err(Stop::Missing(self.program[value].span)),
            Operation::Monitor(op) => self.monitoring(op, args),
        }
    }

    #[inline(always)]
    pub fn write(&mut self, target: &Value, index: usize, value: &Value) -> Step<()> {
        if matches!(value, Value::Block(_)) && self.is_replay() {
            self.written.note(target);
        }
        target.set_field(index, value.clone())
    }

    #[inline(always)]
    pub fn basic(&self, op: BasicOp, first: &Value, second: &Value) -> Step {
        Ok(match op {
            BasicOp::Not => Value::from(!first.truth()?),
            BasicOp::And => Value::from(first.truth()? && second.truth()?),
            BasicOp::Or => Value::from(first.truth()? || second.truth()?),
            BasicOp::Identity => first.clone(),
            BasicOp::Ignore => Value::Unit,
            BasicOp::CharCode => Value::Int(first.char()?.into()),
            BasicOp::CharOfCode => match first.int()? {
                code @ 0..=255 => Value::Char(code),
                _ => return Err(self.invalid("Char.chr")),
            },
        })
    }

    fn raising(&self, op: RaiseOp, argument: Value) -> Stop {
        let builtins = &self.program.builtins;
        Stop::Raise(match op {
            RaiseOp::Raise => argument,
            RaiseOp::Failwith => Value::data(builtins.failure, [argument]),
            RaiseOp::InvalidArg => Value::data(builtins.invalid_argument, [argument]),
        })
    }
}

fn unit((): ()) -> Value {
    Value::Unit
}

#[cold]
fn raise(exception: ConstructorId) -> Stop {
    Stop::Raise(Value::data(exception, []))
}

/// `Assert_failure` or `Match_failure`, with a file, a line, and a column from 0.
pub fn located_exception(sources: &Sources, exception: ConstructorId, span: Span) -> Value {
    let start = sources.start(span);
    let [line, column] = [start.line, start.column - 1].map(|n| Value::Int(n.into()));
    let place = [Value::from(sources[span.file].name.clone()), line, column];
    Value::data(exception, [Value::new(Kind::Tuple, place.into())])
}
