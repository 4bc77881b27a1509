//! Long-lived threads, with stacks that are large enough for checking.

use std::io;
use std::sync::mpsc::{Sender, channel};
use std::thread::{Builder, JoinHandle};

use refrain_driver::STACK_SIZE;

/// Runs jobs one after another.
pub struct Worker(Sender<Box<dyn FnOnce() + Send>>);

impl Worker {
    pub fn start(name: &str) -> io::Result<Worker> {
        let (jobs, queue) = channel::<Box<dyn FnOnce() + Send>>();
        spawn(name, move || queue.into_iter().for_each(|job| job()))?;
        Ok(Worker(jobs))
    }

    /// The job must catch its own panics.
    pub fn run(&self, job: impl FnOnce() + Send + 'static) {
        self.0.send(Box::new(job)).expect("a worker lives as long as its handle");
    }
}

pub fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<JoinHandle<T>> {
    Builder::new().name(name.into()).stack_size(STACK_SIZE).spawn(work)
}
