//! Decodes and parses a project's modules, and the library's, as typing asks for them.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use refrain_diagnostics::{Diagnostic, FileId, Sources, Span};
use refrain_syntax::ast::Item;
use refrain_syntax::{MAX_FILE_SIZE, parse_implementation, parse_interface};
use refrain_typing::{Elaborated, File, Settings, Unit};

use crate::library::{library_modules, library_source};
use crate::project::Source;
use crate::{Analysis, Project, errors};

/// What parsing one file gives.
#[derive(Clone, Default)]
pub struct Tree {
    pub items: Arc<[Item]>,
    /// `None` if the file was not parsed.
    errors: Option<Vec<Diagnostic>>,
}

pub struct Loader<'a> {
    pub sources: Sources,
    pub files: Vec<(FileId, PathBuf)>,
    pub diagnostics: Vec<Diagnostic>,
    /// One for each source.
    pub trees: Vec<Tree>,
    pub project: &'a Project,
    /// It lends its trees.
    earlier: Option<&'a Analysis>,
    /// The units that typing has yet to ask for.
    parsed: HashMap<&'a str, Unit>,
}

impl<'a> Loader<'a> {
    pub fn new(project: &'a Project, earlier: Option<&'a Analysis>) -> Self {
        let (sources, files, diagnostics, trees, parsed) = Default::default();
        Loader { sources, files, diagnostics, trees, project, earlier, parsed }
    }

    /// What it reads comes after all the files of `base`.
    pub fn on_top_of(project: &'a Project, base: &Analysis) -> Self {
        let (sources, trees) = (Sources::clone(&base.sources), base.trees.clone());
        Loader { sources, trees, ..Loader::new(project, None) }
    }

    /// Infers the types of the roots and of all that they use.
    pub fn elaborate(&mut self, settings: &Settings, for_editor: bool) -> Elaborated {
        if self.project.is_misconfigured() {
            self.report_manifests();
            return Elaborated::default();
        }
        let roots: Vec<&str> = self.project.roots.iter().map(String::as_str).collect();
        self.parse_modules(&roots);
        if for_editor {
            return refrain_typing::elaborate_indexed(&roots, self, settings);
        }
        let (program, errors) = refrain_typing::elaborate(&roots, self, settings);
        Elaborated { program, errors, ..Elaborated::default() }
    }

    pub fn report_manifests(&mut self) {
        for (source, errors) in &self.project.manifests {
            // A file that is not text gets the error that any such file does.
            let Ok(file) = self.decode(source) else { continue };
            for mut error in errors.iter().cloned() {
                error.span.file = file;
                error.labels.iter_mut().for_each(|label| label.span.file = file);
                self.diagnostics.push(error);
            }
        }
    }

    pub fn parse_modules(&mut self, names: &[&'a str]) {
        let mut files = Vec::new();
        for &name in names {
            let module = &self.project.modules[name];
            for source in module.interface.iter().chain(&module.implementation) {
                files.push((name, source.is_interface(), self.decode(source)));
            }
            for second in &module.duplicates {
                let rival = module.files().find(|it| it.is_interface() == second.is_interface());
                let first = rival.filter(|it| it.path != second.path).or(module.files().next());
                let first = first.map_or("", |it| &it.name);
                let (Ok(file) | Err(file)) = self.decode(second);
                let error = errors::duplicate_module(start_of(file), name, first, &second.name);
                self.diagnostics.push(error);
            }
        }
        let parse = |&(_, is_interface, file): &(_, bool, Result<FileId, _>)| {
            file.map_or_else(|_| Tree::default(), |file| self.parse(file, is_interface))
        };
        // An editor's thread must not wait for workers that are busy with proofs.
        let trees: Vec<_> = match rayon::current_thread_index() {
            Some(_) => files.par_iter().map(parse).collect(),
            None => files.iter().map(parse).collect(),
        };
        for ((name, is_interface, file @ (Ok(id) | Err(id))), tree) in files.into_iter().zip(trees)
        {
            let is_lost = file.is_err() || self.sources[id].text.len() > MAX_FILE_SIZE;
            let items = self.keep(id, tree);
            let unit =
                self.parsed.entry(name).or_insert(Unit { interface: None, implementation: None });
            let place = if is_interface { &mut unit.interface } else { &mut unit.implementation };
            *place = Some(File { id, items, is_lost });
        }
    }

    fn parse(&self, file: FileId, is_interface: bool) -> Tree {
        let source = &self.sources[file];
        if let Some(Analysis { sources, trees, .. }) = self.earlier
            && let Some(tree) = trees.get(file.0 as usize).filter(|tree| tree.errors.is_some())
            && (&sources[file].name, &sources[file].text) == (&source.name, &source.text)
        {
            return tree.clone();
        }
        let parse = if is_interface { parse_interface } else { parse_implementation };
        let (items, errors) = parse(file, &source.text);
        Tree { items: items.into(), errors: Some(errors) }
    }

    fn keep(&mut self, file: FileId, tree: Tree) -> Arc<[Item]> {
        self.diagnostics.extend(tree.errors.iter().flatten().cloned());
        let items = tree.items.clone();
        self.trees[file.0 as usize] = tree;
        items
    }

    fn add(&mut self, name: &str, text: &str) -> FileId {
        self.trees.push(Tree::default());
        self.sources.add(name, text)
    }

    /// Adds a file. If it is not text, so much of it is added as shows the error.
    fn decode(&mut self, source: &Source) -> Result<FileId, FileId> {
        let bytes = source.bytes();
        let chunk = bytes.unwrap_or_default().utf8_chunks().next();
        let (text, rest) = chunk.map_or(("", &[][..]), |chunk| (chunk.valid(), chunk.invalid()));
        // A file that is too long was cut anywhere, and its length is the error.
        let stray = rest.first().filter(|_| text.len() <= MAX_FILE_SIZE);
        let file = match stray {
            Some(_) => self.add(&source.name, &format!("{text}\u{fffd}")),
            None => self.add(&source.name, text),
        };
        self.files.push((file, source.path.clone()));
        self.diagnostics.push(match (bytes, stray) {
            (Ok(_), None) => return Ok(file),
            (Err(why), _) => errors::unreadable_source(start_of(file), why),
            (_, Some(&byte)) => {
                let end = self.sources[file].text.len();
                let start = end - char::REPLACEMENT_CHARACTER.len_utf8();
                errors::not_utf8(Span::new(file, start..end), byte)
            }
        });
        Err(file)
    }
}

impl refrain_typing::Loader for Loader<'_> {
    fn library(&mut self, name: &str) -> Option<Arc<[Item]>> {
        let (path, text) = library_source(name)?;
        let file = self.add(path, text);
        Some(self.keep(file, self.parse(file, false)))
    }

    fn unit(&mut self, name: &str) -> Option<Unit> {
        let (name, _) = self.project.modules.get_key_value(name)?;
        if !self.parsed.contains_key(&**name) {
            self.parse_modules(&[name]);
        }
        self.parsed.remove(&**name)
    }

    fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = library_modules().collect();
        names.extend(self.project.modules.keys().map(String::as_str));
        names
    }
}

fn start_of(file: FileId) -> Span {
    Span::new(file, 0..0)
}
