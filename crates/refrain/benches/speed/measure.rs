//! Timing whole processes.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{fs, io};

use crate::Result;

pub const REFRAIN: &str = env!("CARGO_BIN_EXE_refrain");

/// `refrain` with these words, and then a path.
pub fn refrain(words: &str, path: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(REFRAIN);
    command.args(words.split(' ')).arg(path);
    command
}

/// An empty folder for generated inputs, which outlives the benchmark.
pub fn folder(name: &str) -> io::Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed").join(name.replace(' ', "-"));
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder).map(|()| folder)
}

/// What a command prints. It must succeed.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|why| format!("{command:?}: {why}"))?;
    if !output.status.success() {
        eprintln!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        return Err(format!("{command:?} failed").into());
    }
    Ok(output.stdout)
}

pub fn milliseconds(command: &mut Command) -> Result<f64> {
    let start = Instant::now();
    output(command)?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

pub fn median(mut values: Vec<f64>) -> f64 {
    let middle = values.len() / 2;
    *values.select_nth_unstable_by(middle, f64::total_cmp).1
}

pub fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}

/// The commands take turns, so that a change of load falls on all of them.
pub fn median_ms<const N: usize>(rounds: usize, mut commands: [Command; N]) -> Result<[f64; N]> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            times.push(milliseconds(command)?);
        }
    }
    Ok(times.map(median))
}

/// The most resident memory of one run, by GNU `time`.
pub fn peak_megabytes(command: &Command) -> Result<f64> {
    let report = tempfile::NamedTempFile::new()?;
    let mut timed = Command::new("time");
    timed.args(["--format", "%M", "--output"]).arg(report.path());
    output(timed.arg(command.get_program()).args(command.get_args()))?;
    Ok(fs::read_to_string(report.path())?.trim().parse::<f64>()? / 1024.0)
}
