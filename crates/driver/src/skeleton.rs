//! The files that a new project starts with.

use std::fs;
use std::path::Path;

use crate::Error;

const FILES: [(&str, &str); 4] = [
    ("refrain.toml", include_str!("skeleton/refrain.toml")),
    ("src/main.ml", include_str!("skeleton/main.ml")),
    ("src/percent.ml", include_str!("skeleton/percent.ml")),
    ("src/percent.mli", include_str!("skeleton/percent.mli")),
];

/// The folder must not exist yet, so that nothing is overwritten.
pub fn new_project(folder: &Path) -> Result<(), Error> {
    let create = || {
        fs::create_dir(folder)?;
        fs::create_dir(folder.join("src"))?;
        FILES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
    };
    create().map_err(|why| Error::Unwritable(folder.to_owned(), why))
}
