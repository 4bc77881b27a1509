//! `refrain mark` and `refrain learn`: exercises, and the tutorial's sets of them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use clap::Args;
use refrain_driver::{self as driver, Outcome};
use refrain_teach::{Gradebook, Set, Submission, Task};

use crate::arguments::{Flags, Format};
use crate::{Error, describe, exit_status, has_colour, print};

#[derive(Args)]
pub struct Request {
    /// A folder with an .mli for each exercise
    #[arg(default_value = ".")]
    set: PathBuf,
    /// A folder with a subfolder for each student [default: mark the .ml files in SET]
    submissions: Option<PathBuf>,
    /// Also write the grades to FILE, for a spreadsheet
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also write each student's grades and errors to a file in DIR
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
}

pub fn mark(request: &Request, flags: &Flags) -> Result<i32, Error> {
    if matches!(flags.format, Format::Short | Format::Sarif) {
        return Err("`mark` reports only as `text` or `json`".into());
    }
    let set = Set::read(&request.set)?;
    let (submissions, strays) = match &request.submissions {
        Some(folder) => Submission::all_in(folder, &set)?,
        None => (vec![Submission::at(&request.set)], Vec::new()),
    };
    for stray in strays {
        eprintln!("refrain: `{}` is not a folder, so it is not marked", stray.display());
    }
    vet(&set, flags)?;
    let book = driver::with_all_workers(flags.jobs, || Gradebook::new(&set, &submissions))?;
    print(&match &book.rows[..] {
        _ if flags.format == Format::Json => format!("{}\n", book.to_json()),
        [(only, marks)] if only.folder == *request.submissions.as_ref().unwrap_or(&request.set) => {
            Gradebook::feedback(marks, has_colour(&io::stdout()))
        }
        _ => book.to_table(),
    })?;
    if let Some(file) = &request.csv {
        book.write_csv(file).map_err(|why| driver::Error::Unwritable(file.clone(), why.into()))?;
    }
    if let Some(folder) = &request.feedback {
        write_feedback(&book, folder)
            .map_err(|why| driver::Error::Unwritable(folder.clone(), why))?;
    }
    Ok(exit_status(book.outcome()))
}

/// An error of the teacher's must not be held against the students.
fn vet(set: &Set, flags: &Flags) -> Result<(), Error> {
    let vet_all = || set.tasks.iter().map(Task::vet).collect::<Vec<_>>();
    let reports = driver::with_all_workers(flags.jobs, vet_all)?;
    if reports.iter().any(|report| !report.diagnostics.is_empty() || !report.crashes.is_empty()) {
        eprint!("{}", describe(&reports, flags, &io::stderr()));
    }
    match Outcome::of(&reports) {
        Outcome::Accepted => Ok(()),
        _ => Err("the exercises themselves have errors, so nothing is marked".into()),
    }
}

fn write_feedback(book: &Gradebook, folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    book.rows.iter().try_for_each(|(Submission { name, .. }, marks)| {
        fs::write(folder.join(format!("{name}.txt")), Gradebook::feedback(marks, false))
    })
}

pub fn learn(folder: &Path) -> Result<i32, Error> {
    refrain_teach::write_workbook(folder)?;
    let (name, first) = (folder.display(), refrain_teach::lessons()[0].id);
    print(&format!(
        "Created `{name}`. In it, read `{first}.md`, and then try `refrain mark {first}`.\n"
    ))?;
    Ok(0)
}
