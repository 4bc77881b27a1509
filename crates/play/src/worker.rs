//! A worker process: it limits itself, and then answers the questions on its standard input.

use std::error::Error;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::sync::mpsc::{Sender, channel};
use std::{process, thread};

use refrain_diagnostics::{Cancel, catch_panic};
use refrain_driver::{STACK_SIZE, with_all_workers};
use rlimit::Resource;
use serde_json::{Value, json};

use crate::answers::Desk;
use crate::limits;

const MOST_THREADS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

pub fn work() -> Result<(), Box<dyn Error>> {
    let threads = thread::available_parallelism().unwrap_or(NonZeroUsize::MIN).min(MOST_THREADS);
    // The system counts whole stacks as data, though little of them is ever touched.
    lower_limits(limits::MEMORY + threads.get() * STACK_SIZE)?;
    let (questions, queue) = channel();
    thread::spawn(move || listen(&questions));
    let served = with_all_workers(Some(threads), move || {
        let mut desk = Desk::default();
        queue.into_iter().try_for_each(|(line, cancel)| {
            io::stdout().write_all(format!("{}\n", answer(&mut desk, &line, &cancel)).as_bytes())
        })
    });
    Ok(served??)
}

/// Each line cancels the question before it. The end of the input means that the server has gone.
fn listen(questions: &Sender<(String, Cancel)>) {
    let mut latest = Cancel::default();
    for line in io::stdin().lines().map_while(Result::ok) {
        std::mem::take(&mut latest).cancel();
        if !line.is_empty() {
            _ = questions.send((line, latest.clone()));
        }
    }
    process::exit(0)
}

/// Nobody reads the answer to a question that was cancelled.
fn answer(desk: &mut Desk, line: &str, cancel: &Cancel) -> Value {
    let answer = || {
        let question = serde_json::from_str(line).expect("the server has checked it");
        desk.answer(&question, cancel)
    };
    match cancel.run(|| catch_panic(answer)) {
        Ok(Ok(Ok(answer))) => json!({ "answer": answer }),
        Ok(Err(message)) => json!({ "crash": message }),
        Ok(Ok(Err(_))) | Err(_) => Value::Null,
    }
}

/// A worker that runs out of memory aborts, and must not leave a core file.
fn lower_limits(memory: usize) -> io::Result<()> {
    for (resource, most) in [(Resource::DATA, memory as u64), (Resource::CORE, 0)] {
        let (soft, hard) = resource.get()?;
        resource.set(soft.min(most), hard)?;
    }
    Ok(())
}
