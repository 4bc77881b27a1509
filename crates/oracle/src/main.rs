//! Judges a `refrain` binary by independent oracles, one module for each.

mod planted;
mod primitives;
mod programs;
mod soundness;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

type Error = Box<dyn std::error::Error>;

/// Tests Refrain against independent oracles. The exit status is 1 if one disagrees.
#[derive(Parser)]
struct Arguments {
    /// The binary to judge
    #[arg(long, global = true, default_value = "target/debug/refrain")]
    refrain: PathBuf,
    #[command(subcommand)]
    oracle: Oracle,
}

#[derive(clap::Subcommand)]
enum Oracle {
    /// Generated plain programs, against OCaml
    Programs(programs::Options),
    /// Compare each primitive on the machine, in built code, under ocamlopt and in the logic
    Primitives(primitives::Request),
    /// Run whatever is proved, and try to prove what a run has broken
    Soundness(soundness::Options),
    /// Plant bugs in a copy of the checker, and see which the soundness oracle catches
    Planted(planted::Options),
}

/// Gives whether the oracle agrees.
fn judge(arguments: Arguments) -> Result<bool, Error> {
    let missing = |why| format!("cannot find {}: {why}", arguments.refrain.display());
    let refrain = &arguments.refrain.canonicalize().map_err(missing)?;
    match arguments.oracle {
        Oracle::Programs(options) => programs::judge(refrain, &options),
        Oracle::Primitives(request) => primitives::judge(refrain, &request),
        Oracle::Soundness(options) => Ok(soundness::judge(refrain, &options)?),
        Oracle::Planted(options) => Ok(planted::judge(&options)?),
    }
}

fn main() -> ExitCode {
    match judge(Arguments::parse()) {
        Ok(agrees) => ExitCode::from(u8::from(!agrees)),
        Err(why) => {
            eprintln!("error: {why}");
            ExitCode::from(2)
        }
    }
}
