//! `refrain test` against Hypothesis.
//!
//! A folder holds false properties and a `smallest.json`, as `problems` does. `PYTHON` names an
//! interpreter that has Hypothesis.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use serde_json::Value;

use crate::Result;
use crate::measure::{REFRAIN, geometric_mean, median};

pub const METHOD: &str = "\
Each property gets 100 seeds of `refrain test`, and 10 of Hypothesis, with 1,000 cases each.";

const HERE: &str = "crates/refrain/benches/speed/testing";
const SMALLEST: &str = "smallest.json";
const SEEDS: usize = 100;
const PEER_SEEDS: usize = 10;
const SLOW_ROUNDS: usize = 5;
/// A difference between two processes is not trusted below this many milliseconds.
const NOISE: f64 = 0.5;

pub fn report(folders: &[PathBuf]) -> Result<()> {
    let given = folders.iter().filter(|folder| folder.join(SMALLEST).exists()).cloned();
    println!(
        "| Problem | Smallest, of {SEEDS} | Process | Testing | Hypothesis | It finds, of {PEER_SEEDS} | Ratio |"
    );
    println!("|---|---|---|---|---|---|---|");
    let mut ratios = Vec::new();
    for folder in given.chain([Path::new(HERE).join("problems")]) {
        let smallest: BTreeMap<String, Vec<Value>> =
            serde_json::from_slice(&fs::read(folder.join(SMALLEST))?)?;
        for (name, accepted) in smallest {
            ratios.push(compare(&folder.join(name), &accepted)?);
        }
    }
    let mean = |side: usize| geometric_mean(ratios.iter().map(|pair| pair[side]));
    println!("\nGeometric mean: {:.0}x, or {:.0}x if our start-up counts", mean(0), mean(1));
    two_cores()
}

/// Prints a row. Gives how many times as fast the testing is, and the whole process.
fn compare(file: &Path, accepted: &[Value]) -> Result<[f64; 2]> {
    let (mut reached, mut process, mut start_up) = (0, 0.0, 0.0);
    for seed in 0..SEEDS {
        let (time, report) = refrain(file, &["test", "--no-save", "--seed", &seed.to_string()])?;
        reached += usize::from(accepted.contains(&report["diagnostics"][0]["counterexample"]));
        process += time / SEEDS as f64;
        start_up += refrain(file, &["check"])?.0 / SEEDS as f64;
    }
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let (testing, (peer, found)) = ((process - start_up).max(NOISE), hypothesis(&name)?);
    println!(
        "| {name} | {reached} | {process:.1} ms | {testing:.1} ms | {peer:.0} ms | {found} | {:.0}x |",
        peer / testing
    );
    Ok([peer / testing, peer / process])
}

fn two_cores() -> Result<()> {
    let file = Path::new(HERE).join("slow.ml");
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..SLOW_ROUNDS {
        for (jobs, times) in ["1", "2"].into_iter().zip(&mut times) {
            let (time, report) = refrain(&file, &["test", "--no-save", "--jobs", jobs])?;
            if report["ok"] != true {
                return Err(format!("the slow property did not pass: {report}").into());
            }
            times.push(time);
        }
    }
    let [one, two] = times.map(median);
    println!("A slow property: {one:.0} ms on one core, {two:.0} ms on two: {:.2}x", one / two);
    Ok(())
}

/// The milliseconds of a whole process, and its report.
fn refrain(file: &Path, arguments: &[&str]) -> Result<(f64, Value)> {
    let mut command = Command::new(REFRAIN);
    command.args(arguments).args(["--json", "--no-cache"]).arg(file);
    let started = Instant::now();
    let output = command.output()?;
    Ok((started.elapsed().as_secs_f64() * 1000.0, serde_json::from_slice(&output.stdout)?))
}

/// Its mean milliseconds, and for how many seeds it finds any counterexample.
fn hypothesis(name: &str) -> Result<(f64, usize)> {
    let mut command = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
    command.arg(Path::new(HERE).join("peer.py")).args([name, &PEER_SEEDS.to_string()]);
    let scratch = tempfile::tempdir()?;
    let output = command.env("HYPOTHESIS_STORAGE_DIRECTORY", scratch.path()).output()?;
    let printed = String::from_utf8(output.stdout)?;
    let Some((time, found)) = printed.trim().split_once(' ') else {
        return Err(format!("peer.py failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    };
    Ok((time.parse()?, found.parse()?))
}
