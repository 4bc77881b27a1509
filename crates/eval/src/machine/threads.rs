//! Threads, which take turns on the one machine.
//!
//! The stack of the main thread stays where it is. Each other thread has the room above it while it
//! runs, and carries its values away when it stops.

use std::collections::VecDeque;
use std::mem::{replace, take};

use refrain_ir::ThreadOp;
use rustc_hash::FxHashMap;

use super::{Frame, Handler, Machine, STACK_LIMIT};
use crate::code::{Address, Image};
use crate::runtime::INTEGER;
use crate::schedule::Access;
use crate::term::{MonitorOp, Operation};
use crate::value::{Kind, Step, Stop, Value};

/// A switch costs as much as one access for each this many values on the stack.
const VALUES_PER_ACCESS: usize = 1024;
/// What a thread takes besides its stack, counted in values.
const OVERHEAD: usize = 64;
pub const MAIN: usize = 0;

/// An instruction, and the base of its frame.
pub type Position = (Address, usize);

#[derive(Default)]
pub(super) struct Threads {
    pub running: usize,
    /// The thread that forked the running one.
    parent: usize,
    started: usize,
    /// Those that can run, the next one first.
    queue: VecDeque<Thread>,
    /// Those that wait for the two threads that they forked.
    joins: FxHashMap<usize, Join>,
    /// The room that all these take, in values.
    parked: usize,
    /// How many accesses the running thread makes before it can be stopped.
    grace: usize,
    /// Where the machine goes on after a [`Stop::Switched`].
    pub next: Position,
}

struct Thread {
    id: usize,
    parent: usize,
    position: Position,
    /// Whether it was stopped before an access, which it then makes as soon as it runs again.
    is_interrupted: bool,
    stack: Vec<Value>,
    frames: Vec<Frame>,
    handlers: Vec<Handler>,
    waiting: Vec<Value>,
    /// The steps that `[@@cost]` has counted in it.
    charged: num_bigint::BigInt,
}

struct Join {
    thread: Thread,
    /// The slot for the pair of results.
    to: usize,
    /// How the thread that ended first did so.
    early: Option<Result<Value, Value>>,
}

impl Threads {
    /// The fork and the frames of each thread that the running one descends from, the nearest first.
    pub fn ancestors(&self) -> impl Iterator<Item = (Address, &[Frame])> {
        let waiting = |id| self.joins.get(&id).map(|join| &join.thread);
        let above = move |it: &&Thread| waiting(it.parent).filter(|_| it.id != MAIN);
        std::iter::successors(waiting(self.parent), above)
            .map(|it| (it.position.0 - 1, &it.frames[..]))
    }
}

