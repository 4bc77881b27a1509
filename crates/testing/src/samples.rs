//! Shrinking an input that came from elsewhere, such as a solver, by putting it on a tape.

use refrain_eval::Sample;

use crate::crew::Crew;
use crate::shrink::{Budget, Shrinker};
use crate::{Generator, Subject, Tape, Trial, Verdict, compare};

/// A smaller input that still fails, or else `failing`, which is not run. It uses one thread.
pub fn shrink(
    generator: Generator,
    failing: Vec<Sample>,
    still_fails: &mut dyn FnMut(&[Sample]) -> bool,
) -> Vec<Sample> {
    let program = generator.program;
    let mut tape = Tape::simplest();
    // An input that no tape holds exactly, such as a table with no default, starts from one like it.
    generator.write(&failing, &mut tape);
    let mut crew = Crew::alone(Judged { generator, still_fails });
    let (smallest, shrinks) = Shrinker::new(&mut crew, tape.finish(), &(), Budget::QUICK).run();
    let found = (shrinks > 0).then(|| crew.input(&smallest)).flatten();
    found.filter(|found| compare(program, found, &failing).is_lt()).unwrap_or(failing)
}

struct Judged<'p, F> {
    generator: Generator<'p>,
    still_fails: F,
}

impl<F: FnMut(&[Sample]) -> bool> Subject for Judged<'_, F> {
    type Input = Vec<Sample>;
    type Fault = ();

    fn draw(&mut self, tape: &mut Tape) -> Option<Vec<Sample>> {
        self.generator.draw(tape)
    }

    fn run(&mut self, input: &Vec<Sample>) -> Trial<()> {
        let verdict = if (self.still_fails)(input) { Verdict::Failed(()) } else { Verdict::Passed };
        Trial { verdict, steps: 0 }
    }
}
