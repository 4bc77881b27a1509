//! Searching the schedules of a call that forks for one that breaks a contract, and shrinking it.

use super::{Call, Outcome, Replayer};
use crate::schedule::{Schedule, Switch};
use crate::trace::Observation;

/// A lone switch is tried at each of this many first choices.
const EARLY_CHOICES: u64 = 8;
/// The odds of a switch in each random schedule that is tried.
const ODDS: [u64; 16] = [2, 3, 2, 4, 2, 8, 3, 16, 2, 4, 64, 3, 2, 256, 4, 8];
/// A search, and then its shrinking, may each take the steps of this many calls.
const CALLS: u64 = 4;

type Run = (Outcome, Vec<Observation>);

impl Replayer<'_> {
    /// The first run that breaks a contract, or else the one with no switch.
    pub(super) fn under_any_schedule(&mut self, call: &Call, steps: u64) -> Run {
        let limit = self.steps_taken.saturating_add(steps.saturating_mul(CALLS));
        let first = self.scheduled(call, steps, Schedule::Listed(self.first_schedule.clone()));
        let (choices, halt) = (self.choices, self.halt);
        if choices == 0 || matches!(first.0, Outcome::Discarded | Outcome::Violated(_)) {
            return self.with_fewer_switches(call, steps, first);
        }
        let ending = self.last_ending.take();
        let early = (0..choices.min(EARLY_CHOICES))
            .map(|at| Schedule::Listed(vec![Switch { at, skip: 0 }]));
        let base = self.schedule_seed.wrapping_mul(ODDS.len() as u64);
        let random = (0..).zip(ODDS).filter(|_| choices > 1);
        let random =
            random.map(|(it, odds)| Schedule::Random { seed: base.wrapping_add(it), odds });
        for schedule in early.chain(random) {
            if self.steps_taken >= limit {
                break;
            }
            if let run @ (Outcome::Violated(_), _) = self.scheduled(call, steps, schedule) {
                return self.with_fewer_switches(call, steps, run);
            }
        }
        (self.halt, self.last_ending) = (halt, ending);
        first
    }

    /// Drops ever shorter stretches of the switches, for as long as the same place is at fault.
    fn with_fewer_switches(&mut self, call: &Call, steps: u64, mut best: Run) -> Run {
        let limit = self.steps_taken.saturating_add(steps.saturating_mul(CALLS));
        let Outcome::Violated(violation) = &best.0 else { return best };
        let (site, mut switches) = (violation.site, violation.switches.clone());
        let (mut stretch, mut end) = (switches.len(), switches.len());
        while stretch > 0 && !switches.is_empty() && self.steps_taken < limit {
            let start = end.saturating_sub(stretch);
            let fewer = [&switches[..start], &switches[end..]].concat();
            let run = self.scheduled(call, steps, Schedule::Listed(fewer));
            if let Outcome::Violated(again) = &run.0
                && again.site == site
            {
                switches.clone_from(&again.switches);
                best = run;
            }
            end = start.min(switches.len());
            if end == 0 {
                (stretch, end) = (stretch / 2, switches.len());
            }
        }
        best
    }

    fn scheduled(&mut self, call: &Call, steps: u64, schedule: Schedule) -> Run {
        self.schedule = schedule;
        self.foreseeing(call, steps, None)
    }
}
