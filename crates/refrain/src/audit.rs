//! `refrain spec --audit`: weak specifications.

use std::io;

use refrain_driver::{self as driver, Options, Outcome, Project};

use crate::arguments::{Flags, Format};
use crate::spec::Request;
use crate::{Error, REJECTED, describe, exit_status, print, with_options};

pub fn audit(projects: &[Project], request: &Request, flags: &Flags) -> Result<i32, Error> {
    if matches!(flags.format, Format::Short | Format::Sarif) {
        return Err("`--audit` reports as text or as JSON".into());
    }
    let (audit, reports) = with_options(flags, |options| {
        let options = Options { interfaces: request.interfaces, ..options };
        let audit = || refrain_spec::audit(projects, options, !request.no_mutants);
        driver::with_all_workers(flags.jobs, audit)
    })?;
    print(&match flags.format {
        Format::Json => format!("{}\n", audit.to_json(&reports)),
        _ => describe(&reports, flags, &io::stdout()) + &audit.to_text(),
    })?;
    Ok(match Outcome::of(&reports) {
        Outcome::Accepted if !audit.is_clean() => REJECTED,
        outcome => exit_status(outcome),
    })
}
