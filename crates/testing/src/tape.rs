//! The source of every choice that makes one input, and the record of those choices.
//!
//! Choices nest in spans, one for each part of the input. A span that is replayed reads only from
//! the recorded span that it matches, so an edit in one place never shifts the meaning of the rest.

use std::hash::BuildHasher;
use std::ops::{Range, RangeInclusive};

use fastrand::Rng;
use refrain_diagnostics::deep;
use rustc_hash::FxBuildHasher;

use crate::recording::{Choice, Kind, Label, Recording, Token, ends};

const LARGEST_SIZE: usize = 100;
/// The largest size that a case may have grows by one after this many cases.
const CASES_PER_SIZE: usize = 3;

pub struct Tape {
    source: Source,
    recorded: Recording,
    index: usize,
    size: usize,
    /// Whether large numbers are to be avoided.
    pub(crate) is_mild: bool,
    pub(crate) steps: u64,
}

enum Source {
    Random(Rng),
    Replay(Script),
}

struct Script {
    tokens: Vec<Token>,
    ends: Vec<usize>,
    /// What is left to read of the current span.
    unread: Range<usize>,
}

impl Tape {
    /// The tape for one case of a campaign.
    pub fn random(seed: u64, index: usize) -> Tape {
        let mut rng = Rng::with_seed(FxBuildHasher.hash_one((Rng::with_seed(seed).u64(..), index)));
        let size = rng.usize(..=LARGEST_SIZE.min(index.div_ceil(CASES_PER_SIZE)));
        Tape {
            source: Source::Random(rng),
            recorded: Recording::default(),
            index,
            size,
            is_mild: false,
            steps: 0,
        }
    }

    pub fn replay(recording: &Recording) -> Tape {
        Tape::edited(recording.tokens.clone())
    }

    /// Makes the simplest choice at every turn.
    pub fn simplest() -> Tape {
        Tape::edited(Vec::new())
    }

    pub(crate) fn edited(tokens: Vec<Token>) -> Tape {
        let recorded = Recording { tokens: Vec::with_capacity(tokens.len()), size: 0 };
        let script = Script { ends: ends(&tokens), unread: 0..tokens.len(), tokens };
        Tape {
            source: Source::Replay(script),
            recorded,
            index: 0,
            size: 0,
            is_mild: false,
            steps: 0,
        }
    }

    pub fn finish(self) -> Recording {
        self.recorded
    }

    /// Forgets all choices, and takes those to come from the caller's closures. This is how a value
    /// that is already known gets onto a tape.
    pub fn rewrite(&mut self) {
        self.recorded.tokens.clear();
        self.recorded.size = 0;
        if let Source::Replay(_) = self.source {
            self.source = Source::Random(Rng::with_seed(0));
        }
    }

    /// Randomness that is not recorded, and may only steer choices that are. A replay has none.
    pub fn rng(&mut self) -> Option<&mut Rng> {
        match &mut self.source {
            Source::Random(rng) => Some(rng),
            Source::Replay(_) => None,
        }
    }

    /// The number of the case in its campaign.
    pub fn index(&self) -> usize {
        self.index
    }

    /// How large a random input should be, from 0 to 100.
    pub fn size(&self) -> usize {
        self.size
    }

    /// Counts constructors or elements: an input with fewer is smaller, whatever its choices are.
    pub fn grow(&mut self, by: usize) {
        self.recorded.size += by;
    }

    /// Notes the work of a search for a valid input, so that budgets cover it.
    pub fn spend(&mut self, steps: u64) {
        self.steps += steps;
    }

    /// The simplest is the one nearest to zero.
    pub fn integer(
        &mut self,
        bounds: RangeInclusive<i128>,
        random: impl FnOnce(&mut Rng) -> i128,
    ) -> i128 {
        self.choose(Kind::Integer, bounds, 0, random)
    }

    /// A replay that has run out takes `simplest`, which must lead to an end.
    pub fn case(
        &mut self,
        bounds: RangeInclusive<usize>,
        simplest: usize,
        random: impl FnOnce(&mut Rng) -> usize,
    ) -> usize {
        self.natural(Kind::Case, bounds, simplest, random)
    }

    /// The number of spans that will follow in the current one.
    pub fn length(
        &mut self,
        bounds: RangeInclusive<usize>,
        random: impl FnOnce(&mut Rng) -> usize,
    ) -> usize {
        self.natural(Kind::Length, bounds, 0, random)
    }

    pub fn span<T>(&mut self, label: Label, draw: impl FnOnce(&mut Tape) -> T) -> T {
        self.recorded.tokens.push(Token::Open(label));
        let rest = match &mut self.source {
            Source::Random(_) => None,
            Source::Replay(script) => Some(script.enter(label)),
        };
        let value = deep(|| draw(self));
        if let (Source::Replay(script), Some(rest)) = (&mut self.source, rest) {
            script.unread = rest;
        }
        self.recorded.tokens.push(Token::Close);
        value
    }

    /// Keeps what `draw` chooses only if it succeeds.
    pub fn attempt<T>(&mut self, draw: impl FnOnce(&mut Tape) -> Option<T>) -> Option<T> {
        let (length, size) = (self.recorded.tokens.len(), self.recorded.size);
        let value = draw(self);
        if value.is_none() {
            self.recorded.tokens.truncate(length);
            self.recorded.size = size;
        }
        value
    }

    fn natural(
        &mut self,
        kind: Kind,
        bounds: RangeInclusive<usize>,
        simplest: usize,
        random: impl FnOnce(&mut Rng) -> usize,
    ) -> usize {
        let bounds = *bounds.start() as i128..=*bounds.end() as i128;
        self.choose(kind, bounds, simplest as i128, |rng| random(rng) as i128) as usize
    }

    fn choose(
        &mut self,
        kind: Kind,
        bounds: RangeInclusive<i128>,
        simplest: i128,
        random: impl FnOnce(&mut Rng) -> i128,
    ) -> i128 {
        let (low, high) = bounds.into_inner();
        let wanted = match &mut self.source {
            Source::Random(rng) => random(rng),
            Source::Replay(script) => script.read(kind).unwrap_or(simplest),
        };
        let value = wanted.clamp(low, high);
        self.recorded.tokens.push(Token::Choice(Choice { kind, value, low, high }));
        value
    }
}

impl Script {
    fn read(&mut self, kind: Kind) -> Option<i128> {
        match self.tokens[self.unread.clone()].first()? {
            Token::Choice(choice) if choice.kind == kind => {
                self.unread.start += 1;
                Some(choice.value)
            }
            _ => None,
        }
    }

    /// Goes into the next span with this label, or an empty one. Gives what to read after it.
    fn enter(&mut self, label: Label) -> Range<usize> {
        let mut at = self.unread.start;
        while at < self.unread.end && self.tokens[at] != Token::Open(label) {
            at = self.ends[at];
        }
        if at == self.unread.end {
            return std::mem::take(&mut self.unread);
        }
        let rest = self.ends[at]..self.unread.end;
        self.unread = at + 1..rest.start - 1;
        rest
    }
}
