//! `refrain.toml`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use refrain_diagnostics::{Diagnostic, FileId, Span};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::errors;

pub const MANIFEST: &str = "refrain.toml";
pub const KEYS: [&str; 4] = ["version", "sources", "dependencies", "trusted"];
/// Of the format. A file that gives none has the first.
pub const VERSION: &str = "1";

/// Its folders exist, and their paths are canonical.
#[derive(Default)]
pub struct Manifest {
    pub sources: Vec<PathBuf>,
    pub dependencies: Vec<PathBuf>,
    pub trusted: Vec<String>,
    /// Their spans are those of a file that is not yet among any sources.
    pub errors: Vec<Diagnostic>,
}

impl Manifest {
    pub fn parse(bytes: &[u8], root: &Path) -> Manifest {
        let mut manifest = Manifest { sources: vec![root.to_owned()], ..Manifest::default() };
        let Ok(text) = str::from_utf8(bytes) else {
            manifest.errors.push(errors::not_toml(Span::default(), "it is not UTF-8 text"));
            return manifest;
        };
        match DeTable::parse(text.strip_prefix('\u{feff}').unwrap_or(text)) {
            Ok(table) => manifest.read(table.get_ref(), root),
            Err(error) => {
                let at = span(error.span().unwrap_or_default());
                manifest.errors.push(errors::not_toml(at, error.message()));
            }
        }
        manifest
    }

    fn read(&mut self, table: &DeTable, root: &Path) {
        // The keys of another version mean nothing to this one.
        if let Some(version) = table.get("version")
            && version.get_ref().as_integer().is_none_or(|number| number.as_str() != VERSION)
        {
            return self.errors.push(errors::unknown_version(span(version.span())));
        }
        for (key, value) in table {
            match &**key.get_ref() {
                "version" => {}
                key @ "sources" => self.sources = self.folders(key, value, "src", root),
                key @ "dependencies" => {
                    self.dependencies = self.folders(key, value, "../geometry", root)
                }
                key @ "trusted" => {
                    let paths = self.strings(key, value, "Host.page_size");
                    self.trusted = paths.into_iter().map(|(path, _)| path.to_owned()).collect();
                }
                other => self.errors.push(errors::unknown_key(span(key.span()), other)),
            }
        }
    }

    fn strings<'v>(
        &mut self,
        key: &str,
        value: &'v Spanned<DeValue>,
        example: &str,
    ) -> Vec<(&'v str, Span)> {
        let string =
            |item: &'v Spanned<DeValue>| Some((item.get_ref().as_str()?, span(item.span())));
        let strings = value.get_ref().as_array().and_then(|list| list.iter().map(string).collect());
        strings.unwrap_or_else(|| {
            self.errors.push(errors::not_a_list(span(value.span()), key, example));
            Vec::new()
        })
    }

    fn folders(
        &mut self,
        key: &str,
        value: &Spanned<DeValue>,
        example: &str,
        root: &Path,
    ) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for (name, at) in self.strings(key, value, example) {
            match readable_folder(&root.join(name)) {
                Ok(folder) => found.push(folder),
                Err(why) => self.errors.push(errors::no_folder(at, name, &why)),
            }
        }
        found
    }
}

fn readable_folder(path: &Path) -> io::Result<PathBuf> {
    fs::read_dir(path)?;
    path.canonicalize()
}

fn span(bytes: Range<usize>) -> Span {
    Span::new(FileId::default(), bytes)
}
