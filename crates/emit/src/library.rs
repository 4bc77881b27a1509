//! The files of a program, and the part of Refrain's library that has to go with it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use refrain_diagnostics::{FileId, Span};
use refrain_driver::Analysis;
use refrain_typing::{Item, Namespace};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{docs, enclosed, lines, render, spelled};
use crate::printer::{NO_WARNINGS, Printer};
use crate::reach::whole;

/// Each list has a file after those that it uses.
pub struct Files {
    pub project: Vec<FileId>,
    pub library: Vec<FileId>,
    modules: BTreeMap<FileId, String>,
    interfaces: FxHashSet<FileId>,
    /// The library's files that are written.
    pub written: FxHashSet<FileId>,
    /// OCaml's path for each value that Refrain's library declares in another module.
    pub moved: FxHashMap<Span, String>,
}

impl Files {
    pub fn new(analysis: &Analysis) -> Files {
        let named = analysis.index.all_occurrences().map(|name| name.span.file);
        let all: BTreeSet<FileId> = named.chain(analysis.files.iter().map(|it| it.0)).collect();
        let path = |file: FileId| Path::new(&analysis.sources[file].name);
        let module = |&file: &FileId| (file, refrain_driver::module_name(path(file)));
        let modules: BTreeMap<_, _> = all.iter().map(module).collect();
        let is_interface = |&file: &FileId| path(file).extension().is_some_and(|it| it == "mli");
        let interfaces: FxHashSet<_> = all.iter().copied().filter(is_interface).collect();

        let (unordered, mut project): (Vec<_>, Vec<_>) =
            all.iter().partition(|&&file| analysis.is_library(file));
        let units = analysis.program.units.iter().enumerate();
        let turns: BTreeMap<_, _> = units.map(|(turn, (name, _))| (name.as_str(), turn)).collect();
        project.sort_by_key(|it| (turns.get(modules[it].as_str()), !interfaces.contains(it)));
        let (mut library, mut seen) = (Vec::new(), FxHashSet::default());
        unordered
            .into_iter()
            .for_each(|file| after_its_uses(analysis, file, &mut seen, &mut library));
        Files {
            project,
            library,
            modules,
            interfaces,
            written: FxHashSet::default(),
            moved: FxHashMap::default(),
        }
    }

    /// The name that clients know it by.
    pub fn module(&self, file: FileId) -> &str {
        match self.modules.get(&file).map_or("", String::as_str) {
            "Stdlib_rest" if self.library.contains(&file) => "Stdlib",
            name => name,
        }
    }

    pub fn is_stdlib(&self, file: FileId) -> bool {
        self.module(file) == "Stdlib" && self.library.contains(&file)
    }

    pub fn is_interface(&self, file: FileId) -> bool {
        self.interfaces.contains(&file)
    }

    pub fn has_interface(&self, file: FileId) -> bool {
        self.interfaces.iter().any(|&it| self.module(it) == self.module(file))
    }

    pub fn library_file(&self, module: &str) -> Option<FileId> {
        self.library.iter().copied().find(|&file| self.module(file) == module)
    }

    pub fn is_in_project(&self, module: &str) -> bool {
        self.project.iter().any(|&file| self.module(file) == module)
    }

    /// The name of a written module of the library, which must not hide one of the project's.
    pub fn written_name(&self, file: FileId) -> String {
        let name = self.module(file);
        if self.is_in_project(name) { format!("Refrain_{name}") } else { name.into() }
    }
}

fn after_its_uses(
    analysis: &Analysis,
    file: FileId,
    seen: &mut FxHashSet<FileId>,
    order: &mut Vec<FileId>,
) {
    if seen.insert(file) {
        for used in analysis.index.occurrences(file).iter().filter_map(|name| name.declaration) {
            after_its_uses(analysis, used.file, seen, order);
        }
        order.push(file);
    }
}

impl<'a> Printer<'a> {
    /// The library's names that are not emitted, and whether each is written by hand.
    pub fn provided(&self) -> Vec<(Span, bool)> {
        let mut provided = Vec::new();
        for &file in &self.files.library {
            let module = self.files.module(file);
            for item in self.analysis.index.exports(file).unwrap_or_default() {
                let is_by_hand = self.support.overrides(module, &item.name);
                if is_by_hand || self.support.provides(module, &item.name) {
                    let own = item.declaration.filter(|it| {
                        it.file == file || !is_by_hand && self.is_included(file, item)
                    });
                    provided.extend(own.map(|name| (name, is_by_hand)));
                }
            }
        }
        provided
    }

