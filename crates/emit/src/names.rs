//! Names and paths. Printing one notes what it refers to.

use refrain_diagnostics::{FileId, Span};
use refrain_ir::Primitive;
use refrain_syntax::ast::{Item, ItemKind, Name, Path};
use refrain_typing::{Meaning, Namespace};
use rustc_hash::FxHashSet;

use crate::code::{Code, spelled, string};
use crate::errors;

use crate::printer::Printer;

impl Printer<'_> {
    pub fn note_use(&mut self, declaration: Span) {
        self.used.insert(declaration);
        if self.is_surveying {
            self.reach.note_use(declaration);
        } else {
            self.needs_library |= self.is_added_to_stdlib(declaration);
        }
    }

    fn is_added_to_stdlib(&self, declaration: Span) -> bool {
        declaration.end > 0
            && self.files.is_stdlib(declaration.file)
            && self.reach.provider(self.reach.owner(declaration)) != Some(false)
    }

    /// Notes a name that is printed, and gives its declaration.
    pub fn mention(&mut self, namespace: Namespace, name: &Name) -> Option<Span> {
        self.printed.insert(name.span);
        let declaration = self.facts.declaration(namespace, name)?;
        let is_value = namespace == Namespace::Value;
        let lemma = is_value.then(|| self.definition_lemma(declaration, &name.text)).flatten();
        self.note_use(lemma.unwrap_or(declaration));
        Some(declaration)
    }

    /// `f_def` is declared by the name `f`. As an item of its own, it is the end of that name.
    pub fn definition_lemma(&self, declaration: Span, name: &str) -> Option<Span> {
        (name.strip_suffix("_def")? == self.analysis.sources.text(declaration))
            .then_some(Span { start: declaration.end, ..declaration })
    }

    /// How to write a name that has this declaration.
    pub fn spelling(&self, declaration: Option<Span>, name: &str) -> String {
        declaration.and_then(|it| self.renamed.get(&it)).cloned().unwrap_or_else(|| spelled(name))
    }

    pub fn declared(&self, name: &Name) -> String {
        self.spelling(Some(name.span), &name.text)
    }

    /// Gives another name to each type, exception or module that a later item declares again.
    pub fn rename_hidden(&mut self, items: &[Item]) {
        let mut seen = FxHashSet::default();
        for (namespace, name) in items.iter().flat_map(declared_by).rev() {
            if !seen.insert((namespace, &name.text)) {
                let place = self.analysis.sources.start(name.span);
                self.renamed
                    .insert(name.span, format!("{}'{}_{}", name.text, place.line, place.column));
            }
        }
    }

    pub fn path(&mut self, namespace: Namespace, path: &Path) -> String {
        if let Some(qualified) = self.member_path(namespace, path) {
            return qualified;
        }
        let (mut words, mut declarations) = (Vec::new(), Vec::new());
        for step in &path.modules {
            let arguments = step.arguments.iter().map(|it| self.path(Namespace::Module, it));
            let arguments: String = arguments.map(|argument| format!("({argument})")).collect();
            let declaration = self.mention(Namespace::Module, &step.name);
            words.push(self.spelling(declaration, &step.name.text) + &arguments);
            declarations.push(declaration);
        }

        let declaration = self.mention(namespace, &path.name);
        if let Some((moved, own)) =
            declaration.and_then(|it| Some((self.files.moved.get(&it)?, it.file)))
            && (self.in_library() || declarations.last() == Some(&Some(Span::new(own, 0..0))))
        {
            return moved.clone();
        }
        words.push(self.spelling(declaration, &path.name.text));
        declarations.push(declaration);
        let library =
            |at: usize| declarations.get(at)?.filter(|it| self.analysis.is_library(it.file));
        match (library(0), library(1)) {
            (Some(head), Some(next)) if head.end == 0 && self.files.is_stdlib(head.file) => {
                if next.end == 0 && self.files.written.contains(&next.file) {
                    (words[0], words[1]) = (
                        self.support.modules().library.clone(),
                        self.files.written_name(next.file),
                    );
                } else if self.is_added_to_stdlib(next) {
                    words[0] = self.support.modules().library.clone();
                }
            }
            (Some(head), _) if head.end == 0 => words[0] = self.file_module(head.file),
            (Some(head), _)
                if namespace == Namespace::Value && self.is_hidden(head, &path.name) =>
            {
                words.insert(0, "Stdlib".into());
            }
            _ => {}
        }
        words.join(".")
    }

    /// The path to a constructor or a field that only a type may have brought into scope.
    fn member_path(&mut self, namespace: Namespace, path: &Path) -> Option<String> {
        let name = path.unqualified().filter(|_| self.is_hoisting && !self.in_library())?;
        let meaning = self.meaning(namespace, name);
        let (Meaning::Constructor(id) | Meaning::Field(id, _)) = meaning else { return None };
        let owner = &self.program[self.program[id].owner];
        let is_foreign = owner.definition.is_some()
            && (owner.name.contains('.') || owner.span.file != name.span.file);
        let found = is_foreign.then(|| self.path_to(name.span, &|item| item.meaning == meaning))?;
        self.printed.insert(name.span);
        found
    }

    /// Whether something may hide one of OCaml's own names here that did not where it was written.
    fn is_hidden(&self, declaration: Span, name: &Name) -> bool {
        let is_bound = match self.in_library() {
            true => self.support.provides(self.files.module(self.file), &name.text),
            false => self.is_inheriting && self.is_bound(Namespace::Value, &name.text),
        };
        is_bound && self.files.is_stdlib(declaration.file) && !self.is_added_to_stdlib(declaration)
    }

    /// The path to the module of a file.
    pub fn file_module(&mut self, file: FileId) -> String {
        let name = self.files.module(file);
        if !self.analysis.is_library(file) || name == "Stdlib" {
            name.into()
        } else if self.files.written.contains(&file) {
            self.needs_library = true;
            self.files.written_name(file)
        } else if self.files.is_in_project(name) {
            format!("Stdlib.{name}")
        } else {
            name.into()
        }
    }

    pub fn is_bound(&self, namespace: Namespace, name: &str) -> bool {
        self.facts.bound.contains(&(namespace, name))
            || namespace == Namespace::Module && self.files.is_in_project(name)
    }

    /// A value or a module of OCaml's own, however the program uses that name.
    pub fn stdlib(&self, name: &str) -> Code {
        let module = name.split_once('.').map(|(module, _)| module);
        let is_taken = self.is_bound(Namespace::Value, name)
            || self.is_bound(Namespace::Constructor, name)
            || module.is_some_and(|module| self.is_bound(Namespace::Module, module));
        Code::word(&format!("{}{}", if is_taken { "Stdlib." } else { "" }, spelled(name)))
    }

    /// A name that the program does not have, nor the definition at hand so far.
    pub fn fresh(&mut self, stem: &str) -> String {
        loop {
            self.fresh_names += 1;
            let name = format!("{stem}_{}", self.fresh_names);
            if !self.facts.words.contains(name.as_str()) {
                return name;
            }
        }
    }

    pub fn zarith(&mut self, name: &str, span: Span) -> Code {
        self.needs_zarith = true;
        self.reach.note_zarith();
        if !self.in_library() && self.is_bound(Namespace::Module, "Z") {
            return self.refuse(errors::zarith_is_hidden(span));
        }
        Code::word(&format!("Z.{name}"))
    }

    pub fn primitive(&mut self, op: Primitive, span: Span) -> Code {
        if op.signature().contains("Bigint.t") {
            self.zarith("t", span);
        }
        match self.support.primitive(op) {
            Some(code) => Code::new(crate::code::Level::Atom, crate::code::lines(code)),
            None => self.refuse(errors::machine_only(span, op.name())),
        }
    }

    /// A name from the module of immutable arrays.
    pub fn iarray(&self, name: &str) -> String {
        format!("{}.{name}", self.support.modules().iarray)
    }

    /// The immutable array for an array, in an expression or a pattern.
    pub fn frozen(&self, array: Code) -> Code {
        Code::word(&format!("{}.Frozen", self.support.modules().frozen)).construct(vec![array])
    }

    /// Raises `Assert_failure` or `Match_failure` with the place in the Refrain source.
    pub fn failure(&self, exception: &str, span: Span) -> Code {
        let sources = &self.analysis.sources;
        let start = sources.start(span);
        let [line, column] = [start.line, start.column - 1].map(|it| Code::word(&it.to_string()));
        let place = vec![string(sources[span.file].name.as_bytes()), line, column];
        self.stdlib("raise").call([self.stdlib(exception).construct(place)])
    }

    pub fn meaning(&self, namespace: Namespace, name: &Name) -> Meaning {
        self.facts.name(namespace, name).map_or(Meaning::Other, |it| it.meaning)
    }
}

/// The names that an item declares, apart from values and the members of types.
pub fn declared_by(item: &Item) -> Vec<(Namespace, &Name)> {
    match &item.kind {
        ItemKind::Type { declarations, .. } => {
            declarations.iter().map(|it| (Namespace::Type, &it.name)).collect()
        }
        ItemKind::Exception(exception) => vec![(Namespace::Constructor, &exception.name)],
        ItemKind::ExceptionAlias(name, _) => vec![(Namespace::Constructor, name)],
        ItemKind::Module(Some(name), _) | ItemKind::ModuleDeclaration(name, _) => {
            vec![(Namespace::Module, name)]
        }
        ItemKind::ModuleType(name, _) => vec![(Namespace::ModuleType, name)],
        _ => Vec::new(),
    }
}