impl Machine<'_> {
    /// Forgets the threads of a run that stopped in one of them.
    pub(super) fn reset_threads(&mut self) {
        if self.threads.running != MAIN {
            self.threads = Threads::default();
            self.floor = self.image.statics.len();
        }
    }

    /// Starts a thread for each function. The running one goes on at `after` once both have ended.
    pub(super) fn fork(&mut self, functions: [Value; 2], after: Position, to: usize) -> Step<()> {
        if self.threads.parked > STACK_LIMIT {
            return Err(self.runtime.stack_overflow());
        }
        if self.threads.running == MAIN {
            self.floor = self.stack.len();
        }
        let thread = self.park(after);
        let parent = thread.id;
        self.threads.joins.insert(parent, Join { thread, to, early: None });
        let ids = [1, 2].map(|it| self.threads.started + it);
        self.threads.started += 2;
        if self.image.monitored {
            self.runtime.monitor.races.fork(parent, ids);
        }
        for (id, function) in ids.into_iter().zip(functions).rev() {
            (self.threads.running, self.threads.parent) = (id, parent);
            self.frames.push(Frame { resume: Image::FINISH, base: self.floor as u32, waiting: 0 });
            self.stack.extend([function, Value::Unit]);
            let entry = self.enter(self.floor, 1)?;
            let child = self.park((entry, self.floor));
            self.threads.queue.push_front(child);
        }
        let first = usize::from(self.scheduler.choose(1).is_some());
        self.threads.next = self.run_queued(first)?;
        Err(Stop::Switched)
    }

    /// Makes the access of the instruction at `here`, unless another thread is to run before it.
    pub(super) fn access(&mut self, op: ThreadOp, args: [Value; 3], here: Position) -> Step {
        if let Some(skip) = self.next_thread() {
            let stopped = self.park(here);
            self.threads.queue.push_back(Thread { is_interrupted: true, ..stopped });
            self.scheduler.begin_turn();
            self.threads.next = self.run_queued(skip)?;
            return Err(Stop::Switched);
        }
        let [atomic, first, second] = &args;
        let result = self.runtime.atomic(op, [atomic, first, second, &Value::Unit])?;
        if self.threads.running != MAIN {
            self.runtime.monitor.races.synchronise(atomic.block()?);
            let program = self.runtime.program;
            let site = self.places().find(|at| !program[at.compiled_in].library).map(|at| at.span);
            let (before, after) = (result.int()?, atomic.field(INTEGER)?.int()?);
            self.scheduler.note(self.threads.running, Access { op, site, before, after });
        }
        Ok(result)
    }

    fn next_thread(&mut self) -> Option<usize> {
        let Threads { queue, grace, .. } = &mut self.threads;
        if replace(grace, grace.saturating_sub(1)) > 0 || queue.is_empty() {
            return None;
        }
        self.scheduler.choose(queue.len()).or(self.scheduler.is_overdue().then_some(0))
    }

    /// Ends the running thread, with a result or an exception, and says where to go on.
    pub(super) fn end_thread(&mut self, ending: Result<Value, Value>) -> Step<Position> {
        let Threads { running, parent, .. } = self.threads;
        self.stack.truncate(self.floor);
        self.frames.clear();
        self.waiting.clear();
        self.runtime.monitor.races.end(parent);
        let join = self.threads.joins.get_mut(&parent).ok_or(Stop::Stuck)?;
        let Some(early) = join.early.take() else {
            join.early = Some(ending);
            return self.run_queued(0);
        };
        let Join { thread, to, .. } = self.threads.joins.remove(&parent).ok_or(Stop::Stuck)?;
        let position = self.resume(thread);
        // The first thread of each pair has the odd number.
        let (first, second) = if running % 2 == 1 { (ending, early) } else { (early, ending) };
        match (first, second) {
            (_, Err(exception)) | (Err(exception), _) => {
                let passed_on = Operation::Monitor(MonitorOp::PassOn);
                Err(self.note_stop(Stop::Raise(exception), passed_on, position.0 - 1))
            }
            (Ok(first), Ok(second)) => {
                self.stack[to] = Value::new(Kind::Tuple, [first, second].into_iter().collect());
                Ok(position)
            }
        }
    }

    fn park(&mut self, position: Position) -> Thread {
        let Threads { running: id, parent, .. } = self.threads;
        let stack = self.stack.split_off(self.floor);
        self.threads.parked += OVERHEAD + stack.len();
        let (frames, handlers) = (take(&mut self.frames), take(&mut self.handlers));
        let waiting = take(&mut self.waiting);
        let charged = take(&mut self.runtime.monitor.charged);
        Thread {
            id,
            parent,
            position,
            is_interrupted: false,
            charged,
            stack,
            frames,
            handlers,
            waiting,
        }
    }

    fn run_queued(&mut self, skip: usize) -> Step<Position> {
        let thread = self.threads.queue.remove(skip).ok_or(Stop::Stuck)?;
        Ok(self.resume(thread))
    }

    fn resume(&mut self, thread: Thread) -> Position {
        let Thread {
            id,
            charged,
            parent,
            position,
            is_interrupted,
            stack,
            frames,
            handlers,
            waiting,
        } = thread;
        (self.threads.running, self.threads.parent) = (id, parent);
        self.threads.parked -= OVERHEAD + stack.len();
        self.threads.grace = usize::from(is_interrupted) + stack.len() / VALUES_PER_ACCESS;
        (self.frames, self.handlers, self.waiting) = (frames, handlers, waiting);
        self.stack.extend(stack);
        self.runtime.monitor.charged = charged;
        self.runtime.monitor.races.switch_to(id);
        if id == MAIN {
            self.floor = self.image.statics.len();
        }
        position
    }
}
