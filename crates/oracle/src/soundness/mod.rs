//! The soundness oracle: whatever is proved is run, and nothing may break or differ.

mod claims;
mod generated;
mod grammar;
mod mutants;
mod session;
mod tally;

use std::io;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rayon::prelude::*;

use grammar::Family;
use session::Session;
pub use session::Subject;
use tally::{Fault, Tally};

const MUTANTS_PER_ROUND: usize = 4;

#[derive(clap::Args)]
pub struct Options {
    /// The same seed gives the same programs
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Each round draws a file from every family, and a few mutants. A long run takes hundreds
    #[arg(long, default_value_t = 1)]
    pub rounds: u64,
    /// Only this family of families.txt, or `mutants` or `misuses`
    #[arg(long)]
    only: Option<String>,
    /// The repository, which has the examples
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))]
    pub tree: PathBuf,
}

/// A file to be drawn and judged.
pub enum Task {
    Generated(Family),
    Mutant { name: &'static str, sources: Vec<PathBuf>, slips: mutants::Slips },
}

impl Task {
    pub fn name(&self) -> &str {
        match self {
            Task::Generated(family) => &family.name,
            Task::Mutant { name, .. } => name,
        }
    }

    /// What a seed draws does not depend on which other tasks are done.
    pub fn judge(&self, subject: Subject, seed: u64) -> io::Result<Tally> {
        let mix = |mixed: u64, byte: u8| mixed.wrapping_mul(257).wrapping_add(byte.into());
        let rng = &mut Rng::with_seed(self.name().bytes().fold(seed, mix));
        match self {
            Task::Generated(family) => generated::round(&Session::new(subject, seed)?, family, rng),
            Task::Mutant { sources, slips, .. } => {
                let mut tally = Tally::default();
                for source in rng.choose_multiple(sources, MUTANTS_PER_ROUND) {
                    let session = Session::new(subject, seed)?;
                    tally.absorb(mutants::round(&session, source, *slips, rng)?);
                }
                Ok(tally)
            }
        }
    }
}

impl Options {
    pub fn tasks(&self) -> io::Result<Vec<Task>> {
        let sources = mutants::sources(&self.tree.join("examples"))?;
        let misuses = Task::Mutant {
            name: "misuses",
            sources: mutants::with_resources(&sources)?,
            slips: mutants::resource_slips,
        };
        let mutants = Task::Mutant { name: "mutants", sources, slips: mutants::plain_slips };
        let all = grammar::families().into_iter().map(Task::Generated).chain([mutants, misuses]);
        let tasks: Vec<_> =
            all.filter(|task| self.only.as_ref().is_none_or(|only| only == task.name())).collect();
        if tasks.is_empty() {
            return Err(io::Error::other("`--only` names no family"));
        }
        Ok(tasks)
    }

    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        (0..self.rounds).map(|round| self.seed.wrapping_add(round))
    }
}

/// Prints each fault and then a table. Gives whether all is well.
pub fn judge(binary: &Path, options: &Options) -> io::Result<bool> {
    let subject = Subject { binary, variable: None };
    let tasks = options.tasks()?;
    let mut tallies: Vec<Tally> = tasks.iter().map(|_| Tally::default()).collect();
    for seed in options.seeds() {
        let round = tasks.par_iter().with_max_len(1).map(|task| task.judge(subject, seed));
        let round = round.collect::<io::Result<Vec<_>>>()?;
        for ((task, tally), found) in tasks.iter().zip(&mut tallies).zip(round) {
            for Fault { what, program } in &found.faults {
                println!("--only {} --seed {seed}: {what}\n{program}", task.name());
            }
            tally.absorb(found);
        }
    }
    println!("{:<12}{:>16}{:>16}{:>16}{:>10}", "Proved", "programs", "guesses", "denials", "runs");
    let mut total = Tally::default();
    for (task, tally) in tasks.iter().zip(tallies) {
        println!("{:<12}{tally}", task.name());
        total.absorb(tally);
    }
    println!("{:<12}{total}\nFaults: {}", "all", total.faults.len());
    // A checker that proves nothing has not been tested.
    Ok(total.faults.is_empty() && total.runs > 0)
}
