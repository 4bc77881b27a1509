//! The `refrain` command.

mod arguments;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{env, panic, process};

use arguments::{Arguments, Command, Flags};
use clap::Parser;
use refrain_driver::{self as driver, Checked, Host, Options, Outcome, Report};

const REJECTED: i32 = 1;
const USAGE: i32 = 2;
const INTERNAL: i32 = 70;

type Error = Box<dyn std::error::Error>;

fn main() {
    refrain_solver::tune_allocator();
    end_on_broken_pipe();
    let Arguments { command, flags } = Arguments::parse();
    if let Err(why) = refrain_solver::check_version() {
        fail(why, INTERNAL);
    }
    let finished = panic::catch_unwind(|| match command {
        Command::Check { paths } => check(&paths, &flags),
        Command::Run { file, args } => run(&file, args, &flags),
    });
    match finished {
        // Exiting here skips the teardown of everything that was built.
        Ok(Ok(status)) => process::exit(status),
        Ok(Err(why)) => fail(why, USAGE),
        Err(_) => fail("this is a bug in Refrain", INTERNAL),
    }
}

fn fail(why: impl std::fmt::Display, status: i32) -> ! {
    eprintln!("refrain: {why}");
    process::exit(status)
}

/// Rust ignores this signal, but `refrain run yes.ml | head` should end, and quietly.
fn end_on_broken_pipe() {
    // SAFETY: no other thread has started, and the default action runs none of our code.
    #[cfg(unix)]
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
    }
}

fn check(paths: &[PathBuf], flags: &Flags) -> Result<i32, Error> {
    let inputs = driver::read_paths(paths)?;
    let work = || driver::check(&inputs, Options::default());
    let reports = driver::with_workers(flags.jobs, &inputs, work)?;
    let mut text = describe(&reports, flags, &io::stdout());
    if !flags.json {
        text += &(driver::to_summary(&reports) + "\n");
    }
    let written = io::stdout().write_all(text.as_bytes());
    written.map_err(|why| format!("cannot write the report: {why}"))?;
    Ok(exit_status(Outcome::of(&reports)))
}

fn run(file: &Path, args: Vec<String>, flags: &Flags) -> Result<i32, Error> {
    let inputs = driver::read_program(file)?;
    let argv = [vec![file.display().to_string()], args].concat();
    let status = driver::with_workers(flags.jobs, &inputs, || {
        let Checked { program, report } = Checked::new(&inputs[0], Options::default());
        let mut reports = vec![report];
        reports.extend(driver::check(&inputs[1..], Options::default()));
        let outcome = Outcome::of(&reports);
        if outcome != Outcome::Accepted || !reports[0].diagnostics.is_empty() {
            eprint!("{}", describe(&reports, flags, &io::stderr()));
        }
        if outcome != Outcome::Accepted {
            return exit_status(outcome);
        }
        let stdout = &mut BufWriter::new(io::stdout().lock());
        let (stdin, stderr) = (&mut io::stdin().lock(), &mut io::stderr());
        driver::run(&program, &reports[0].sources, Host { stdin, stdout, stderr, argv })
    });
    Ok(status?)
}

fn describe(reports: &[Report], flags: &Flags, stream: &impl IsTerminal) -> String {
    if flags.json {
        return format!("{}\n", driver::to_json(reports));
    }
    let colour = stream.is_terminal() && env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    driver::to_text(reports, colour)
}

fn exit_status(outcome: Outcome) -> i32 {
    match outcome {
        Outcome::Accepted => 0,
        Outcome::Rejected => REJECTED,
        Outcome::Crashed => INTERNAL,
    }
}
