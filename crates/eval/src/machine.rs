//! The machine. Calls, returns and handlers live on its own stack, never on Rust's.

mod execute;
mod spares;
mod threads;

use std::mem::take;

use refrain_ir::VarId;

use crate::blame::Place;
use crate::code::{Address, Image};
use crate::runtime::Runtime;
use crate::schedule::Scheduler;
use crate::term::{MonitorOp, Name, Operation};
use crate::value::{Kind, Step, Stop, Value};
use spares::Spares;
use threads::{MAIN, Position, Threads};

/// How many values the stack holds before `Stack_overflow`: 1 GiB, or some ten million calls.
pub const STACK_LIMIT: usize = 1 << 26;

pub struct Machine<'a> {
    image: &'a Image,
    pub runtime: Runtime<'a>,
    /// The statics, and then the slots of each frame.
    stack: Vec<Value>,
    spares: Spares,
    frames: Vec<Frame>,
    handlers: Vec<Handler>,
    /// Arguments that wait for the result of a running call, the next one last.
    waiting: Vec<Value>,
    /// Where the part of the stack that belongs to the running thread begins.
    floor: usize,
    threads: Threads,
    pub scheduler: Scheduler,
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
        let (spares, frames, handlers, waiting, threads, scheduler) = Default::default();
        let (stack, floor) = (image.statics.clone(), image.statics.len());
        Machine {
            image,
            runtime,
            stack,
            spares,
            frames,
            handlers,
            waiting,
            floor,
            threads,
            scheduler,
        }
    }

    pub fn global(&self, var: VarId) -> Step {
        let index = self.image.find_global(Name::Var(var)).ok_or(Stop::Stuck)?;
        Ok(self.stack[index as usize].clone())
    }

    /// The calls that are running, or were when the machine stopped, innermost first.
    pub fn places(&self) -> impl Iterator<Item = Place> {
        let forks = self.threads.ancestors().flat_map(|(fork, frames)| {
            self.image.places[fork as usize].into_iter().chain(self.places_of(frames))
        });
        self.places_of(&self.frames).chain(forks)
    }

    fn places_of(&self, frames: &[Frame]) -> impl Iterator<Item = Place> {
        let calls = frames.iter().rev().filter_map(|frame| frame.resume.checked_sub(1));
        calls.filter_map(|address| self.image.places[address as usize])
    }

    /// Runs the initialiser of a definition.
    pub fn start(&mut self, initialiser: &Value) -> Step {
        self.apply(initialiser.clone(), Vec::new())
    }

    pub fn apply(&mut self, callee: Value, args: Vec<Value>) -> Step {
        self.reset_threads();
        self.handlers.clear();
        self.waiting.clear();
        self.frames.clear();
        let (mut base, count) = (self.floor, args.len());
        self.frames.push(Frame { resume: Image::FINISH, base: base as u32, waiting: 0 });
        self.reserve(base + count + 1)?;
        for (slot, value) in self.stack[base..].iter_mut().zip([callee].into_iter().chain(args)) {
            *slot = value;
        }
        let mut next = self.enter(base, count)?;
        loop {
            (next, base) = match self.execute(next, base) {
                Ok(result) if self.threads.running == MAIN => return Ok(result),
                ending => self.go_on(ending)?,
            };
        }
    }

    /// Where to go on after an exception, a switch of threads or the end of one.
    fn go_on(&mut self, mut ending: Step) -> Step<Position> {
        loop {
            let ended = match ending {
                Ok(result) => Ok(result),
                Err(Stop::Switched) => return Ok(self.threads.next),
                Err(Stop::Raise(exception)) if let Some(handler) = self.handlers.pop() => {
                    self.frames.truncate(handler.frames);
                    self.waiting.truncate(handler.waiting);
                    self.stack[handler.exception] = exception;
                    return Ok((handler.target, handler.base));
                }
                Err(Stop::Raise(exception)) if self.threads.running != MAIN => Err(exception),
                Err(stop) => return Err(stop),
            };
            match self.end_thread(ended) {
                Ok(position) => return Ok(position),
                Err(stop) => ending = Err(stop),
            }
        }
    }

    /// Starts the call of the value at `base` on the `count` after it, and says where to go on.
    /// They may be too few or too many.
    fn enter(&mut self, base: usize, mut count: usize) -> Step<Address> {
        self.runtime.spend(1)?;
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
        let size = (size + size.saturating_sub(self.floor) / 8 + 64).min(STACK_LIMIT);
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
            let depth = self.handlers.last().map_or(0, |it| it.frames);
            trail.extend(self.places_of(&self.frames[depth..]));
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
