//! The interpreter loop. Calls, returns and handlers live on its own stack, never on Rust's.

use std::mem::take;

use refrain_ir::VarId;

use crate::blame::Place;
use crate::code::{Address, Image, Instruction, Operand};
use crate::runtime::Runtime;
use crate::term::{MonitorOp, Name, Operation};
use crate::value::{Fields, Kind, Step, Stop, Value};

/// How many values the stack holds before `Stack_overflow`: 1 GiB, or some ten million calls.
pub const STACK_LIMIT: usize = 1 << 26;

/// Beyond this many waiting calls, a live monitor checks no results.
const DEEP: usize = 200_000;

pub struct Machine<'a> {
    image: &'a Image,
    pub runtime: Runtime<'a>,
    statics: Vec<Value>,
    stack: Vec<Value>,
    frames: Vec<Frame>,
    handlers: Vec<Handler>,
    /// Arguments that wait for the result of a running call, the next one last.
    waiting: Vec<Value>,
}

/// Where a call returns to.
#[derive(Clone, Copy)]
struct Frame {
    resume: Address,
    base: u32,
    /// How many waiting arguments the result is applied to first.
    waiting: u32,
}

struct Handler {
    target: Address,
    base: usize,
    exception: usize,
    frames: usize,
    waiting: usize,
}

