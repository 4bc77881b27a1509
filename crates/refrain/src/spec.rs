//! `refrain spec`: the reviewer's map.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use refrain_driver::{self as driver, Options, Outcome};

use crate::arguments::{Flags, Format};
use crate::{Error, describe, exit_status, print, with_options};

#[derive(Args)]
pub struct Request {
    /// [default: the project]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Take each .mli that has no .ml on trust
    #[arg(long)]
    pub interfaces: bool,
    /// Write the map to FILE as one web page, and not as text
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Say what changed since a git revision, and fail unless it is all at least as strong
    #[arg(long, value_name = "REV", conflicts_with = "html")]
    pub diff: Option<String>,
    /// Look for other code that behaves differently and still meets a specification
    #[arg(long, conflicts_with_all = ["html", "diff"])]
    pub audit: bool,
    /// Have the audit try trivial bodies alone, which is much quicker
    #[arg(long, requires = "audit")]
    pub no_mutants: bool,
}

pub fn spec(request: &Request, flags: &Flags) -> Result<i32, Error> {
    if let Some(revision) = &request.diff {
        return crate::diff::diff(revision, &request.paths, flags);
    }
    let projects = driver::find_projects(&request.paths)?;
    if request.audit {
        return crate::audit::audit(&projects, request, flags);
    }
    let (map, reports) = with_options(flags, |options| {
        let options = Options { interfaces: request.interfaces, ..options };
        driver::with_workers(flags.jobs, &projects, || refrain_spec::map(&projects, options))
    })?;
    if let Some(file) = &request.html {
        write_page(file, &refrain_spec::to_page(&map))?;
    }
    let text = match flags.format {
        Format::Json => format!("{}\n", refrain_spec::to_json(&map, &reports)),
        Format::Short | Format::Sarif => describe(&reports, flags, &io::stdout()),
        Format::Text => {
            let map = match &request.html {
                Some(file) => format!("Wrote the map to `{}`.\n", file.display()),
                None => refrain_spec::to_text(&map),
            };
            let errors = describe(&reports, flags, &io::stdout());
            format!("{errors}{map}{}\n", driver::to_summary(&reports))
        }
    };
    print(&text)?;
    Ok(exit_status(Outcome::of(&reports)))
}

/// `refrain spec --html main.ml` is an easy slip, and must not cost the source.
fn write_page(file: &Path, page: &str) -> Result<(), Error> {
    let name = file.display();
    if driver::is_source(file) || file.ends_with(driver::MANIFEST) {
        return Err(
            format!("`--html` names the page to write, but `{name}` is a source file").into()
        );
    }
    Ok(fs::write(file, page).map_err(|why| format!("cannot write `{name}`: {why}"))?)
}
