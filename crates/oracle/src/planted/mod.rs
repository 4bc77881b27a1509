//! Shows that the soundness oracle can fail, by having it judge checkers that are wrong on purpose.
//!
//! The bugs go into a copy of the tree, each behind a switch. So one build serves for all of them,
//! only one is on at a time, and with none on the same binary is the control.

mod bugs;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use rayon::prelude::*;

use crate::soundness::{self, Subject, Task};
use bugs::{BUGS, Bug};

const SWITCH: &str = "REFRAIN_PLANTED";
/// What a build needs of the tree.
const SOURCES: [&str; 4] = ["Cargo.lock", "Cargo.toml", "crates", "stdlib"];

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    oracle: soundness::Options,
    /// Where to copy and build; a second run there builds less [default: a temporary folder]
    #[arg(long)]
    work: Option<PathBuf>,
}

/// Prints which bugs are caught. Gives whether all are, while the control passes.
pub fn judge(options: &Options) -> io::Result<bool> {
    let temporary = tempfile::tempdir()?;
    let binary = &build(&options.oracle.tree, options.work.as_deref().unwrap_or(temporary.path()))?;
    let tasks = options.oracle.tasks()?;
    let fault_in = |task: &Task, seed, variable| {
        let faults = task.judge(Subject { binary, variable }, seed)?.faults;
        io::Result::Ok(faults.into_iter().next())
    };
    let try_bug = |bug: &Bug| {
        let mut tasks: Vec<_> = tasks.iter().collect();
        tasks.sort_by_key(|task| task.name() != bug.likeliest);
        let seeds = || options.oracle.seeds();
        for (task, seed) in tasks.iter().flat_map(|task| seeds().map(move |seed| (task, seed))) {
            let Some(fault) = fault_in(task, seed, Some((SWITCH, bug.name)))? else { continue };
            let place = format!("--only {} --seed {seed}", task.name());
            if fault_in(task, seed, None)?.is_some() {
                return Err(io::Error::other(format!("{place} finds a fault with no bug planted")));
            }
            let what = fault.what.lines().next().unwrap_or_default();
            println!("caught  {}\n          {place}: {what}", bug.name);
            return Ok(true);
        }
        println!("MISSED  {}", bug.name);
        Ok(false)
    };
    let outcomes = BUGS.par_iter().with_max_len(1).map(try_bug).collect::<io::Result<Vec<_>>>()?;
    let caught = outcomes.into_iter().filter(|&is_caught| is_caught).count();
    println!("Caught {caught} of {}.", BUGS.len());
    Ok(caught == BUGS.len())
}

/// Builds the tree with the bugs in it, and gives the binary.
fn build(tree: &Path, work: &Path) -> io::Result<PathBuf> {
    let (copy, debug) = (work.join("tree"), work.join("target/debug"));
    if !debug.exists() {
        seed_target(&tree.join("target/debug"), &debug)?;
    }
    if copy.exists() {
        fs::remove_dir_all(&copy)?;
    }
    copy_into(&copy, SOURCES.map(|name| tree.join(name)))?;
    for bug in &BUGS {
        let file = copy.join("crates").join(bug.file);
        fs::write(&file, planted(bug, &fs::read_to_string(&file)?)?)?;
    }
    let arguments = ["cargo", "build", "--quiet", "-p", "refrain", "--target-dir", "../target"];
    succeed(Command::new("nice").args(arguments).current_dir(copy))?;
    debug.join("refrain").canonicalize()
}

fn planted(Bug { name, file, right, wrong, .. }: &Bug, text: &str) -> io::Result<String> {
    if text.matches(right).count() != 1 {
        return Err(io::Error::other(format!("`{right}` no longer occurs just once in {file}")));
    }
    let is_on = format!("std::env::var_os({SWITCH:?}).is_some_and(|it| it == {name:?})");
    Ok(text.replace(right, &format!("match {is_on} {{ true => {wrong}, false => {right} }}")))
}

/// Takes over the libraries that are built already. Test binaries are large, and of no use here.
fn seed_target(from: &Path, to: &Path) -> io::Result<()> {
    if !from.exists() {
        return Ok(());
    }
    copy_into(to, [".fingerprint", "build"].map(|name| from.join(name)))?;
    let files = fs::read_dir(from.join("deps"))?.map(|entry| Ok(entry?.path()));
    let files = files.collect::<io::Result<Vec<_>>>()?;
    copy_into(
        &to.join("deps"),
        files.into_iter().filter(|file| file.extension().is_some_and(|it| it != "o")),
    )
}

/// Keeps the files' times, by which Cargo knows what has not changed.
fn copy_into(folder: &Path, paths: impl IntoIterator<Item = PathBuf>) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    succeed(Command::new("cp").arg("-pR").args(paths).arg(folder))
}

fn succeed(command: &mut Command) -> io::Result<()> {
    let status = command.status()?;
    let failure =
        || io::Error::other(format!("{} failed: {status}", command.get_program().display()));
    status.success().then_some(()).ok_or_else(failure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_bug_can_still_be_planted() {
        for bug in &BUGS {
            let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(bug.file);
            planted(bug, &fs::read_to_string(file).unwrap()).unwrap();
        }
    }

    #[test]
    fn a_substitution_that_does_not_apply_is_an_error() {
        assert!(planted(&BUGS[0], "fn main() {}").is_err());
    }
}