impl<'a> Machine<'a> {
    pub fn new(image: &'a Image, runtime: Runtime<'a>) -> Machine<'a> {
        let (stack, frames, handlers, waiting) = Default::default();
        Machine { image, runtime, statics: image.statics.clone(), stack, frames, handlers, waiting }
    }

    pub fn global(&self, var: VarId) -> Step {
        let index = self.image.find_global(Name::Var(var)).ok_or(Stop::Stuck)?;
        Ok(self.statics[index as usize].clone())
    }

    /// The calls that are running, or were when the machine stopped, innermost first.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.places_above(0)
    }

    fn places_above(&self, depth: usize) -> impl Iterator<Item = Place> {
        let calls =
            self.frames[depth..].iter().rev().filter_map(|frame| frame.resume.checked_sub(1));
        calls.filter_map(|address| self.image.places[address as usize])
    }

    /// Runs the initialiser of a definition.
    pub fn start(&mut self, initialiser: &Value) -> Step {
        self.apply(initialiser.clone(), Vec::new())
    }

    pub fn apply(&mut self, callee: Value, args: Vec<Value>) -> Step {
        self.handlers.clear();
        self.waiting.clear();
        self.frames.clear();
        self.frames.push(Frame { resume: Image::FINISH, base: 0, waiting: 0 });
        let count = args.len();
        self.reserve(count + 1)?;
        for (slot, value) in self.stack.iter_mut().zip([callee].into_iter().chain(args)) {
            *slot = value;
        }
        let (mut next, mut base) = (self.enter(0, count)?, 0);
        loop {
            let exception = match self.execute(next, base) {
                Err(Stop::Raise(exception)) => exception,
                finished => return finished,
            };
            let Some(handler) = self.handlers.pop() else { return Err(Stop::Raise(exception)) };
            self.frames.truncate(handler.frames);
            self.waiting.truncate(handler.waiting);
            self.stack[handler.exception] = exception;
            (next, base) = (handler.target, handler.base);
        }
    }

    /// Runs until the outermost call returns, or anything is raised.
    fn execute(&mut self, mut next: Address, mut base: usize) -> Step {
        let image = self.image;
        // Macros, so that the borrows of `self` stay field by field.
        macro_rules! slot {
            ($slot:expr) => {
                self.stack[base + $slot as usize]
            };
        }
        macro_rules! read {
            ($operand:expr) => {
                match $operand {
                    Operand::Slot(slot) => &slot!(slot),
                    Operand::Static(index) => &self.statics[index as usize],
                }
            };
        }
        loop {
            let instruction = &image.code[next as usize];
            next += 1;
            match *instruction {
                Instruction::Move { to, from } => slot!(to) = read!(from).clone(),
                Instruction::Define { global, from } => {
                    self.statics[global as usize] = read!(from).clone();
                }
                Instruction::Field { to, from, index } => {
                    slot!(to) = read!(from).field(index as usize)?;
                }
                Instruction::Make { to, kind, fields } => {
                    let mut values = Fields::new();
                    for &field in &image.operands[fields.range()] {
                        values.push(read!(field).clone());
                    }
                    slot!(to) = Value::new(kind, values);
                }
                Instruction::Sibling { to, function } => {
                    let captured = slot!(0).fields()?.clone();
                    slot!(to) = Value::new(Kind::Closure(function), captured);
                }
                Instruction::Int { to, op, left, right } => {
                    let result = self.runtime.int(op, read!(left).int()?, read!(right).int()?)?;
                    slot!(to) = Value::Int(result);
                }
                Instruction::Operate {
                    to,
                    operation: Operation::Monitor(MonitorOp::IsDeep),
                    ..
                } => {
                    slot!(to) = (self.frames.len() > DEEP).into();
                }
                Instruction::Operate { to, operation, args } => {
                    let mut values = [&Value::Unit; 4];
                    for (value, &arg) in values.iter_mut().zip(&image.operands[args.range()]) {
                        *value = read!(arg);
                    }
                    slot!(to) = match self.runtime.operate(operation, values) {
                        Ok(result) => result,
                        Err(stop) => return Err(self.note_stop(stop, operation, next - 1)),
                    };
                    if self.runtime.monitor.has_new_wrap() {
                        self.place_wrap(next - 1)?;
                    }
                }
                Instruction::Jump { target } => next = target,
                Instruction::Repeat { target } => {
                    self.runtime.spend(1)?;
                    next = target;
                }
                Instruction::JumpIf { condition, is, target } => {
                    if read!(condition).truth()? == is {
                        next = target;
                    }
                }
                Instruction::JumpIfCompare { op, left, right, is, target } => {
                    if self.runtime.holds(op, read!(left), read!(right))? == is {
                        next = target;
                    }
                }
                Instruction::JumpUnlessBuiltBy { subject, constructor, target } => {
                    if read!(subject).block()?.kind != Kind::Data(constructor) {
                        next = target;
                    }
                }
                Instruction::Call { at, count } => {
                    self.frames.push(Frame { resume: next, base: base as u32, waiting: 0 });
                    base += at as usize;
                    next = self.enter(base, count as usize)?;
                }
                Instruction::TailCall { at, count } => {
                    for slot in 0..=count {
                        slot!(slot) = take(&mut slot!(at + slot));
                    }
                    next = self.enter(base, count as usize)?;
                }
                Instruction::Return { from } => {
                    slot!(0) = match from {
                        Operand::Slot(slot) => take(&mut slot!(slot)),
                        Operand::Static(_) => read!(from).clone(),
                    };
                    let Some(frame) = self.frames.pop() else { return Err(Stop::Stuck) };
                    if frame.waiting == 0 {
                        (next, base) = (frame.resume, frame.base as usize);
                    } else {
                        next = self.apply_waiting(frame, base)?;
                    }
                }
                Instruction::PushHandler { exception, target } => {
                    let (frames, waiting) = (self.frames.len(), self.waiting.len());
                    let exception = base + exception as usize;
                    self.handlers.push(Handler { target, base, exception, frames, waiting });
                }
                Instruction::PopHandler => _ = self.handlers.pop(),
                Instruction::Stuck => return Err(Stop::Stuck),
                Instruction::Finish => return Ok(take(&mut slot!(0))),
            }
        }
    }

    /// Starts the call of the value at `base` on the `count` after it, and says where to go on.
    #[inline(always)]
    fn enter(&mut self, base: usize, count: usize) -> Step<Address> {
        self.runtime.spend(1)?;
        if let Kind::Closure(function) = self.stack[base].block()?.kind {
            let header = self.image.functions[function.0 as usize];
            if header.arity as usize == count {
                self.reserve(base + header.frame_size as usize)?;
                return Ok(header.entry);
            }
        }
        self.enter_curried(base, count)
    }

    /// As `enter`, for a partial application or for a number of arguments that does not fit.
    fn enter_curried(&mut self, base: usize, mut count: usize) -> Step<Address> {
        let callee = self.stack[base].block()?.clone();
        if callee.kind == Kind::Partial {
            let given = callee.fields.borrow();
            let earlier = given.len() - 1;
            self.reserve(base + 1 + earlier + count)?;
            for slot in (base + 1..=base + count).rev() {
                self.stack.swap(slot, slot + earlier);
            }
            self.stack[base..=base + earlier].clone_from_slice(&given);
            count += earlier;
        }
        let Kind::Closure(function) = self.stack[base].block()?.kind else {
            return Err(Stop::Stuck);
        };
        let header = self.image.functions[function.0 as usize];
        let call = &mut self.stack[base..=base + count];
        let Some(extra) = call.get_mut(1 + header.arity as usize..) else {
            call[0] = Value::new(Kind::Partial, call.iter_mut().map(take).collect());
            return Ok(Image::RETURN);
        };
        self.frames.last_mut().ok_or(Stop::Stuck)?.waiting += extra.len() as u32;
        self.waiting.extend(extra.iter_mut().rev().map(take));
        if self.waiting.len() > STACK_LIMIT {
            return Err(self.runtime.stack_overflow());
        }
        self.reserve(base + header.frame_size as usize)?;
        Ok(header.entry)
    }

    /// Applies the result at `base` to the arguments that waited for it, in the same frame.
    fn apply_waiting(&mut self, frame: Frame, base: usize) -> Step<Address> {
        let count = frame.waiting as usize;
        self.frames.push(Frame { waiting: 0, ..frame });
        self.reserve(base + 1 + count)?;
        let args = self.waiting.drain(self.waiting.len() - count..).rev();
        for (slot, value) in self.stack[base + 1..].iter_mut().zip(args) {
            *slot = value;
        }
        self.enter(base, count)
    }

    #[inline(always)]
    fn reserve(&mut self, size: usize) -> Step<()> {
        if size <= self.stack.len() { Ok(()) } else { self.grow(size) }
    }

    #[cold]
    fn grow(&mut self, size: usize) -> Step<()> {
        if size > STACK_LIMIT {
            return Err(self.runtime.stack_overflow());
        }
        let size = (size + size / 8 + 64).min(STACK_LIMIT);
        self.stack.try_reserve(size - self.stack.len()).map_err(|_| Stop::OutOfMemory)?;
        self.stack.resize(size, Value::Unit);
        Ok(())
    }

    /// Adds to an exception's trail the calls that it is about to end.
    #[cold]
    fn note_stop(&mut self, stop: Stop, operation: Operation, address: Address) -> Stop {
        if self.image.monitored && matches!(stop, Stop::Raise(_)) {
            let mut trail = take(&mut self.runtime.monitor.trail);
            if !matches!(operation, Operation::Monitor(MonitorOp::PassOn)) {
                trail.clear();
                trail.extend(self.image.places[address as usize]);
            }
            trail.extend(self.places_above(self.handlers.last().map_or(0, |it| it.frames)));
            self.runtime.monitor.trail = trail;
        }
        stop
    }

    /// Puts a wraparound down to the innermost place outside the library.
    #[cold]
    fn place_wrap(&mut self, address: Address) -> Step<()> {
        let (program, mut visited) = (self.runtime.program, 0);
        let running = self.image.places[address as usize].into_iter().chain(self.places());
        let place =
            running.inspect(|_| visited += 1).find(|place| !program[place.compiled_in].library);
        self.runtime.monitor.place_wrap(place);
        self.runtime.spend(visited)
    }
}
