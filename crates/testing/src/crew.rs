//! Trying a row of tapes on several threads, with the result that one thread would get.
//!
//! The clock decides only who does the work. What ran beyond the first stop is never reported.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::recording::fingerprint;
use crate::{Recording, Subject, Tape, Trial, Verdict};

/// Less work than this does not pay for waking a thread and making its subject.
const WORTH_SHARING: Duration = Duration::from_millis(1);
const UNPOISONED: &str = "nothing panics under this lock";

pub struct Crew<'a, S: Subject> {
    /// The subject of the calling thread.
    leader: S,
    /// Makes the subject of another thread.
    hire: Option<&'a (dyn Fn() -> S + Sync)>,
    /// Whether the attempts of the last row were each worth sharing.
    is_slow: bool,
    /// Saves runs. Unlike `reported`, it holds those that were only speculative.
    known: Mutex<FxHashMap<u64, Trial<S::Fault>>>,
    reported: FxHashSet<u64>,
}

/// The tapes to try, and what is being looked for.
pub trait Row<F>: Sync {
    fn len(&self) -> usize;
    fn tape(&self, index: usize) -> Tape;
    fn is_worth_running(&self, drawn: &Recording) -> bool;
    fn stops_at(&self, verdict: &Verdict<F>) -> bool;
}

pub enum Attempt<F> {
    /// The tape gave no input.
    Undrawn,
    /// Its input was not worth running.
    Skipped,
    /// An earlier attempt had the same input.
    Repeated,
    Ran(Trial<F>),
}

pub struct Attempts<F> {
    /// In order, up to the one that stopped the row.
    pub each: Vec<Attempt<F>>,
    /// The input of the last, if it stopped the row.
    pub stop: Option<Recording>,
    pub drawing_steps: u64,
}

/// An attempt as its thread sees it, before it is known whether it repeats an earlier one.
struct Run<F> {
    attempt: Attempt<F>,
    fingerprint: Option<u64>,
    drawing_steps: u64,
    stop: Option<Recording>,
}

impl<'a, S: Subject> Crew<'a, S> {
    pub fn alone(leader: S) -> Self {
        let (known, reported) = Default::default();
        Crew { leader, hire: None, is_slow: false, known, reported }
    }

    /// Shares slow work among the threads of the current pool.
    pub fn hiring(hire: &'a (dyn Fn() -> S + Sync)) -> Self {
        Crew { hire: (rayon::current_num_threads() > 1).then_some(hire), ..Crew::alone(hire()) }
    }

    pub fn input(&mut self, recording: &Recording) -> Option<S::Input> {
        self.leader.draw(&mut Tape::replay(recording))
    }

    pub fn attempt(&mut self, row: &impl Row<S::Fault>) -> Attempts<S::Fault> {
        let mut attempts = Attempts { each: Vec::new(), stop: None, drawing_steps: 0 };
        for Run { attempt, fingerprint, drawing_steps, stop } in self.share(row) {
            let is_new = fingerprint.is_none_or(|it| self.reported.insert(it));
            attempts.each.push(if is_new { attempt } else { Attempt::Repeated });
            attempts.drawing_steps += drawing_steps;
            attempts.stop = stop;
        }
        attempts
    }

    /// Each thread takes the next index, until one below it has stopped the row.
    fn share(&mut self, row: &impl Row<S::Fault>) -> Vec<Run<S::Fault>> {
        let Crew { leader, hire, is_slow, known, .. } = self;
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(row.len()));
        let done = Mutex::new(Vec::new());
        let is_open = || next.load(SeqCst) < end.load(SeqCst);
        let take_turn = |subject: &mut S| {
            let index = next.fetch_add(1, SeqCst);
            if index < end.load(SeqCst) {
                let run = run(subject, known, row, index);
                if run.stop.is_some() {
                    end.fetch_min(index + 1, SeqCst);
                }
                done.lock().expect(UNPOISONED).push((index, run));
            }
        };
        let take_turns = |subject: &mut S| {
            while is_open() {
                take_turn(subject);
            }
        };

        let started = Instant::now();
        while is_open() {
            match hire.filter(|_| *is_slow || started.elapsed() > WORTH_SHARING) {
                None => take_turn(leader),
                Some(hire) => rayon::in_place_scope(|scope| {
                    for _ in 1..rayon::current_num_threads().min(row.len()) {
                        scope.spawn(|_| is_open().then(hire).iter_mut().for_each(take_turns));
                    }
                    take_turns(leader);
                }),
            }
        }
        let mut done = done.into_inner().expect(UNPOISONED);
        done.sort_unstable_by_key(|&(index, _)| index);
        done.truncate(end.into_inner());
        *is_slow =
            started.elapsed().as_secs_f64() > WORTH_SHARING.as_secs_f64() * done.len() as f64;
        done.into_iter().map(|(_, run)| run).collect()
    }
}

fn run<S: Subject>(
    subject: &mut S,
    known: &Mutex<FxHashMap<u64, Trial<S::Fault>>>,
    row: &impl Row<S::Fault>,
    index: usize,
) -> Run<S::Fault> {
    let mut tape = row.tape(index);
    let input = subject.draw(&mut tape);
    let drawing_steps = tape.steps;
    let unrun = |attempt| Run { attempt, fingerprint: None, drawing_steps, stop: None };
    let Some(input) = input else { return unrun(Attempt::Undrawn) };
    let recording = tape.finish();
    if !row.is_worth_running(&recording) {
        return unrun(Attempt::Skipped);
    }
    let fingerprint = fingerprint(&recording.tokens);
    let earlier = known.lock().expect(UNPOISONED).get(&fingerprint).cloned();
    let trial = earlier.unwrap_or_else(|| {
        let trial = subject.run(&input);
        known.lock().expect(UNPOISONED).insert(fingerprint, trial.clone());
        trial
    });
    let stop = row.stops_at(&trial.verdict).then_some(recording);
    Run { attempt: Attempt::Ran(trial), fingerprint: Some(fingerprint), drawing_steps, stop }
}
