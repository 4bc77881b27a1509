//! The choices that an evaluation made. The next one repeats all but the last that can differ.

use fastrand::Rng;

struct Decision {
    first: usize,
    options: usize,
    tried: usize,
    is_equality: bool,
}

#[derive(Default)]
pub struct Decisions {
    made: Vec<Decision>,
    /// How many of them the current evaluation has passed.
    passed: usize,
}

impl Decisions {
    /// One of `0..options`: `first` at first, and each of the others in turn.
    pub fn choose(&mut self, first: usize, options: usize) -> usize {
        self.next(Decision { first, options, tried: 0, is_equality: false })
    }

    pub fn choose_equal(&mut self, first: bool) -> bool {
        self.next(Decision { first: first.into(), options: 2, tried: 0, is_equality: true }) == 1
    }

    fn next(&mut self, new: Decision) -> usize {
        let options = new.options;
        if self.passed == self.made.len() {
            self.made.push(new);
        }
        let Decision { first, tried, .. } = self.made[self.passed];
        self.passed += 1;
        (first + tried) % options
    }

    /// Says whether any way is left to try.
    pub fn backtrack(&mut self) -> bool {
        self.made.truncate(std::mem::take(&mut self.passed));
        while let Some(last) = self.made.last_mut() {
            last.tried += 1;
            if last.tried < last.options {
                return true;
            }
            self.made.pop();
        }
        false
    }

    /// Has some two numbers that differed be equal next time, if there were any. Backtracking alone
    /// would go on lengthening a list in search of a member. With no `rng` they are the first two.
    pub fn coincide(&mut self, rng: Option<&mut Rng>) -> bool {
        let differed = |&at: &usize| self.made[at].is_equality && self.made[at].first == 0;
        let places: Vec<usize> = (0..self.passed).filter(differed).collect();
        let chosen = rng.map_or(places.first(), |rng| rng.choice(&places));
        let Some(&at) = chosen else { return false };
        self.made.truncate(at + 1);
        self.made[at].first = 1;
        self.passed = 0;
        true
    }
}
