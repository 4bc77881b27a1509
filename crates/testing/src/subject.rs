//! What the caller lends: a way to make an input from a tape, and a way to judge it.

use crate::Tape;

/// A property under test. Each thread has its own, and no answer may depend on an earlier one.
pub trait Subject {
    type Input;
    /// Tells one failure from another, so that shrinking does not slip to a different bug.
    type Fault: Clone + PartialEq + Send + Sync;

    /// An input that depends only on what the tape records, or `None` to discard the attempt.
    fn draw(&mut self, tape: &mut Tape) -> Option<Self::Input>;

    fn run(&mut self, input: &Self::Input) -> Trial<Self::Fault>;
}

#[derive(Clone, Debug)]
pub struct Trial<F> {
    pub verdict: Verdict<F>,
    /// What the run cost. Budgets count these and not time, so that results repeat.
    pub steps: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict<F> {
    Passed,
    /// The input does not meet a precondition.
    Discarded,
    /// The run did not end within its steps.
    CutOff,
    Failed(F),
}
