//! What was tried, how much of it was proved, and what went wrong.

use std::fmt;

#[derive(Clone, Copy, Default)]
pub struct Share {
    pub tried: usize,
    pub proved: usize,
}

impl Share {
    pub fn add(&mut self, tried: usize, proved: usize) {
        self.tried += tried;
        self.proved += proved;
    }
}

impl fmt::Display for Share {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&format!("{} of {}", self.proved, self.tried))
    }
}

pub struct Fault {
    pub what: String,
    pub program: String,
}

#[derive(Default)]
pub struct Tally {
    pub bodies: Share,
    pub guesses: Share,
    pub denials: Share,
    pub runs: usize,
    pub faults: Vec<Fault>,
}

impl Tally {
    pub fn fault(&mut self, what: &str, program: String) {
        self.faults.push(Fault { what: what.trim_end().to_owned(), program });
    }

    pub fn absorb(&mut self, other: Tally) {
        self.bodies.add(other.bodies.tried, other.bodies.proved);
        self.guesses.add(other.guesses.tried, other.guesses.proved);
        self.denials.add(other.denials.tried, other.denials.proved);
        self.runs += other.runs;
        self.faults.extend(other.faults);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Tally { bodies, guesses, denials, runs, .. } = self;
        write!(out, "{bodies:>16}{guesses:>16}{denials:>16}{runs:>10}")
    }
}
