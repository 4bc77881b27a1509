//! Making a failing input smaller by editing its tape.
//!
//! An edit is only a proposal. It is replayed through the generator, and kept if what that records
//! is smaller and fails in the same way. So no edit needs to know of types or preconditions.

mod layout;
mod numbers;
mod spans;

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::crew::{Attempt, Crew, Row};
use crate::recording::fingerprint;
use crate::{Recording, Subject, Tape, Verdict};
use layout::{Edited, Layout, Span};

/// How many edits are handed to the threads at a time.
const ROW: usize = 16;
/// Edits are tried two at a time only on an input with at most this many parts.
const FEW_SPANS: usize = 40;

/// What is left to spend. Shrinking ends when any part of it runs out.
#[derive(Clone, Copy)]
pub struct Budget {
    runs: usize,
    steps: u64,
    /// The tokens that are replayed, since many edits are dropped without a run.
    tokens: usize,
    /// Whether to search for a way out when no single edit helps.
    escapes: bool,
}

impl Budget {
    pub const QUICK: Budget =
        Budget { runs: 2_000, steps: u64::MAX, tokens: 6_000_000, escapes: false };
    pub const THOROUGH: Budget =
        Budget { runs: 20_000, steps: 200_000_000, tokens: 30_000_000, escapes: true };

    /// A draw that finds no input has searched for one, so it counts as a run.
    fn charge<F>(&mut self, attempt: &Attempt<F>) {
        let steps = match attempt {
            Attempt::Skipped | Attempt::Repeated => return,
            Attempt::Undrawn => 0,
            Attempt::Ran(trial) => trial.steps,
        };
        self.runs = self.runs.saturating_sub(1);
        self.steps = self.steps.saturating_sub(steps);
    }

    fn is_spent(&self) -> bool {
        self.runs == 0 || self.steps == 0 || self.tokens == 0
    }
}

pub struct Shrinker<'a, 'c, S: Subject> {
    crew: &'a mut Crew<'c, S>,
    fault: &'a S::Fault,
    best: Rc<Layout>,
    /// The edits that have been replayed. Many passes propose the same one.
    tried: FxHashSet<u64>,
    budget: Budget,
    shrinks: usize,
}

impl<'a, 'c, S: Subject> Shrinker<'a, 'c, S> {
    pub fn new(
        crew: &'a mut Crew<'c, S>,
        failing: Recording,
        fault: &'a S::Fault,
        budget: Budget,
    ) -> Self {
        let tried = FxHashSet::from_iter([fingerprint(&failing.tokens)]);
        Shrinker { crew, fault, best: Rc::new(Layout::new(failing)), tried, budget, shrinks: 0 }
    }

    /// The smallest failure that it reaches, and the number of steps to it.
    pub fn run(mut self) -> (Recording, usize) {
        while !self.budget.is_spent() {
            let (shrinks, size) = (self.shrinks, self.best.recording.size);
            self.edit_spans(spans::simplifications);
            self.lower_numbers();
            self.edit_spans(spans::removals_with_counts);
            // Edits of two places are many, so they wait until the input has stopped getting shorter.
            if self.best.recording.size == size {
                self.edit_spans(spans::rearrangements);
                self.redistribute();
            }
            if self.shrinks == shrinks && !(self.budget.escapes && self.escape()) {
                break;
            }
        }
        (self.best.recording.clone(), self.shrinks)
    }

    /// Goes through the spans from the left, staying at each while its edits make the input shorter.
    fn edit_spans(&mut self, edits: for<'l> fn(&'l Layout, &'l Span) -> spans::Edits<'l>) {
        let mut index = 0;
        while index < self.best.spans.len() && !self.budget.is_spent() {
            let layout = self.best.clone();
            self.keep_first(edits(&layout, &layout.spans[index]));
            // An edit that the generator mends could go on lowering a number, by one each time.
            index += usize::from(self.best.recording.size == layout.recording.size);
        }
    }

    /// Looks beyond an input that no single edit improves.
    fn escape(&mut self) -> bool {
        let layout = self.best.clone();
        let double_edits = || numbers::trades(&layout).chain(spans::detours(&layout));
        self.lower_numbers_by_leaps()
            || layout.spans.len() <= FEW_SPANS && self.keep_first(double_edits()).is_some()
    }

    /// Keeps the first edit that gives a smaller failure, and says which it was.
    fn keep_first(&mut self, edits: impl IntoIterator<Item = Edited>) -> Option<usize> {
        let mut edits = edits.into_iter().enumerate();
        loop {
            let mut row = Vec::new();
            while row.len() < ROW
                && !self.budget.is_spent()
                && let Some((place, tokens)) = edits.next()
            {
                self.budget.tokens = self.budget.tokens.saturating_sub(tokens.len());
                let fingerprint = fingerprint(&tokens);
                if !self.tried.contains(&fingerprint) {
                    row.push(Proposal { place, fingerprint, tokens });
                }
            }
            if row.is_empty() {
                return None;
            }
            let proposals = Proposals { row: &row, best: &self.best.recording, fault: self.fault };
            let attempts = self.crew.attempt(&proposals);
            self.budget.steps = self.budget.steps.saturating_sub(attempts.drawing_steps);
            for (attempt, proposal) in attempts.each.iter().zip(&row) {
                self.tried.insert(proposal.fingerprint);
                self.budget.charge(attempt);
            }
            if let Some(smaller) = attempts.stop {
                self.best = Rc::new(Layout::new(smaller));
                self.shrinks += 1;
                return Some(row[attempts.each.len() - 1].place);
            }
        }
    }
}

struct Proposal {
    /// Its position among the edits of its pass.
    place: usize,
    fingerprint: u64,
    tokens: Edited,
}

struct Proposals<'a, F> {
    row: &'a [Proposal],
    best: &'a Recording,
    fault: &'a F,
}

impl<F: PartialEq + Sync> Row<F> for Proposals<'_, F> {
    fn len(&self) -> usize {
        self.row.len()
    }

    fn tape(&self, index: usize) -> Tape {
        Tape::edited(self.row[index].tokens.clone())
    }

    fn is_worth_running(&self, drawn: &Recording) -> bool {
        drawn.shortlex(self.best).is_lt()
    }

    fn stops_at(&self, verdict: &Verdict<F>) -> bool {
        matches!(verdict, Verdict::Failed(fault) if fault == self.fault)
    }
}
