//! `refrain run`: a program that is proved, or one whose contracts are checked as it goes.

use std::io::{self, BufWriter};
use std::path::Path;
use std::slice;

use refrain_driver::{self as driver, Analysis, Checked, Host, Outcome, Project, Report};

use crate::arguments::Flags;
use crate::{Error, describe, exit_status, with_options};

pub fn run(file: &Path, args: Vec<String>, monitor: bool, flags: &Flags) -> Result<i32, Error> {
    let projects = [driver::find_program(file)?];
    let argv = [vec![file.display().to_string()], args].concat();
    let start = if monitor { run_monitored } else { run_proved };
    let status = driver::with_workers(flags.jobs, &projects, || {
        let stdout = &mut BufWriter::new(io::stdout().lock());
        let (stdin, stderr) = (&mut io::stdin().lock(), &mut io::stderr());
        start(&projects[0], Host { stdin, stdout, stderr, argv, sandbox: None }, flags)
    });
    Ok(status?)
}

fn run_proved(project: &Project, host: Host, flags: &Flags) -> i32 {
    let Checked { program, report } = with_options(flags, |options| Checked::new(project, options));
    match tell(&report, flags) {
        0 => driver::run(&program, &report.sources, host),
        status => status,
    }
}

fn run_monitored(project: &Project, host: Host, flags: &Flags) -> i32 {
    let analysis = Analysis::new(project, Default::default());
    match tell(&analysis.check_without_proofs(), flags) {
        0 => analysis.run_monitored(host).unwrap_or_else(|broken| tell(&broken, flags)),
        status => status,
    }
}

/// Shows a report if it has anything to say, and gives its exit status.
pub fn tell(report: &Report, flags: &Flags) -> i32 {
    let outcome = report.outcome();
    let is_asked_for = flags.show_proofs || flags.profile;
    if outcome != Outcome::Accepted || !report.diagnostics.is_empty() || is_asked_for {
        eprint!("{}", describe(slice::from_ref(report), flags, &io::stderr()));
    }
    exit_status(outcome)
}
