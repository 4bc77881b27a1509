//! The tutorial as files to work in: each lesson's page, beside the set of its exercises.

use std::path::Path;
use std::{fs, io};

use refrain_driver::Error;

use crate::lesson::{PAGES, lessons};
use crate::markdown::without_outward_links;

/// The folder must not exist yet, so that no work is overwritten.
pub fn write_workbook(folder: &Path) -> Result<(), Error> {
    write(folder).map_err(|why| Error::Unwritable(folder.to_owned(), why))
}

fn write(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    for page in PAGES.files() {
        let text = page.contents_utf8().unwrap_or_default();
        fs::write(folder.join(page.path()), without_outward_links(text))?;
    }
    for lesson in lessons() {
        let set = folder.join(lesson.id);
        fs::create_dir(&set)?;
        for exercise in &lesson.exercises {
            let file = set.join(exercise.name);
            fs::write(file.with_extension("mli"), exercise.interface)?;
            fs::write(file.with_extension("ml"), exercise.starter)?;
        }
    }
    Ok(())
}
