//! Modules of 200 lines, with obligations in each, that use the ones before them.

use std::path::Path;
use std::{fs, io};

/// `BELOW` is the module before, `SIDE` an earlier one, and `SIZE` a number of the module's own.
const INTERFACE: &str = include_str!("module.mli");
const IMPLEMENTATION: &str = include_str!("module.ml");
const FIRST: &str = include_str!("first.ml");

/// The name and the text of each file.
pub fn files(modules: usize) -> Vec<(String, String)> {
    let mut files = vec![("m0.ml".to_owned(), FIRST.to_owned())];
    for index in 1..=modules {
        let fill = |template: &str| {
            (template.replace("BELOW", &format!("M{}", index - 1)))
                .replace("SIDE", &format!("M{}", index / 2))
                .replace("SIZE", &(1000 + index).to_string())
        };
        files.push((format!("m{index}.mli"), fill(INTERFACE)));
        files.push((format!("m{index}.ml"), fill(IMPLEMENTATION)));
    }
    files
}

/// Gives the number of lines that are not blank.
pub fn write(folder: &Path, files: &[(String, String)]) -> io::Result<usize> {
    fs::create_dir_all(folder)?;
    files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
    Ok(files.iter().flat_map(|(_, text)| text.lines()).filter(|line| !line.is_empty()).count())
}
