//! The same theorems in Refrain, Why3 and Dafny.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::measure::{geometric_mean, median_ms, refrain};
use crate::{HERE, Result};

pub const METHOD: &str = "\
The median of five interleaved runs, with one job and no cache. The ratio is to the faster peer.";

const ROUNDS: usize = 5;
/// A line for each program: its name, a tab, and the fastest flags that were found for Why3.
const FLAGS: &str = "why3-flags.tsv";

pub fn report(folders: &[PathBuf]) -> Result<()> {
    let own = Path::new(HERE).join("peers");
    println!("| Program | Refrain | Why3 | Dafny | Ratio |\n|---|--:|--:|--:|--:|");
    for folder in folders.iter().chain([&own]).filter(|folder| folder.join(FLAGS).exists()) {
        let programs = fs::read_to_string(folder.join(FLAGS))?;
        let ratios = programs.lines().map(|line| compare(folder, line));
        let ratios = ratios.collect::<Result<Vec<_>>>()?;
        println!("| **Geometric mean** | | | | **{:.1}** |", geometric_mean(ratios.into_iter()));
    }
    Ok(())
}

/// Prints a row, and gives its ratio.
fn compare(folder: &Path, line: &str) -> Result<f64> {
    let (name, flags) = line.split_once('\t').ok_or(format!("no tab in {FLAGS}: {line}"))?;
    let file = |extension| folder.join(name).with_extension(extension);
    let mut why3 = Command::new("why3");
    why3.arg("-C").arg(folder.join("why3.conf")).arg("prove").args(flags.split(' '));
    why3.arg(file("mlw"));
    let z3 = env::var("DAFNY_Z3").map_err(|_| "DAFNY_Z3 must name the program of Z3 4.8.5")?;
    let mut dafny = Command::new("dafny");
    dafny.args(["/compile:0", &format!("/z3exe:{z3}")]).arg(file("dfy"));

    let ours = refrain("check --no-cache --jobs 1", file("ml"));
    let [ours, why3, dafny] = median_ms(ROUNDS, [ours, why3, dafny])?;
    let ratio = why3.min(dafny) / ours;
    println!("| `{name}` | {ours:.0} ms | {why3:.0} ms | {dafny:.0} ms | {ratio:.1} |");
    Ok(ratio)
}
