//! Testing one property: random cases until one fails, and then that one made small.

use crate::crew::{Attempt, Attempts, Crew, Row};
use crate::generator::LONGEST_DRAW;
use crate::shrink::{Budget, Shrinker};
use crate::{Recording, Subject, Tape, Verdict};

/// How many cases are handed to the threads at a time. Rows double, so that a hopeless one is short.
const FIRST_ROW: usize = 16;
const LONGEST_ROW: usize = 256;
/// So many inputs in a row that were all seen before mean that there are no others.
const MOST_REPEATS: usize = 250;
/// Beyond a first allowance, a campaign puts up with this many discards for each case that passes.
const DISCARDS_PER_CASE: usize = 10;
const FREE_DISCARDS: usize = 1000;
/// A tape that gives no input may have cost a long search.
const FREE_UNDRAWN: usize = 120;
/// The same allowances for the work of drawing, in searches that take all their steps.
const FREE_DRAWS: usize = 16;
const DRAWS_PER_CASE: usize = 2;
/// A run that is cut off takes a whole budget of steps, so few are allowed. A large number is the
/// usual cause, so those are avoided once the free ones are spent.
const CASES_PER_CUT_OFF: usize = 20;
const FREE_CUT_OFFS: usize = 10;

#[derive(Clone, Copy, Debug)]
pub struct Campaign {
    pub seed: u64,
    /// How many distinct inputs should pass.
    pub cases: usize,
}

/// The counts are of distinct inputs, and leave out those of shrinking.
#[derive(Debug, PartialEq, Eq)]
pub struct Report<I, F> {
    pub passed: usize,
    pub discarded: usize,
    pub cut_off: usize,
    pub first_cut_off: Option<I>,
    pub failure: Option<Failure<I, F>>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Failure<I, F> {
    /// The smallest that was found with this fault.
    pub input: I,
    pub fault: F,
    /// The number of the first case that failed.
    pub index: usize,
    /// How many times it was made smaller.
    pub shrinks: usize,
}

impl<I, F> Report<I, F> {
    /// A property that no input reached has not passed.
    pub fn holds(&self) -> bool {
        self.failure.is_none() && self.passed > 0
    }
}

impl Campaign {
    pub const DEFAULT_CASES: usize = 1000;

    /// Runs on the current thread pool, with the same report for any number of threads.
    pub fn run<S: Subject>(self, make: &(impl Fn() -> S + Sync)) -> Report<S::Input, S::Fault> {
        let mut crew = Crew::hiring(make);
        let mut report =
            Report { passed: 0, discarded: 0, cut_off: 0, first_cut_off: None, failure: None };
        let (mut index, mut repeats, mut undrawn, mut drawing) = (0, 0, 0, 0);
        while report.passed < self.cases
            && drawing < LONGEST_DRAW * (FREE_DRAWS + DRAWS_PER_CASE * report.passed) as u64
        {
            let count = index.clamp(FIRST_ROW, LONGEST_ROW).min(self.cases - report.passed);
            let is_mild = report.cut_off >= FREE_CUT_OFFS;
            let Attempts { each, stop, drawing_steps } =
                crew.attempt(&Cases { seed: self.seed, first: index, count, is_mild });
            drawing += drawing_steps;
            for attempt in each {
                repeats = if matches!(attempt, Attempt::Repeated) { repeats + 1 } else { 0 };
                match attempt {
                    Attempt::Repeated | Attempt::Skipped => {}
                    Attempt::Undrawn => {
                        report.discarded += 1;
                        undrawn += 1;
                    }
                    Attempt::Ran(trial) => match trial.verdict {
                        Verdict::Passed => report.passed += 1,
                        Verdict::Discarded => report.discarded += 1,
                        Verdict::CutOff => {
                            report.cut_off += 1;
                            let input = || crew.input(stop.as_ref()?);
                            report.first_cut_off = report.first_cut_off.or_else(input);
                        }
                        Verdict::Failed(fault) => {
                            let failing = stop.clone().expect("a failure stops its row");
                            report.failure = Some(shrunk(&mut crew, failing, fault, index));
                            return report;
                        }
                    },
                }
                index += 1;
                if repeats == MOST_REPEATS
                    || undrawn >= FREE_UNDRAWN + DISCARDS_PER_CASE * report.passed
                    || report.discarded >= FREE_DISCARDS + DISCARDS_PER_CASE * report.passed
                    || report.cut_off >= FREE_CUT_OFFS + self.cases / CASES_PER_CUT_OFF
                {
                    return report;
                }
            }
        }
        report
    }
}

fn shrunk<S: Subject>(
    crew: &mut Crew<S>,
    failing: Recording,
    fault: S::Fault,
    index: usize,
) -> Failure<S::Input, S::Fault> {
    let (smallest, shrinks) = Shrinker::new(crew, failing, &fault, Budget::THOROUGH).run();
    let input = crew.input(&smallest).expect("a recording makes its input again");
    Failure { input, fault, index, shrinks }
}

struct Cases {
    seed: u64,
    first: usize,
    count: usize,
    is_mild: bool,
}

impl<F> Row<F> for Cases {
    fn len(&self) -> usize {
        self.count
    }

    fn tape(&self, index: usize) -> Tape {
        let mut tape = Tape::random(self.seed, self.first + index);
        tape.is_mild = self.is_mild;
        tape
    }

    fn is_worth_running(&self, _: &Recording) -> bool {
        true
    }

    fn stops_at(&self, verdict: &Verdict<F>) -> bool {
        matches!(verdict, Verdict::Failed(_) | Verdict::CutOff)
    }
}
