//! Times `refrain check` on a generated project of 100 modules: `cargo bench --bench project`.
//!
//! With `-- FOLDER`, it only writes the project there, for a profiler.

mod generate;

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

const MODULES: usize = 100;
const ROUNDS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let files = generate::files(MODULES);
    if let Some(folder) = env::args().skip(1).find(|arg| !arg.starts_with("--")) {
        println!("{} lines", generate::write(Path::new(&folder), &files)?);
        return Ok(());
    }
    let project = tempfile::tempdir()?;
    let lines = generate::write(project.path(), &files)?;
    let edited = project.path().join(format!("m{}.ml", MODULES / 2));
    let original = fs::read_to_string(&edited)?;

    // The kinds of run take turns, so that a change of load falls on all of them.
    let mut times = [const { Vec::new() }; 5];
    for _ in 0..ROUNDS {
        let [first, second] = [tempfile::tempdir()?, tempfile::tempdir()?];
        let time = |cache: &Path, flags| seconds(project.path(), cache, flags);
        fs::write(&edited, &original)?;
        times[0].push(time(first.path(), "--jobs 1 --no-cache")?);
        times[1].push(time(first.path(), "--jobs 1")?);
        times[2].push(time(second.path(), "--jobs 2")?);
        times[3].push(time(second.path(), "--jobs 2")?);
        fs::write(&edited, original.replacen("lo + (hi - lo) / 2", "hi - (hi - lo + 1) / 2", 1))?;
        times[4].push(time(second.path(), "--jobs 2")?);
    }
    let [uncached, one, two, warm, edit] =
        times.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1);

    println!("{MODULES} modules, {lines} lines that are not blank\n");
    println!("| Run | Time | |\n|---|---|---|");
    let row = |run, time: f64, remark| println!("| {run} | {:.0} ms | {remark} |", 1000.0 * time);
    let rate = |time| format!("{:.0} lines a second", lines as f64 / time);
    let share = |time: f64| format!("{:.1}% of cold", 100.0 * time / two);
    row("No cache, one core", uncached, rate(uncached));
    row("Cold, one core", one, rate(one));
    row("Cold, two cores", two, format!("{:.2}x one core", one / two));
    row("Nothing changed", warm, share(warm));
    row("One body changed", edit, share(edit));
    Ok(())
}

fn seconds(project: &Path, cache: &Path, flags: &str) -> Result<f64, Box<dyn Error>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_refrain"));
    command.arg("check").args(flags.split(' ')).arg(project).env("XDG_CACHE_HOME", cache);
    let start = Instant::now();
    let output = command.output()?;
    let elapsed = start.elapsed().as_secs_f64();
    if !output.status.success() {
        eprintln!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        return Err(format!("{command:?} failed").into());
    }
    Ok(elapsed)
}
