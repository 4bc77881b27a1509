//! The server's side of the worker processes. A question is a line of JSON, and so is its answer.
//! An empty line takes the last question back.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::{Mutex, oneshot};
use tokio::time::timeout;

use crate::errors::Refusal;
use crate::limits;
use crate::question::{Ask, Question};

/// A worker that gives up a question within this time is kept, with the proofs that it remembers.
const GRACE: Duration = Duration::from_millis(250);

/// How to start a process that calls [`crate::work`], and how long it gets for a question.
pub struct Workers {
    pub program: PathBuf,
    pub arguments: &'static [&'static str],
    pub timeout: Duration,
}

/// Each lane has one worker at most, so no hover waits for a proof, and no proof for a run.
pub struct Lanes {
    workers: Workers,
    proving: Lane,
    reading: Lane,
    running: Lane,
}

type Lane = Arc<Mutex<Option<Worker>>>;
type Answer = Result<Vec<u8>, Refusal>;

impl Lanes {
    pub fn new(workers: Workers) -> Lanes {
        let (proving, reading, running) = Default::default();
        Lanes { workers, proving, reading, running }
    }

    pub async fn ask(&self, question: &Question) -> Answer {
        use Ask::*;
        let (lane, is_reusable) = match question.ask {
            Check | Fixes { .. } | Erase => (&self.proving, true),
            Facts { .. } | Hover { .. } | Complete { .. } | Conditions { .. } => {
                (&self.reading, true)
            }
            // The memory that one run leaves behind must not count against the next.
            Run { .. } | Test | Queries { .. } => (&self.running, false),
        };
        let line = serde_json::to_string(question).expect("every key in a question is a string");
        let mut place = lane.clone().lock_owned().await;
        let kept = place.take().and_then(Worker::if_alive);
        let mut worker =
            kept.map_or_else(|| Worker::start(&self.workers), Ok).map_err(Refusal::NoWorker)?;

        // A task of its own outlives this future, and so can tidy up when the page stops waiting.
        let ((mut asker, answer), limit) = (oneshot::channel(), self.workers.timeout);
        tokio::spawn(async move {
            worker.tell(&line).await;
            let is_idle = tokio::select! {
                heard = timeout(limit, worker.hear()) => {
                    let heard = heard.unwrap_or(Err(Refusal::OutOfTime(limit)));
                    let is_idle = heard.is_ok();
                    _ = asker.send(heard);
                    is_idle
                }
                () = asker.closed() => is_reusable && worker.gives_up().await,
            };
            *place = (is_idle && is_reusable).then_some(worker);
        });
        answer.await.unwrap_or(Err(Refusal::WorkerDied))
    }
}

/// Dropping it kills the process.
struct Worker {
    process: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start(Workers { program, arguments, .. }: &Workers) -> io::Result<Worker> {
        let mut command = Command::new(program);
        command.args(*arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.kill_on_drop(true).spawn()?;
        let (questions, answers) =
            process.stdin.take().zip(process.stdout.take()).expect("both are piped");
        Ok(Worker { process, questions, answers: BufReader::new(answers) })
    }

    fn if_alive(mut self) -> Option<Worker> {
        matches!(self.process.try_wait(), Ok(None)).then_some(self)
    }

    /// If the worker has died, [`Worker::hear`] will say so.
    async fn tell(&mut self, line: &str) {
        _ = self.questions.write_all(format!("{line}\n").as_bytes()).await;
    }

    async fn hear(&mut self) -> Answer {
        let mut line = Vec::new();
        _ = (&mut self.answers).take(limits::ANSWER as u64).read_until(b'\n', &mut line).await;
        match line.last() {
            Some(b'\n') => Ok(line),
            _ if line.len() == limits::ANSWER => Err(Refusal::LongAnswer),
            _ => Err(Refusal::WorkerDied),
        }
    }

    async fn gives_up(&mut self) -> bool {
        self.tell("").await;
        matches!(timeout(GRACE, self.hear()).await, Ok(Ok(_)))
    }
}
