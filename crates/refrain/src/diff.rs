//! `refrain spec --diff REV`.

use std::io;
use std::path::PathBuf;

use refrain_driver::Outcome;
use refrain_spec::diff::Diff;

use crate::arguments::{Flags, Format};
use crate::{Error, exit_status, has_colour, print, with_options};

pub fn diff(revision: &str, paths: &[PathBuf], flags: &Flags) -> Result<i32, Error> {
    if !matches!(flags.format, Format::Text | Format::Json) {
        return Err("`--diff` reports only as text or as JSON".into());
    }
    let diff = with_options(flags, |options| Diff::since(revision, paths, options, flags.jobs))?;
    print(&match flags.format {
        Format::Json => format!("{}\n", diff.to_json()),
        _ => diff.to_text(has_colour(&io::stdout())),
    })?;
    let verdict = if diff.is_ok() { Outcome::Accepted } else { Outcome::Rejected };
    Ok(exit_status(verdict.max(Outcome::of(&diff.invalid))))
}
