//! Timing whole processes.

use std::error::Error;
use std::process::Command;
use std::time::Instant;

/// What a command prints. It must succeed.
pub fn output(command: &mut Command) -> Result<Vec<u8>, Box<dyn Error>> {
    let output = command.output().map_err(|why| format!("{command:?}: {why}"))?;
    if !output.status.success() {
        eprintln!("{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        return Err(format!("{command:?} failed").into());
    }
    Ok(output.stdout)
}

/// The commands take turns, so that a change of load falls on all of them.
pub fn median_ms<const N: usize>(
    rounds: usize,
    mut commands: [Command; N],
) -> Result<[f64; N], Box<dyn Error>> {
    let mut times = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            output(command)?;
            times.push(start.elapsed().as_secs_f64() * 1000.0);
        }
    }
    Ok(times.map(|mut times| *times.select_nth_unstable_by(rounds / 2, f64::total_cmp).1))
}
