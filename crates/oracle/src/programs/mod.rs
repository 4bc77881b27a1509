//! Plain programs must mean to Refrain what they mean to OCaml.

mod generator;
mod judges;
mod types;

use std::path::Path;

use crate::Error;
use generator::Program;
use judges::{Comparison, Verdict};

/// How many programs share a file, and so the start of each tool.
const BATCH: usize = 100;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// The seed of the first program; each later one has the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs each comparison gets
    #[arg(long, default_value_t = 300)]
    count: u64,
    /// What to compare
    #[arg(long, value_delimiter = ',', default_value = "build,types")]
    compare: Vec<Comparison>,
    /// Make each disagreement as small as possible
    #[arg(long)]
    shrink: bool,
}

/// Prints each disagreement, and a running total after each batch. Gives whether there was none.
pub fn judge(refrain: &Path, options: &Options) -> Result<bool, Error> {
    let (mut agrees, end) = (true, options.seed.saturating_add(options.count));
    for &comparison in &options.compare {
        let (mut compared, mut rejected, mut differing) = (0, 0, 0);
        for first in (options.seed..end).step_by(BATCH) {
            let generate = |seed| Program::new(seed, comparison == Comparison::Types);
            let programs: Vec<_> = (first..end).take(BATCH).map(generate).collect();
            for (verdict, mut program) in
                comparison.judge(refrain, &programs)?.into_iter().zip(programs)
            {
                compared += 1;
                rejected += usize::from(verdict == Verdict::BothReject);
                let Verdict::Differs(mut how) = verdict else { continue };
                differing += 1;
                while options.shrink
                    && let Some(found) = smaller(refrain, comparison, &program)?
                {
                    (program, how) = found;
                }
                println!("Seed {}:\n{}{how}\n", program.seed, program.text);
            }
            println!(
                "{comparison:?}: {compared} programs, {rejected} rejected by both, {differing} disagreements"
            );
        }
        agrees &= differing == 0;
    }
    Ok(agrees)
}

/// The shortest pruning of `program` that is still a disagreement, and how it differs.
fn smaller(
    refrain: &Path,
    comparison: Comparison,
    program: &Program,
) -> Result<Option<(Program, String)>, Error> {
    let mut candidates: Vec<_> = program.smaller().collect();
    candidates.sort_by_key(|it| it.text.len());
    for batch in candidates.chunks(BATCH) {
        for (verdict, candidate) in comparison.judge(refrain, batch)?.into_iter().zip(batch) {
            if let Verdict::Differs(how) = verdict {
                return Ok(Some((candidate.clone(), how)));
            }
        }
    }
    Ok(None)
}
