//! The standard library, which is embedded in the binary and parsed when a program names it.

/// The name, path and text of each module.
const MODULES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

pub fn library_modules() -> impl Iterator<Item = &'static str> {
    MODULES.iter().map(|&(name, ..)| name)
}

/// The path and the text of a module.
pub fn library_source(name: &str) -> Option<(&'static str, &'static str)> {
    MODULES.iter().find(|(module, ..)| *module == name).map(|&(_, path, text)| (path, text))
}
