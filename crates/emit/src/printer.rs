//! The state of printing, and its two passes over the files.

use refrain_diagnostics::{Diagnostic, FileId, Span};
use refrain_driver::Analysis;
use refrain_ir::Program;
use refrain_syntax::ast;
use refrain_typing::Inherited;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::code::{Code, Doc, docs, render};
use crate::comments::Comments;
use crate::facts::Facts;
use crate::items::Context;
use crate::library::Files;
use crate::reach::{Reach, Role, Surroundings, whole};
use crate::{OcamlFile, Options, Support};

/// The checker has judged the program, and erasing it leaves unused names and missing cases.
pub const NO_WARNINGS: &str = "[@@@warning \"-a\"]";

pub struct Printer<'a> {
    pub analysis: &'a Analysis,
    pub program: &'a Program,
    pub support: &'a dyn Support,
    pub options: Options,
    pub facts: Facts<'a>,
    pub files: Files,
    pub comments: Comments<'a>,
    pub reach: Reach,
    pub errors: Vec<Diagnostic>,
    pub needs_zarith: bool,
    /// In the survey, which prints everything and keeps only what it names.
    pub is_surveying: bool,
    pub file: FileId,
    pub needs_library: bool,
    /// Inside an expression, where items stay or go with the definition around them.
    pub is_local: bool,
    /// Inside an item that is copied from a signature.
    pub is_inheriting: bool,
    /// Inside an operand that is moved away, or ignored, and so loses the types that it was checked against.
    pub is_hoisting: bool,
    /// Some part of a contract has been erased since this was last cleared.
    pub lost_contract: bool,
    /// The names that have been printed.
    pub printed: FxHashSet<Span>,
    /// The declarations that they refer to.
    pub used: FxHashSet<Span>,
    /// The `let mutable` variables, and whether each is ghost.
    pub cells: FxHashMap<Span, bool>,
    /// The operands that a `let` has run already.
    pub hoisted: FxHashMap<*const ast::Expr, Code>,
    /// The names that stand for parameters whose patterns are matched in the body.
    pub unmatched: FxHashMap<Span, Code>,
    /// The declaration of the type that is being written, which is not in its own scope.
    pub defining: Option<Span>,
    /// The new name of each type or module that a later one hides, which OCaml does not allow.
    pub renamed: FxHashMap<Span, String>,
    pub fresh_names: usize,
    /// The declarations that a client can reach.
    pub public: FxHashSet<Span>,
    /// The item of a signature that declares each name.
    pub declarations: FxHashMap<Span, Declared<'a>>,
    pub inherited: FxHashMap<Span, Vec<&'a Inherited>>,
}

#[derive(Clone, Copy)]
pub struct Declared<'a> {
    pub item: &'a ast::Item,
    /// The items before it in its signature.
    pub earlier: &'a [ast::Item],
}

impl<'a> Printer<'a> {
    pub fn new(analysis: &'a Analysis, support: &'a dyn Support, options: Options) -> Printer<'a> {
        let mut inherited: FxHashMap<_, Vec<_>> = FxHashMap::default();
        analysis.index.inherited().for_each(|it| inherited.entry(it.place).or_default().push(it));
        Printer {
            analysis,
            program: &analysis.program,
            support,
            options,
            facts: Facts::new(analysis),
            files: Files::new(analysis),
            comments: Comments::new(&analysis.sources),
            reach: Reach::default(),
            errors: Vec::new(),
            needs_zarith: false,
            is_surveying: true,
            file: FileId(0),
            needs_library: false,
            is_local: false,
            is_inheriting: false,
            is_hoisting: false,
            lost_contract: false,
            printed: FxHashSet::default(),
            used: FxHashSet::default(),
            cells: FxHashMap::default(),
            hoisted: FxHashMap::default(),
            unmatched: FxHashMap::default(),
            defining: None,
            renamed: FxHashMap::default(),
            fresh_names: 0,
            public: FxHashSet::default(),
            declarations: FxHashMap::default(),
            inherited,
        }
    }

    pub fn survey(&mut self) {
        self.public = self.public_values();
        for file in [self.files.library.clone(), self.files.project.clone()].concat() {
            self.reach.enter(whole(file), Role::Private);
            self.file_items(file);
            self.derived_interface(file);
            self.reach.leave();
        }
        let names =
            self.files.project.iter().flat_map(|&file| self.analysis.index.occurrences(file));
        let erased = names.filter(|name| !self.printed.contains(&name.span));
        let around = Surroundings {
            roots: self.files.project.clone(),
            links: self.links(),
            erased: erased.filter_map(|name| Some((name.span, name.declaration?))).collect(),
            provided: self.provided(),
            bigint: self.files.library_file("Bigint"),
            has_clients: !self.options.executable,
        };
        self.reach.settle(&around);
        self.choose_library();
        self.errors.clear();
        self.used.clear();
        (self.is_surveying, self.needs_zarith) = (false, false);
    }

    pub fn file(&mut self, source: FileId) -> OcamlFile {
        let items = self.file_items(source);
        let text = self.text(source, items);
        let interface = self.derived_interface(source).map(|items| self.text(source, items));
        self.needs_library = false;
        OcamlFile { source, text, interface }
    }

    fn text(&mut self, file: FileId, items: Vec<Doc>) -> String {
        let name = self.analysis.sources[file].name.rsplit('/').next().unwrap_or_default();
        let name = name.replace(|it: char| !it.is_alphanumeric() && !"._-".contains(it), "_");
        let origin =
            format!("(* Written by `refrain build` from {name}. Edit that file instead. *)");
        let open = std::mem::take(&mut self.needs_library)
            .then(|| docs!["open ", self.support.modules().library.as_str()]);
        render([docs![origin], docs![NO_WARNINGS]].into_iter().chain(open).chain(items).collect())
    }

    pub fn file_items(&mut self, file: FileId) -> Vec<Doc> {
        self.file = file;
        let items = self.analysis.items(file);
        if self.files.is_interface(file) {
            return self.items(items, Context::Interface, whole(file));
        }
        let mut printed = self.items(items, Context::Structure, Span::new(file, 0..0));
        printed.extend(self.boundary(items));
        printed
    }

    pub fn in_library(&self) -> bool {
        self.analysis.is_library(self.file)
    }

    /// Prints an item, unless it is left out.
    pub fn if_live<T>(
        &mut self,
        span: Span,
        role: Role,
        print: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        if self.is_local {
            return Some(print(self));
        }
        self.fresh_names = 0;
        if !self.is_surveying {
            return self.reach.is_written(span).then(|| print(self));
        }
        self.reach.enter(span, role);
        let printed = print(self);
        self.reach.leave();
        Some(printed)
    }

    pub fn locally<T>(&mut self, print: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_local, true);
        let printed = print(self);
        self.is_local = outer;
        printed
    }

    /// Reports an error, and gives something to print in its place.
    pub fn refuse(&mut self, error: Diagnostic) -> Code {
        if self.errors.last().is_none_or(|last| last.span != error.span) {
            self.errors.push(error);
        }
        Code::unit()
    }
}
