//! Which thread runs next.
//!
//! Threads that have no race can only affect each other through atomics, so there is a choice only
//! at a fork and before an atomic access. Code with neither never meets the scheduler.

use refrain_diagnostics::Span;
use refrain_ir::ThreadOp;

/// A thread gives way after this many accesses in a row that change nothing, since it is waiting.
const PATIENCE: u32 = 3;
/// And after this many in any case.
const LONGEST_TURN: u32 = 4096;

/// At the choice with the number `at`, the thread that is `skip` places down the queue goes next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    pub at: u64,
    pub skip: usize,
}

impl Switch {
    /// Such as `1 5+2`.
    pub fn show_all(switches: &[Switch]) -> String {
        let show = |&Switch { at, skip }: &Switch| match skip {
            0 => at.to_string(),
            _ => format!("{at}+{skip}"),
        };
        Vec::from_iter(switches.iter().map(show)).join(" ")
    }

    /// What [`Switch::show_all`] wrote.
    pub fn read_all(text: &str) -> Option<Vec<Switch>> {
        let read = |word: &str| {
            let (at, skip) = word.split_once('+').unwrap_or((word, "0"));
            Some(Switch { at: at.parse().ok()?, skip: skip.parse().ok()? })
        };
        let all: Vec<Switch> = text.split_whitespace().map(read).collect::<Option<_>>()?;
        all.is_sorted_by(|a, b| a.at < b.at).then_some(all)
    }
}

/// Apart from its switches, a thread runs until it ends, waits or has had a long turn.
#[derive(Clone, Debug)]
pub enum Schedule {
    /// In order of their choices.
    Listed(Vec<Switch>),
    /// Switches at one choice in `odds`.
    Random { seed: u64, odds: u64 },
}

impl Default for Schedule {
    fn default() -> Schedule {
        Schedule::Listed(Vec::new())
    }
}

/// The atomic accesses that one thread made with no other in between.
#[derive(Clone, Debug)]
pub struct Turn {
    /// Threads are numbered from 1 as they are forked.
    pub thread: usize,
    pub accesses: u64,
    pub last: Access,
}

#[derive(Clone, Debug)]
pub struct Access {
    pub op: ThreadOp,
    /// The innermost place outside the library.
    pub site: Option<Span>,
    pub before: i64,
    pub after: i64,
}

#[derive(Default)]
pub struct Scheduler {
    pub schedule: Schedule,
    /// How many choices there have been.
    pub choices: u64,
    /// Whether `switches` and `turns` are kept.
    pub records: bool,
    pub switches: Vec<Switch>,
    pub turns: Vec<Turn>,
    accesses: u32,
    idle_accesses: u32,
}

impl Scheduler {
    pub fn new(schedule: Schedule, records: bool) -> Scheduler {
        Scheduler { schedule, records, ..Scheduler::default() }
    }

    /// The place in the queue of the thread to switch to, if the schedule has a switch here.
    pub fn choose(&mut self, queued: usize) -> Option<usize> {
        let at = self.choices;
        self.choices += 1;
        let skip = match self.schedule {
            Schedule::Listed(ref all) => all[all.binary_search_by_key(&at, |it| it.at).ok()?].skip,
            Schedule::Random { seed, odds } => {
                let draw = scramble(scramble(seed) ^ at);
                draw.is_multiple_of(odds).then_some((draw >> 32) as usize)?
            }
        } % queued;
        if self.records {
            self.switches.push(Switch { at, skip });
        }
        Some(skip)
    }

    /// Whether fairness demands that another thread runs now.
    pub fn is_overdue(&self) -> bool {
        self.idle_accesses >= PATIENCE || self.accesses >= LONGEST_TURN
    }

    pub fn begin_turn(&mut self) {
        (self.accesses, self.idle_accesses) = (0, 0);
    }

    pub fn note(&mut self, thread: usize, last: Access) {
        let is_idle = last.before == last.after;
        self.accesses = self.accesses.saturating_add(1);
        self.idle_accesses = if is_idle { self.idle_accesses.saturating_add(1) } else { 0 };
        match self.turns.last_mut() {
            Some(turn) if turn.thread == thread => {
                (turn.accesses, turn.last) = (turn.accesses + 1, last)
            }
            _ if self.records => self.turns.push(Turn { thread, accesses: 1, last }),
            _ => {}
        }
    }
}

/// The output function of SplitMix64.
fn scramble(seed: u64) -> u64 {
    let mut bits = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
