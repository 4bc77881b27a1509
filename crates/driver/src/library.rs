//! The standard library, which is embedded in the binary and parsed when a program names it.

use refrain_diagnostics::{Diagnostic, Sources};
use refrain_syntax::ast::Item;

/// The name, path and text of each module.
const MODULES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/stdlib.rs"));

pub fn library_modules() -> impl Iterator<Item = &'static str> {
    MODULES.iter().map(|&(name, ..)| name)
}

/// Parses the files of one program.
pub struct Loader<'a> {
    pub sources: &'a mut Sources,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub root: Option<refrain_typing::File>,
}

impl Loader<'_> {
    pub fn parse(&mut self, name: &str, text: &str) -> Vec<Item> {
        let file = self.sources.add(name, text);
        let (items, errors) = refrain_syntax::parse_implementation(file, &self.sources[file].text);
        self.diagnostics.extend(errors);
        items
    }
}

impl refrain_typing::Loader for Loader<'_> {
    fn unit(&mut self, _: &str) -> Option<refrain_typing::Unit> {
        Some(refrain_typing::Unit { interface: None, implementation: Some(self.root.take()?) })
    }

    fn library(&mut self, name: &str) -> Option<Vec<Item>> {
        let (_, path, text) = MODULES.iter().find(|(module, ..)| *module == name)?;
        Some(self.parse(path, text))
    }

    fn names(&self) -> Vec<&str> {
        library_modules().collect()
    }
}
