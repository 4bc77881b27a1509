//! What a call gives, for those who compare two programs.

use super::{Call, Outcome, Replayer, Run};
use crate::Sample;
use crate::value::{Step, Stop};

#[derive(Clone, Debug)]
pub struct Ending {
    /// What it returned, or else raised.
    pub result: Result<Sample, Sample>,
    /// As the call has left them.
    pub arguments: Vec<Sample>,
}

impl Replayer<'_> {
    /// Like `call`, and tells how it ended if it returned or raised.
    pub fn ending(&mut self, call: &Call, steps: u64) -> (Outcome, Option<Ending>) {
        self.keeps_ending = true;
        let outcome = self.call(call, steps);
        self.keeps_ending = false;
        (outcome, self.last_ending.take())
    }
}

impl Run<'_> {
    pub(super) fn keep_ending(&mut self, finished: Step) -> Step {
        let sample = |value| Sample::of(self.replayer.program, value);
        let result = match &finished {
            _ if !self.replayer.keeps_ending => None,
            Ok(value) => Some(Ok(sample(value))),
            Err(Stop::Raise(exception)) => Some(Err(sample(exception))),
            Err(_) => None,
        };
        let arguments = || self.given.iter().map(sample).collect();
        self.ending = result.map(|result| Ending { result, arguments: arguments() });
        finished
    }
}
