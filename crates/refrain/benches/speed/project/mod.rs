//! `refrain check` on generated projects, with obligations in each module.

pub mod generate;

use std::fs;
use std::path::{Path, PathBuf};

use crate::Result;
use crate::measure::{folder, median, milliseconds, peak_megabytes, refrain};

pub const METHOD: &str = "\
The median of five runs on 100 generated modules, and one run on 1,000. Lines that are blank do not count.";

const MODULES: usize = 100;
const MANY_MODULES: usize = 1000;
const ROUNDS: usize = 5;

pub fn report(_: &[PathBuf]) -> Result<()> {
    let project = folder("project")?;
    let lines = generate::write(&project, &generate::files(MODULES))?;
    let edited = project.join(format!("m{}.ml", MODULES / 2));
    let original = fs::read_to_string(&edited)?;

    // The kinds of run take turns, so that a change of load falls on all of them.
    let mut times = [const { Vec::new() }; 4];
    for _ in 0..ROUNDS {
        let [first, second] = [tempfile::tempdir()?, tempfile::tempdir()?];
        fs::write(&edited, &original)?;
        times[0].push(check(&project, first.path(), 1)?);
        times[1].push(check(&project, second.path(), 2)?);
        times[2].push(check(&project, second.path(), 2)?);
        fs::write(&edited, original.replacen("lo + (hi - lo) / 2", "hi - (hi - lo + 1) / 2", 1))?;
        times[3].push(check(&project, second.path(), 2)?);
    }
    let [one, two, warm, edit] = times.map(median);

    println!("| Lines | Run | Time | That is |\n|--:|---|--:|---|");
    let row =
        |lines, run, time: f64, remark| println!("| {lines} | {run} | {time:.0} ms | {remark} |");
    let share = |time: f64| format!("{:.1}% of a cold run", 100.0 * time / two);
    row(lines, "Cold, one core", one, format!("{:.0} lines a second", 1000.0 * lines as f64 / one));
    row(lines, "Cold, two cores", two, format!("{:.2} times as fast", one / two));
    row(lines, "One body changed", edit, share(edit));
    row(lines, "Nothing changed", warm, share(warm));

    let project = folder("huge project")?;
    let lines = generate::write(&project, &generate::files(MANY_MODULES))?;
    let time = check(&project, tempfile::tempdir()?.path(), 2)?;
    let memory = peak_megabytes(&refrain("check --no-cache --jobs 2", &project))?;
    row(lines, "Cold, two cores", time, format!("{memory:.0} MB at most"));
    Ok(())
}

fn check(project: &Path, cache: &Path, jobs: usize) -> Result<f64> {
    milliseconds(refrain(&format!("check --jobs {jobs}"), project).env("XDG_CACHE_HOME", cache))
}
