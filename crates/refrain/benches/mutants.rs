//! Checks one-line mutants of the examples: `cargo bench --bench mutants [-- FOLDERS]`.
//!
//! A mutant that is not refuted is listed, so that a reader can judge whether it breaks anything.
//! An unproved one is also tested at length: if that refutes it, the check has missed a real fault.

use std::collections::BTreeMap;
use std::error::Error;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use serde_json::Value;
use walkdir::WalkDir;

/// For when no folder is given. The catalogue would take hours.
const SMALL_EXAMPLES: [&str; 5] =
    ["abs", "array-search", "insertion-sort", "ledger", "ring-buffer"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    Refuted,
    /// Unproved, though a longer search finds a counterexample.
    Missed,
    Unproved,
    Proved,
}

fn main() -> Result<(), Box<dyn Error>> {
    // Cargo starts a benchmark in its crate, and paths are given from the repository's root.
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."))?;
    let mut folders: Vec<_> = env::args().skip(1).filter(|arg| !arg.starts_with("--")).collect();
    if folders.is_empty() {
        folders.extend(SMALL_EXAMPLES.map(|name| format!("examples/{name}")));
    }
    let (mut times, mut counts) = (Vec::new(), BTreeMap::<Answer, usize>::new());
    for entry in folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()) {
        let file = entry?.into_path();
        if file.extension().is_none_or(|extension| extension != "ml") {
            continue;
        }
        let scratch = tempfile::tempdir()?;
        let (copy, checked) = copy_beside_siblings(&file, scratch.path())?;
        if check(&checked)?.0 != Some(Answer::Proved) {
            continue;
        }
        for (line, mutant) in mutants(&fs::read_to_string(&file)?) {
            fs::write(&copy, &mutant)?;
            let (Some(answer), milliseconds) = check(&checked)? else { continue };
            let is_missed = answer == Answer::Unproved && fails_tests(&checked)?;
            let answer = if is_missed { Answer::Missed } else { answer };
            let text = mutant.lines().nth(line).unwrap_or_default().trim();
            let place = format!("{}:{}: {text}", file.display(), line + 1);
            if answer != Answer::Refuted {
                println!("{answer:?} in {milliseconds:.0} ms: {place}");
            }
            *counts.entry(answer).or_default() += 1;
            times.push((milliseconds, place));
        }
    }
    times.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (slowest, place) = times.last().ok_or("no proved program has a mutant")?;
    println!("\n{} mutants: median {:.0} ms", times.len(), times[times.len() / 2].0);
    println!("Slowest: {slowest:.0} ms, {place}");
    let [refuted, missed] =
        [Answer::Refuted, Answer::Missed].map(|it| counts.get(&it).copied().unwrap_or_default());
    println!(
        "Refuted: {refuted} of the {} that are known to break a specification",
        refuted + missed
    );
    for (answer, count) in counts {
        println!("{answer:?}: {count} ({:.0}%)", 100.0 * count as f64 / times.len() as f64);
    }
    Ok(())
}

/// The file's copy, and what to check: the folder if it is a project, or else the copy.
fn copy_beside_siblings(file: &Path, scratch: &Path) -> std::io::Result<(PathBuf, PathBuf)> {
    for sibling in fs::read_dir(file.with_file_name(""))? {
        let sibling = sibling?;
        if sibling.file_type()?.is_file() {
            fs::copy(sibling.path(), scratch.join(sibling.file_name()))?;
        }
    }
    let copy = scratch.join(file.file_name().unwrap_or_default());
    let is_project = scratch.join("refrain.toml").exists();
    Ok((copy.clone(), if is_project { scratch.to_owned() } else { copy }))
}

/// Each text that is one slip away, outside comments, and the index of the line that differs.
fn mutants(text: &str) -> Vec<(usize, String)> {
    let mutant = |(place, word): (Range<usize>, &str)| {
        let (before, after) = (&text[..place.start], &text[place.end..]);
        (before.matches('\n').count(), format!("{before}{word}{after}"))
    };
    let mut found: Vec<_> = refrain_spec::slips(text).into_iter().map(mutant).collect();
    found.sort();
    found
}

/// The answer, unless the program is ill-formed, and the milliseconds that the process took.
fn check(path: &Path) -> Result<(Option<Answer>, f64), Box<dyn Error>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refrain"));
    command.args(["check", "--json", "--no-cache", "--jobs", "1"]).arg(path);
    let start = Instant::now();
    let output = command.output()?;
    let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
    let report: Value = serde_json::from_slice(&output.stdout)?;
    let diagnostics = report["diagnostics"].as_array().ok_or("a report lists diagnostics")?;
    let errors = diagnostics.iter().filter(|found| found["severity"] == "error");
    let answers = errors.map(|error| match error["kind"].as_str() {
        Some("refuted") => Some(Answer::Refuted),
        Some("unproved") => Some(Answer::Unproved),
        _ => None,
    });
    Ok((answers.min().unwrap_or(Some(Answer::Proved)), milliseconds))
}

fn fails_tests(path: &Path) -> Result<bool, Box<dyn Error>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refrain"));
    command.args(["test", "--json", "--no-cache", "--no-save", "--seed", "1", "--cases", "20000"]);
    let report: Value = serde_json::from_slice(&command.arg(path).output()?.stdout)?;
    let diagnostics = report["diagnostics"].as_array().ok_or("a report lists diagnostics")?;
    Ok(diagnostics.iter().any(|found| found["kind"] == "refuted"))
}
