//! Running a program in a sandbox, and testing its specifications.

use std::io::{self, Write};

use refrain_driver::{self as driver, Analysis, Options, Outcome, Project, TestOptions};
use refrain_eval::{Host, Sandbox};
use serde_json::{Value, json};

use super::verdicts::findings;
use crate::limits;

/// The page has the verdict, so it says whether the contracts must be checked as the program runs.
pub fn run(analysis: &Analysis, monitor: bool, input: &str) -> Value {
    let (mut stdout, mut stderr) = (Capped::default(), Capped::default());
    let host = Host {
        stdin: &mut input.as_bytes(),
        stdout: &mut stdout,
        stderr: &mut stderr,
        argv: vec!["playground".into()],
        sandbox: Some(Sandbox { steps: limits::STEPS }),
    };
    let errors = analysis.check_without_proofs();
    let ending = match (errors.outcome(), monitor) {
        (Outcome::Accepted, true) => analysis.run_monitored(host).map_err(|broken| *broken),
        (Outcome::Accepted, false) => Ok(driver::run(&analysis.program, &analysis.sources, host)),
        _ => Err(errors),
    };
    json!({
        "status": ending.as_ref().ok(),
        "stdout": String::from_utf8_lossy(&stdout.bytes),
        "stderr": String::from_utf8_lossy(&stderr.bytes),
        "overflowed": stdout.has_overflowed || stderr.has_overflowed,
        "findings": findings(&analysis.program, ending.err().as_slice()),
    })
}

pub fn test(analysis: &Analysis, project: Project) -> Value {
    let wanted = TestOptions { all: true, saves: false, ..TestOptions::default() };
    let run = driver::test(&[project], Options::default(), wanted);
    json!({
        "properties": driver::tests_to_json(&run, wanted.trials.seed)["properties"],
        "findings": findings(&analysis.program, &run.reports),
    })
}

/// Fails once it is full, which ends the run.
#[derive(Default)]
struct Capped {
    bytes: Vec<u8>,
    has_overflowed: bool,
}

impl Write for Capped {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let room = limits::OUTPUT - self.bytes.len();
        self.has_overflowed |= bytes.len() > room;
        match room {
            0 => Err(io::Error::other(format!("it is over {} KiB", limits::OUTPUT >> 10))),
            _ => self.bytes.write(&bytes[..room.min(bytes.len())]),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
