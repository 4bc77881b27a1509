//! The examples, each with one slip of the hand. What is still proved must still hold.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use fastrand::Rng;
use walkdir::WalkDir;

use super::session::Session;
use super::tally::Tally;

// As a file, so that the oracles link no part of what they judge.
#[path = "../../../spec/src/audit/slips.rs"]
mod slips;

/// Slips that misuse a resource, or claim too few steps.
const RESOURCE_SLIPS: [(&str, &str); 12] = [
    ("borrow_", ""),
    ("unique", "aliased"),
    ("once", "many"),
    ("local", "global"),
    ("portable", "nonportable"),
    ("left", "right"),
    ("right", "left"),
    ("p", "q"),
    ("q", "p"),
    ("1Z", "0Z"),
    ("2Z", "1Z"),
    ("3Z", "2Z"),
];

/// The places where a text can be changed, each with what it leaves there.
pub type Slips = fn(&str) -> Vec<(Range<usize>, &'static str)>;

pub use slips::slips as plain_slips;

/// In `let t = write p 0 t`, the new `t` may also be misspelt, so that what follows uses the stale one.
pub fn resource_slips(text: &str) -> Vec<(Range<usize>, &'static str)> {
    let mut found = slips::slips_among(text, &RESOURCE_SLIPS);
    for (start, keyword) in text.match_indices("let ") {
        let name = start + keyword.len();
        let line = text[name..].lines().next().unwrap_or_default();
        if let Some((bound, value)) = line.split_once(" = ")
            && value.split([' ', '(', ')', '.']).any(|word| word == bound)
        {
            found.push((name..name, "_"));
        }
    }
    found
}

/// Those that own something or claim a cost, and are meant to be proved.
pub fn with_resources(sources: &[PathBuf]) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for source in sources {
        let text = fs::read_to_string(source)?;
        if (text.contains(" unique") || text.contains("[@@cost")) && !text.contains("(* expect:") {
            found.push(source.clone());
        }
    }
    Ok(found)
}

/// The `.ml` files under a folder.
pub fn sources(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut paths = entries.map(|entry| Ok(entry?.into_path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "ml"));
    Ok(paths)
}

pub fn round(session: &Session, source: &Path, slips: Slips, rng: &mut Rng) -> io::Result<Tally> {
    let mut tally = Tally::default();
    let mut text = fs::read_to_string(source)?;
    let Some((place, slip)) = rng.choice(slips(&text)) else { return Ok(tally) };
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
