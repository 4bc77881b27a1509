//! Decodes and parses a project's modules, and the library's, as typing asks for them.

use std::collections::HashMap;

use rayon::prelude::*;
use refrain_diagnostics::{FileId, Span};
use refrain_ir::Program;
use refrain_syntax::ast::Item;
use refrain_syntax::{MAX_FILE_SIZE, parse_implementation, parse_interface};
use refrain_typing::{File, Settings, Unit};

use crate::library::{library_modules, library_source};
use crate::project::Source;
use crate::{Project, Report, errors};

/// Infers the types of the roots and of all that they use, and adds files and errors to the report.
pub fn elaborate(project: &Project, interfaces: bool, report: &mut Report) -> Program {
    let mut loader = Loader { project, report, parsed: HashMap::new() };
    if project.is_misconfigured() {
        loader.report_manifests();
        return Program::default();
    }
    let roots: Vec<&str> = project.roots.iter().map(String::as_str).collect();
    loader.parse_modules(&roots);
    let settings = Settings { trusted: project.trusted.clone(), interfaces };
    let (program, errors) = refrain_typing::elaborate(&roots, &mut loader, &settings);
    report.diagnostics.extend(errors);
    program
}

struct Loader<'a> {
    project: &'a Project,
    report: &'a mut Report,
    /// The units that typing has yet to ask for.
    parsed: HashMap<&'a str, Unit>,
}

impl<'a> Loader<'a> {
    fn report_manifests(&mut self) {
        for (source, errors) in &self.project.manifests {
            // A file that is not text gets the error that any such file does.
            let Ok(file) = self.decode(source) else { continue };
            for mut error in errors.iter().cloned() {
                error.span.file = file;
                error.labels.iter_mut().for_each(|label| label.span.file = file);
                self.report.diagnostics.push(error);
            }
        }
    }

    fn parse_modules(&mut self, names: &[&'a str]) {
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
                self.report.diagnostics.push(error);
            }
        }
        let sources = &self.report.sources;
        let parse = |&(_, is_interface, file): &(_, bool, Result<FileId, _>)| match file {
            Ok(file) if is_interface => parse_interface(file, &sources[file].text),
            Ok(file) => parse_implementation(file, &sources[file].text),
            Err(_) => Default::default(),
        };
        let trees: Vec<_> = files.par_iter().map(parse).collect();
        for ((name, is_interface, Ok(id) | Err(id)), (items, errors)) in
            files.into_iter().zip(trees)
        {
            let unit =
                self.parsed.entry(name).or_insert(Unit { interface: None, implementation: None });
            let place = if is_interface { &mut unit.interface } else { &mut unit.implementation };
            *place = Some(File { id, items });
            self.report.diagnostics.extend(errors);
        }
    }

    /// Adds a file to the report. If it is not text, so much of it is added as shows the error.
    fn decode(&mut self, source: &Source) -> Result<FileId, FileId> {
        let Report { sources, diagnostics, files, .. } = &mut *self.report;
        let bytes = source.bytes();
        let chunk = bytes.unwrap_or_default().utf8_chunks().next();
        let (text, rest) = chunk.map_or(("", &[][..]), |chunk| (chunk.valid(), chunk.invalid()));
        // A file that is too long was cut anywhere, and its length is the error.
        let stray = rest.first().filter(|_| text.len() <= MAX_FILE_SIZE);
        let file = match stray {
            Some(_) => sources.add(&source.name, &format!("{text}\u{fffd}")),
            None => sources.add(&source.name, text),
        };
        files.push((file, source.path.clone()));
        diagnostics.push(match (bytes, stray) {
            (Ok(_), None) => return Ok(file),
            (Err(why), _) => errors::unreadable_source(start_of(file), why),
            (_, Some(&byte)) => {
                let end = sources[file].text.len();
                let start = end - char::REPLACEMENT_CHARACTER.len_utf8();
                errors::not_utf8(Span::new(file, start..end), byte)
            }
        });
        Err(file)
    }
}

impl refrain_typing::Loader for Loader<'_> {
    fn library(&mut self, name: &str) -> Option<Vec<Item>> {
        let (path, text) = library_source(name)?;
        let (items, errors) = parse_implementation(self.report.sources.add(path, text), text);
        self.report.diagnostics.extend(errors);
        Some(items)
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
