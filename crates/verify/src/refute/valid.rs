//! Inputs that meet the preconditions at any price, as `refrain test` draws them. Few of those
//! that are enumerated meet the invariant of a data structure.

use refrain_testing::Tape;

use super::{Refuter, Run, SMALL_STEPS, Target};

const MOST_DRAWS: usize = 100;
/// A draw that finds no input, or whose run does not end, is the dearest.
const MOST_MISSES: usize = 4;

impl Refuter<'_> {
    pub(super) fn try_valid_inputs(&mut self, target: Target) {
        let generator = self.generator(target);
        let mut misses = 0;
        for index in 0..MOST_DRAWS {
            if !self.found.is_empty() || !generator.has_preconditions() || misses == MOST_MISSES {
                return;
            }
            let input = generator.draw(&mut Tape::random(0, index));
            let run = input.map(|input| self.run(target, &input, SMALL_STEPS));
            misses += usize::from(matches!(run, None | Some(Run::Inconclusive)));
        }
    }
}
