//! The examples, each with one slip of the hand. What is still proved must still hold.

use std::path::{Path, PathBuf};
use std::{fs, io};

use fastrand::Rng;
use walkdir::WalkDir;

use super::session::Session;
use super::tally::Tally;

// As a file, so that the oracles link no part of what they judge.
#[path = "../../../spec/src/audit/slips.rs"]
mod slips;

/// The `.ml` files under a folder.
pub fn sources(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut paths = entries.map(|entry| Ok(entry?.into_path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "ml"));
    Ok(paths)
}

pub fn round(session: &Session, source: &Path, rng: &mut Rng) -> io::Result<Tally> {
    let mut tally = Tally::default();
    let mut text = fs::read_to_string(source)?;
    let Some((place, slip)) = rng.choice(slips::slips(&text)) else { return Ok(tally) };
    text.replace_range(place, slip);
    for entry in fs::read_dir(source.parent().expect("a file is in a folder"))? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), session.folder().join(entry.file_name()))?;
        }
    }
    let name = source.file_name().expect("a file has a name").to_string_lossy();
    session.write(&name, &text)?;
    let text = format!("(* A mutant of {} *)\n{text}", source.display());

    let Some(report) = session.test(&name)? else {
        tally.fault("`test` crashes or does not end", text);
        return Ok(tally);
    };
    tally.runs += report.runs();
    for property in report.properties.iter().filter(|it| it.outcome == "failed") {
        if report.is_proved(property) {
            tally.fault(
                &format!("a test breaks `{}`, which is proved", property.name),
                text.clone(),
            );
        }
    }
    let is_proved = report.errors().next().is_none()
        && report.definitions.iter().all(|it| it.status == "proved");
    tally.bodies.add(1, is_proved.into());
    if is_proved {
        // A slip may well make partial code loop.
        let erased = session.run(&name, false)?;
        let kept = erased.status.map(|_| session.run(&name, true)).transpose()?;
        if let Some(kept) = kept.filter(|kept| kept.status.is_some()) {
            tally.runs += 2;
            if (kept.status, &kept.lines) != (erased.status, &erased.lines) {
                tally.fault(&format!("a run breaks, or erasure changes it\n{}", kept.errors), text);
            }
        }
    }
    Ok(tally)
}