    pub fn is_native(&self, file: FileId) -> bool {
        let module = self.files.module(file);
        self.analysis.is_library(file) && (module == "Stdlib" || self.support.is_native(module))
    }

    /// Whether a module of the library has this value from one that OCaml lacks.
    fn is_included(&self, file: FileId, item: &Item) -> bool {
        item.namespace == Namespace::Value
            && item.declaration.is_some_and(|it| it.file != file && !self.is_native(it.file))
    }

    /// The declarations that the library's modules include, each with its module and its name.
    pub fn included(&self) -> Vec<(Span, FileId, &'a str)> {
        let index = &self.analysis.index;
        let exports = self.files.library.iter().flat_map(|&file| {
            index.exports(file).into_iter().flatten().map(move |item| (file, item))
        });
        let included = exports.filter(|&(file, item)| self.is_included(file, item));
        included
            .filter_map(|(file, item)| Some((item.declaration?, file, item.name.as_str())))
            .collect()
    }

    /// Each item of a signature needs the definitions that match it.
    pub fn links(&self) -> Vec<(Span, Span)> {
        let provided: Vec<_> =
            self.provided().into_iter().map(|(name, _)| self.reach.owner(name)).collect();
        let included = self.included().into_iter();
        let mut links: Vec<_> =
            included.map(|(name, file, _)| (name, Span::new(file, 0..0))).collect();
        for link in self.analysis.index.links() {
            let is_value = link.namespace == Namespace::Value;
            let lemma = is_value.then(|| self.definition_lemma(link.defined, &link.name)).flatten();
            let defined = lemma.unwrap_or(link.defined);
            links.push((link.declared, defined));
            // A functor of OCaml's own uses its whole argument, unseen.
            let in_library = |name: Span| self.analysis.is_library(name.file);
            if in_library(link.declared)
                && !self.reach.is_lemma(link.declared)
                && link.declared.file != defined.file
                && !(in_library(defined) && self.reach.parent(defined).is_some())
            {
                links.push((Span::new(defined.file, 0..0), defined));
            } else if provided.iter().any(|item| item.contains(link.declared)) {
                // Nor can a signature of OCaml's own lose a value.
                links.extend(self.reach.parent(defined).map(|module| (module, defined)));
            }
        }
        links
    }

    pub fn choose_library(&mut self) {
        let mut extended = self.reach.extended_files();
        for (declaration, file, name) in self.included() {
            let item = self.reach.owner(declaration);
            extended.extend(self.reach.is_written(item).then_some(file));
            if self.reach.provider(item).is_some()
                && self.support.provides(self.files.module(file), name)
            {
                let path = format!("Stdlib.{}.{}", self.files.module(file), spelled(name));
                self.files.moved.insert(declaration, path);
            }
        }
        let is_needed = |&file: &FileId| match self.is_native(file) {
            true => extended.contains(&file),
            false => self.reach.is_live(whole(file)),
        };
        self.files.written = self.files.library.iter().copied().filter(is_needed).collect();
    }

    pub fn library(&mut self) -> Option<String> {
        let origin =
            "(* Written by `refrain build`: what the program needs of Refrain's library. *)";
        let mut modules = vec![docs![origin], docs![NO_WARNINGS]];
        let mut written = self.files.library.clone();
        written.retain(|file| self.files.written.contains(file));
        let support = self.support;
        let by_hand = |module: &str| {
            Some(support.handwritten(module).trim()).filter(|it| !it.is_empty()).map(lines)
        };
        if written.iter().any(|&file| self.files.is_stdlib(file)) {
            modules.extend(by_hand("Stdlib"));
        }
        for &file in &written {
            let (own, module) = (self.file_items(file), self.files.module(file));
            if self.files.is_stdlib(file) {
                modules
                    .extend((!own.is_empty()).then(|| docs!["include ", enclosed("struct", own)]));
                continue;
            }
            self.needs_zarith |= module == "Bigint";
            let native = self.support.is_native(module).then(|| docs!["include Stdlib.", module]);
            let items = native.into_iter().chain(by_hand(module)).chain(own).collect();
            let name = self.files.written_name(file);
            modules.push(docs!["module ", name, " = ", enclosed("struct", items)]);
        }
        (!written.is_empty()).then(|| render(modules))
    }
}
