//! The `refrain` command.

mod arguments;
mod audit;
mod build;
mod completions;
mod diff;
mod explain;
mod mark;
mod play;
mod progress;
mod rules;
mod run;
mod spec;
mod test;
mod watch;

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::{env, panic, process};

use arguments::{Arguments, Command, Flags, Format, Queries};
use clap::Parser;
use refrain_driver::{self as driver, Options, Outcome, Project, Report, Smt};

const REJECTED: i32 = 1;
const USAGE: i32 = 2;
const INTERNAL: i32 = 70;

type Error = Box<dyn std::error::Error>;

fn main() {
    refrain_solver::tune_allocator();
    let Arguments { command, flags } = Arguments::parse();
    if !matches!(command, Command::Play(_)) {
        end_on_broken_pipe();
    }
    if let Err(why) = refrain_solver::check_version() {
        fail(why, INTERNAL);
    }
    let finished = panic::catch_unwind(|| match command {
        Command::Check { alone: Some(module), queries, .. } => {
            check(&[driver::find_module_alone(&module)?], true, &queries, &flags)
        }
        Command::Check { paths, interfaces, watch: false, queries, alone: None } => {
            check(&driver::find_projects(&paths)?, interfaces, &queries, &flags)
        }
        Command::Check { paths, interfaces, watch: true, queries, alone: None } => {
            watch::watch(&paths, |projects| check(projects, interfaces, &queries, &flags))
        }
        Command::Lsp { .. } => {
            let cache = driver::user_cache_folder().filter(|_| !flags.no_cache);
            Ok(refrain_lsp::serve(io::stdin(), io::stdout(), cache)?)
        }
        Command::Build(request) => build::build(&request, &flags),
        Command::Test(request) => test::test(&request, &flags),
        Command::Explain { code } => explain::explain(code.as_deref(), &flags),
        Command::Learn { folder } => mark::learn(&folder),
        Command::Mark(request) => mark::mark(&request, &flags),
        Command::Completions { shell } => completions::completions(shell),
        Command::New { name } => new(&name),
        Command::Play(request) => play::play(&request),
        Command::Rules => rules::rules(&flags),
        Command::Run { file, args, monitor } => run::run(&file, args, monitor, &flags),
        Command::Spec(request) => spec::spec(&request, &flags),
    });
    match finished {
        // Exiting here skips the teardown of everything that was built.
        Ok(Ok(status)) => process::exit(status),
        Ok(Err(why)) => fail(why, USAGE),
        Err(_) => fail("this is a bug in Refrain", INTERNAL),
    }
}

fn fail(why: impl std::fmt::Display, status: i32) -> ! {
    // The failure may be that nothing can be written.
    _ = writeln!(io::stderr(), "refrain: {why}");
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

fn check(
    projects: &[Project],
    interfaces: bool,
    queries: &Queries,
    flags: &Flags,
) -> Result<i32, Error> {
    let (dump, rechecks) = (queries.dump_smt.as_deref(), queries.recheck.is_some());
    let smt = (dump.is_some() || rechecks).then(|| Smt::new(dump, rechecks)).transpose()?;
    let reports = with_options(flags, |options| {
        let (smt, cache) = (smt.as_ref(), options.cache.filter(|_| smt.is_none()));
        let review = Some(refrain_fix::add_help as _);
        let options = Options { interfaces, smt, cache, review, ..options };
        driver::with_workers(flags.jobs, projects, || driver::check(projects, options))
    })?;
    let rechecked = smt.map(Smt::finish).transpose()?.unwrap_or_default();
    let mut text = describe(&reports, flags, &io::stdout());
    if flags.format == Format::Text {
        text += &(driver::to_summary(&reports) + "\n" + &rechecked);
    } else {
        eprint!("{rechecked}");
    }
    print(&text)?;
    Ok(exit_status(Outcome::of(&reports)))
}

fn new(folder: &Path) -> Result<i32, Error> {
    driver::new_project(folder)?;
    let name = folder.display();
    print(&format!(
        "Created `{name}`. In it, try `refrain check` and `refrain run src/main.ml`.\n"
    ))?;
    Ok(0)
}

/// Lends `work` the cache and a progress bar, which is gone when this returns.
fn with_options<T>(flags: &Flags, work: impl FnOnce(Options) -> T) -> T {
    let cache = driver::user_cache_folder()
        .filter(|_| !(flags.no_cache || flags.show_proofs || flags.profile));
    let bar = io::stderr().is_terminal().then(progress::Bar::new);
    let progress = bar.as_ref().map(|bar| bar as _);
    work(Options {
        cache: cache.as_deref(),
        progress,
        show_proofs: flags.show_proofs,
        ..Options::default()
    })
}

fn print(text: &str) -> Result<(), Error> {
    let written = io::stdout().write_all(text.as_bytes());
    Ok(written.map_err(|why| format!("cannot write the report: {why}"))?)
}

fn describe(reports: &[Report], flags: &Flags, stream: &impl IsTerminal) -> String {
    if flags.profile {
        eprint!("{}", driver::to_profile(reports));
    }

    let colour = has_colour(stream);
    match flags.format {
        Format::Text => {
            driver::to_text(reports, colour) + &refrain_teach::pointer_to_explanation(reports)
        }
        Format::Short => driver::to_lines(reports),
        Format::Json => format!("{}\n", driver::to_json(reports)),
        Format::Sarif => format!("{}\n", driver::to_sarif(reports)),
    }
}

fn has_colour(stream: &impl IsTerminal) -> bool {
    let is_refused = env::var_os("NO_COLOR").is_some_and(|it| !it.is_empty());
    stream.is_terminal() && !is_refused && env::var_os("TERM").is_none_or(|it| it != "dumb")
}

fn exit_status(outcome: Outcome) -> i32 {
    match outcome {
        Outcome::Accepted => 0,
        Outcome::Rejected => REJECTED,
        Outcome::Crashed => INTERNAL,
    }
}
