//! `refrain build`: a program that is proved, as OCaml.

use std::path::{Path, PathBuf};
use std::{io, slice};

use clap::Args;
use refrain_build::{DuneProject, Executable, Folder, MAIN, Settings, library_name};
use refrain_driver::{self as driver, Analysis, Options, Outcome, Project, Report};

use crate::arguments::{Flags, Format};
use crate::run::tell;
use crate::{Error, INTERNAL, describe, exit_status, fail, print, with_options};

#[derive(Args)]
pub struct Request {
    /// A file, or a folder, whose program starts from its main.ml
    path: PathBuf,
    /// The folder for the dune project
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also compile a native program
    #[arg(long, value_name = "FILE")]
    exe: Option<PathBuf>,
    /// Have public functions check every precondition that can be run, however long that takes
    #[arg(long)]
    check_contracts: bool,
    /// The name of the dune library [default: that of PATH]
    #[arg(long)]
    name: Option<String>,
    /// Link an OCaml library, for an `external` to name
    #[arg(long, value_name = "NAME")]
    library: Vec<String>,
    /// Add an unverified .ml, .mli, .c or .h file, for an `external` to name
    #[arg(long, value_name = "FILE")]
    foreign: Vec<PathBuf>,
}

pub fn build(request: &Request, flags: &Flags) -> Result<i32, Error> {
    let path = &request.path;
    let mut projects = driver::find_projects(slice::from_ref(path))?;
    let [project] = &mut projects[..] else {
        return Err(format!("`{}` holds several projects; name one", path.display()).into());
    };
    let entry = if path.is_dir() { MAIN.into() } else { driver::module_name(path) };
    let entry = project.start_with(&entry).then_some(entry.as_str());
    let built = driver::with_workers(flags.jobs, &projects, || {
        check_and_write(&projects[0], entry, request, flags)
    });
    let report = match built? {
        Err(why) if why.is_internal() => fail(why, INTERNAL),
        built => built?,
    };
    if matches!(flags.format, Format::Text | Format::Short) {
        return Ok(tell(&report, flags));
    }
    print(&describe(slice::from_ref(&report), flags, &io::stdout()))?;
    Ok(exit_status(report.outcome()))
}

fn check_and_write(
    project: &Project,
    entry: Option<&str>,
    request: &Request,
    flags: &Flags,
) -> Result<Report, refrain_build::Error> {
    let (analysis, mut report) = with_options(flags, |options| {
        let options = Options { index: true, ..options };
        let analysis = Analysis::new(project, options);
        let report = analysis.check(options);
        (analysis, report)
    });
    if report.outcome() != Outcome::Accepted {
        return Ok(report);
    }
    let Request { check_contracts, library: libraries, foreign, .. } = request;
    let name = &request.name.clone().unwrap_or_else(|| default_name(&request.path));
    let translate = |executable| {
        let options = refrain_emit::Options { executable, check_contracts: *check_contracts };
        DuneProject::new(&analysis, &Settings { name, entry, options, libraries, foreign })
    };
    // A program has no clients, so it needs neither their checks nor what only they could call.
    let (library, program) = (translate(false)?, request.exe.as_ref().map(|_| translate(true)));
    match (library, program.transpose()?.transpose()) {
        (Ok(library), Ok(program)) => {
            let executable = request.exe.as_deref().map(Executable::inspect).transpose()?;
            Folder::inspect(&request.out, &library)?.write()?;
            executable.zip(program).map(|(it, program)| it.compile(&program)).transpose()?;
        }
        (Err(errors), _) | (_, Err(errors)) => report.diagnostics.extend(errors),
    }
    Ok(report)
}

/// A folder named `src` or `lib` says nothing, so the one around it gives the name.
fn default_name(path: &Path) -> String {
    let real = path.canonicalize().unwrap_or_default();
    let mut stems = real.ancestors().filter_map(Path::file_stem);
    let stem = stems.find(|&it| it != "src" && it != "lib").unwrap_or_default();
    match library_name(&stem.to_string_lossy()) {
        name if name == "zarith" || name == "stdlib" => name + "_",
        name => name,
    }
}
