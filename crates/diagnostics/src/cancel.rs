//! Stopping work whose result is no longer wanted. It unwinds, so no stage can take it for an answer.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

const BETWEEN_INTERRUPTS: Duration = Duration::from_millis(1);

thread_local!(static CURRENT: RefCell<Option<Cancel>> = const { RefCell::new(None) });

/// A switch that its clones share.
#[derive(Clone, Default)]
pub struct Cancel(Arc<State>);

#[derive(Default)]
struct State {
    is_cancelled: AtomicBool,
    /// One for each foreign call that is under way.
    interrupts: Mutex<Vec<Interrupt>>,
}

type Interrupt = Arc<dyn Fn() + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancelled;

impl Cancel {
    /// Returns at once. The work stops soon after.
    pub fn cancel(&self) {
        let was_cancelled = self.0.is_cancelled.swap(true, Ordering::SeqCst);
        if !was_cancelled && self.interrupt() {
            // A call that was only about to start has missed that.
            let this = self.clone();
            _ = thread::Builder::new().spawn(move || {
                while this.interrupt() {
                    thread::sleep(BETWEEN_INTERRUPTS);
                }
            });
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Ordering::SeqCst)
    }

    /// Runs `work` on this thread, until it ends or meets [`stop_if_cancelled`] after a cancel.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> Result<T, Cancelled> {
        let outer = CURRENT.replace(Some(self.clone()));
        let result = catch_unwind(AssertUnwindSafe(|| {
            stop_if_cancelled();
            work()
        }));
        CURRENT.set(outer);
        result.map_err(|payload| match payload.is::<Cancelled>() {
            true => Cancelled,
            false => resume_unwind(payload),
        })
    }

    /// Whether there was any call to interrupt.
    fn interrupt(&self) -> bool {
        let interrupts = self.interrupts();
        interrupts.iter().for_each(|interrupt| interrupt());
        !interrupts.is_empty()
    }

    fn interrupts(&self) -> MutexGuard<'_, Vec<Interrupt>> {
        self.0.interrupts.lock().expect("nothing panics under this lock")
    }
}

/// Unwinds to [`Cancel::run`], if this thread is inside one that has been cancelled.
#[inline]
pub fn stop_if_cancelled() {
    let is_cancelled = CURRENT.with_borrow(|it| it.as_ref().is_some_and(Cancel::is_cancelled));
    if is_cancelled && !thread::panicking() {
        resume_unwind(Box::new(Cancelled));
    }
}

/// Makes a foreign call, which `interrupt` can cut short from another thread. That is never called
/// after this returns, and the result of a call that may have been cut short is never given.
pub fn interruptible<T>(
    interrupt: impl Fn() + Send + Sync + 'static,
    call: impl FnOnce() -> T,
) -> T {
    struct Registered(Cancel, Interrupt);

    impl Drop for Registered {
        fn drop(&mut self) {
            self.0.interrupts().retain(|other| !Arc::ptr_eq(other, &self.1));
        }
    }

    let Some(cancel) = CURRENT.with_borrow(Clone::clone) else { return call() };
    let registered = Registered(cancel, Arc::new(interrupt));
    registered.0.interrupts().push(registered.1.clone());
    stop_if_cancelled();
    let result = call();
    drop(registered);
    stop_if_cancelled();
    result
}
