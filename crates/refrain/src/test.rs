//! `refrain test`: specifications as properties.

use std::io;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;

use clap::Args;
use refrain_driver::{self as driver, Options, Outcome, TestOptions, Trials};

use crate::arguments::{Flags, Format};
use crate::{Error, describe, exit_status, print, with_options};

#[derive(Args)]
pub struct Request {
    /// [default: the project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Generate other inputs; the same seed gives the same report
    #[arg(long, value_name = "N", default_value_t = Trials::default().seed)]
    seed: u64,
    /// How many inputs each property must pass [default: 1000]
    #[arg(long, value_name = "N")]
    cases: Option<NonZeroUsize>,
    /// Cut a run off after N calls and turns of loops [default: 1000000]
    #[arg(long, value_name = "N")]
    steps: Option<NonZeroU64>,
    /// Test the proved specifications too
    #[arg(long)]
    all: bool,
    /// Test only the definitions that have TEXT in their Module.name
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// Neither read nor write refrain-failures.txt
    #[arg(long)]
    no_save: bool,
    /// Take each .mli that has no .ml on trust
    #[arg(long)]
    interfaces: bool,
}

pub fn test(request: &Request, flags: &Flags) -> Result<i32, Error> {
    let Request { seed, all, interfaces, .. } = *request;
    let projects = driver::find_projects(&request.paths)?;
    let trials = Trials {
        seed,
        cases: request.cases.map_or(Trials::default().cases, usize::from),
        steps: request.steps.map_or(Trials::default().steps, u64::from),
    };
    let only = request.only.as_deref().unwrap_or_default();
    let wanted = TestOptions { trials, all, only, saves: !request.no_save };
    let run = with_options(flags, |options| {
        let options = Options { interfaces, review: Some(refrain_fix::add_help), ..options };
        driver::with_all_workers(flags.jobs, || driver::test(&projects, options, wanted))
    })?;
    let outcome = Outcome::of(&run.reports);
    let diagnostics = || describe(&run.reports, flags, &io::stdout());
    print(&match flags.format {
        Format::Text => diagnostics() + &driver::tests_to_text(&run, seed),
        Format::Json => format!("{}\n", driver::tests_to_json(&run, seed)),
        Format::Short | Format::Sarif => diagnostics(),
    })?;
    if flags.format != Format::Text {
        run.remarks.iter().for_each(|remark| eprintln!("{remark}"));
    }
    if !only.is_empty() && run.properties.is_empty() && outcome == Outcome::Accepted {
        return Err(format!("no property has `{only}` in its name").into());
    }
    Ok(exit_status(outcome))
}
