//! The last guard against a call of Z3 that heeds neither its budget nor its clock, or eats memory.

use std::io::{self, Write};
use std::process;
use std::sync::{Condvar, Mutex, MutexGuard, Once};
use std::thread::{self, ThreadId};
use std::time::Duration;

use refrain_diagnostics::{current_topic, exceed_limit};

/// Past either of these a call is interrupted, and past twice as much the process ends.
const MOST_SECONDS: u64 = 30;
const MOST_GIBIBYTES: u64 = 1;
const LOOKS_A_SECOND: u64 = 10;
const INTERNAL_ERROR: i32 = 70;

static CALLS: Mutex<Vec<Call>> = Mutex::new(Vec::new());
static HAS_CALLS: Condvar = Condvar::new();

struct Call {
    thread: ThreadId,
    definition: Option<String>,
    interrupt: Box<dyn Fn() + Send>,
    usage: Usage,
}

#[derive(Default)]
struct Usage {
    /// Time is counted in looks, so a process that was suspended is not charged for it.
    looks: u64,
    /// What all of Z3 held at the first look.
    first_bytes: Option<u64>,
    most_growth: u64,
}

impl Usage {
    fn look(&mut self, bytes: u64) {
        self.looks += 1;
        let growth = bytes.saturating_sub(*self.first_bytes.get_or_insert(bytes));
        self.most_growth = self.most_growth.max(growth);
    }

    /// What it has used more than, if that is so many `times` its allowance.
    fn excess(&self, times: u64) -> Option<String> {
        let (seconds, gibibytes) = (times * MOST_SECONDS, times * MOST_GIBIBYTES);
        let time = (self.looks > seconds * LOOKS_A_SECOND).then(|| format!("{seconds} s"));
        time.or_else(|| (self.most_growth > gibibytes << 30).then(|| format!("{gibibytes} GiB")))
    }
}

/// Holds this thread's place among the calls.
struct Watch;

impl Drop for Watch {
    fn drop(&mut self) {
        calls().retain(|call| call.thread != thread::current().id());
    }
}

/// Runs `work`, which `interrupt` can cut short from another thread. That is never called after this
/// returns, and the result of work that was cut short is never given.
pub fn watched<T>(interrupt: impl Fn() + Send + 'static, work: impl FnOnce() -> T) -> T {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| _ = thread::Builder::new().name("watchdog".into()).spawn(patrol));
    let (thread, definition) = (thread::current().id(), current_topic().and_then(|it| it.name));
    calls().push(Call {
        thread,
        definition,
        interrupt: Box::new(interrupt),
        usage: Usage::default(),
    });
    let _unwinding = Watch;
    HAS_CALLS.notify_one();
    let result = work();
    let finished = calls().extract_if(.., |call| call.thread == thread).next();
    match finished.and_then(|call| call.usage.excess(1)) {
        Some(excess) => exceed_limit(format!("Z3 took more than {excess} over one query")),
        None => result,
    }
}

fn patrol() {
    loop {
        drop(HAS_CALLS.wait_while(calls(), |calls| calls.is_empty()));
        thread::sleep(Duration::from_millis(1000 / LOOKS_A_SECOND));
        let bytes = crate::z3::bytes_in_use();
        for Call { definition, interrupt, usage, .. } in calls().iter_mut() {
            usage.look(bytes);
            if let Some(excess) = usage.excess(2) {
                end_process(definition.as_deref(), &excess);
            } else if usage.excess(1).is_some() {
                interrupt();
            }
        }
    }
}

/// A thread that is stuck in foreign code cannot be stopped in any other way.
fn end_process(definition: Option<&str>, excess: &str) -> ! {
    let subject = definition.map_or("a definition".into(), |name| format!("`{name}`"));
    _ = writeln!(
        io::stderr(),
        "refrain: {subject} is not proved: Z3 took more than {excess} over one query, and would not stop"
    );
    process::exit(INTERNAL_ERROR)
}

fn calls() -> MutexGuard<'static, Vec<Call>> {
    CALLS.lock().expect("nothing panics under this lock")
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use refrain_diagnostics::catch_fault;

    use super::*;

    #[test]
    fn a_call_past_its_time_is_interrupted_and_gives_no_result() {
        let (interrupts, interrupted) = channel();
        let overstay = || {
            let is_own = |call: &&mut Call| call.thread == thread::current().id();
            calls().iter_mut().find(is_own).unwrap().usage.looks = MOST_SECONDS * LOOKS_A_SECOND;
            interrupted.recv().unwrap();
        };
        let fault = catch_fault(|| watched(move || _ = interrupts.send(()), overstay)).unwrap_err();
        assert!(fault.is_limit && fault.message.contains("30 s"), "{fault:?}");
        assert_eq!(watched(|| {}, || 7), 7);
    }

    #[test]
    fn only_the_growth_of_memory_counts() {
        let mut usage = Usage::default();
        usage.look(5 << 30);
        assert_eq!(usage.excess(1), None);
        usage.look(13 << 29);
        usage.look(0);
        assert_eq!((usage.excess(1), usage.excess(2)), (Some("1 GiB".into()), None));
    }
}
