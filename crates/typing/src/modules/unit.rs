//! Files as modules. Each is elaborated when its name is first used, and runs before its user.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;

use refrain_diagnostics::{FileId, Span, deep};
use refrain_ir::DefinitionKind;
use refrain_syntax::ast::Name;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};

use super::Wanted;
use crate::names::{Entry, LibraryNeeds, Table};
use crate::typer::{Checked, Typer};
use crate::{File, Unit, errors};

#[derive(Clone, Default)]
pub struct Units {
    /// `None` stands for a module that is missing, or is still being loaded.
    library: FxHashMap<SmolStr, Option<Arc<Table>>>,
    /// `Stdlib` with `Stdlib_rest` in it, once a program has used it as a whole.
    whole_stdlib: Option<Arc<Table>>,
    project: FxHashMap<SmolStr, Option<Entry>>,
    /// The project's modules that are being loaded, each named by the one before.
    loading: Vec<SmolStr>,
    /// For each name that was looked for among the files, the project's modules that looked.
    users: FxHashMap<SmolStr, FxHashSet<SmolStr>>,
    /// As each of the project's modules began and ended, so that it can be read again alike.
    needs: FxHashMap<SmolStr, [LibraryNeeds; 2]>,
    /// Those that each of the project's modules was read from.
    files: FxHashMap<SmolStr, Vec<FileId>>,
    /// Whether some file left the type of a value open. Only an editor asks.
    pub share_unknowns: bool,
}

impl Units {
    pub fn stdlib(&self) -> Option<Arc<Table>> {
        self.library.get("Stdlib").cloned().flatten()
    }

    /// These modules, and all that use them, are read again when they are next named. Gives their files.
    pub fn forget(&mut self, modules: &[&str]) -> FxHashSet<FileId> {
        let mut files = FxHashSet::default();
        let mut pending: Vec<SmolStr> = modules.iter().map(SmolStr::new).collect();
        while let Some(module) = pending.pop() {
            self.project.remove(&module);
            files.extend(self.files.remove(&module).into_iter().flatten());
            pending.extend(self.users.remove(&module).into_iter().flatten());
        }
        files
    }

    /// Starts on another version of the project, with the same library.
    pub fn forget_project(&mut self) {
        (self.project, self.users, self.needs) = Default::default();
    }

    /// Those that have been read, in order of their names.
    pub fn project_modules(&self) -> BTreeMap<SmolStr, Entry> {
        self.project.iter().filter_map(|(name, it)| Some((name.clone(), it.clone()?))).collect()
    }

    pub fn is_stdlib(&self, module: &Table) -> bool {
        self.stdlib().iter().chain(&self.whole_stdlib).any(|stdlib| std::ptr::eq(module, &**stdlib))
    }
}

impl Typer<'_> {
    /// What a name means if no module in scope has it. The project's files come before the
    /// library's, but a file does not see itself, so `list.ml` can use the library's `List`.
    pub fn file_module(&mut self, name: &Name) -> Checked<Option<Entry>> {
        if let Some(user) = self.units.loading.last() {
            self.units.users.entry(name.text.clone()).or_default().insert(user.clone());
        }
        let cycle = self.units.loading.iter().position(|loading| *loading == name.text);
        let own = if self.scope.in_library || cycle.is_some() {
            None
        } else {
            self.project_module(&name.text)
        };
        self.program.imports.extend(own.is_some().then(|| (name.span.file, name.text.clone())));
        let is_own_name = self.units.loading.last() == Some(&name.text);
        let found = match cycle {
            Some(_) if !self.scope.in_library && !is_own_name => None,
            _ => own.or_else(|| self.library_module(&name.text).map(Entry::Module)),
        };
        match cycle.filter(|_| found.is_none() && !self.scope.in_library) {
            Some(start) => Err(errors::module_cycle(name, &self.units.loading[start..]).into()),
            None => Ok(found),
        }
    }

    pub fn library_module(&mut self, name: &SmolStr) -> Option<Arc<Table>> {
        if let Some(known) = self.units.library.get(name) {
            return known.clone();
        }
        self.units.library.insert(name.clone(), None);
        let items = self.loader.library(name)?;
        let file = items.first().map(|item| item.span.file);
        let read = |typer: &mut Self| Entry::Module(typer.structure(&items, Span::default(), None));
        let Entry::Module(module) = self.in_file(name, file.as_slice(), true, read) else {
            unreachable!("it is a structure")
        };
        self.units.library.insert(name.clone(), Some(module.clone()));
        Some(module)
    }

    /// The rarely used names of `Stdlib`, which are kept apart so that most runs do not read them.
    pub fn stdlib_rest(&mut self) -> Option<Arc<Table>> {
        self.library_module(&"Stdlib_rest".into())
    }

    /// What `Stdlib` means when it is opened, included or given another name.
    pub fn whole_stdlib(&mut self, common: &Table) -> Arc<Table> {
        let rest = self.stdlib_rest();
        let whole = self.units.whole_stdlib.get_or_insert_with(|| {
            Arc::new(common.names().chain(rest.iter().flat_map(|it| it.names())).cloned().collect())
        });
        whole.clone()
    }

    pub fn project_module(&mut self, name: &SmolStr) -> Option<Entry> {
        let needs = self.units.needs.get(name).copied();
        if let Some(known) = self.units.project.get(name) {
            needs.inspect(|&[_, after]| self.library_needs.add(after));
            return known.clone();
        }
        if let Some([before, _]) = needs.filter(|_| self.units.loading.is_empty()) {
            self.library_needs = before;
        }
        let before = self.library_needs;
        let module = self.loader.unit(name).map(|unit| {
            self.units.loading.push(name.clone());
            let files: Vec<_> =
                unit.interface.iter().chain(&unit.implementation).map(|file| file.id).collect();
            let module = self.in_file(name, &files, false, |typer| typer.unit(name, &unit));
            self.units.loading.pop();
            self.units.files.insert(name.clone(), files);
            module
        });
        self.units.project.insert(name.clone(), module.clone());
        self.units.needs.insert(name.clone(), [before, self.library_needs]);
        module
    }

    /// Runs `step` in the scope that a file starts with, whatever was being elaborated.
    fn in_file(
        &mut self,
        name: &SmolStr,
        files: &[FileId],
        in_library: bool,
        step: impl FnOnce(&mut Self) -> Entry,
    ) -> Entry {
        let mut scope = self.builtin_scope(in_library);
        if let Some(stdlib) = self.library_module(&"Stdlib".into()) {
            scope.open(Some(stdlib));
        }
        scope.unit = name.clone();
        scope.prefix = if in_library && !name.starts_with("Stdlib") {
            // `List` includes `List_base`, whose values go by the names that they have there.
            format_smolstr!("{}.", name.trim_end_matches("_base"))
        } else {
            SmolStr::default()
        };
        let start = scope.notes.as_ref().and_then(|notes| notes.scope);
        let outer = (mem::replace(&mut self.scope, scope), mem::take(&mut self.attempt));
        let (result, definitions) = deep(|| self.collect_file(step));
        self.close_page(files, start, &result);
        (self.scope, self.attempt) = outer;
        // An interface is the first of two files, and leaves nothing open.
        if self.recorder.is_some() && !in_library && files.len() == 1 {
            self.units.share_unknowns |= self.has_unknowns(&definitions);
        }
        let first = self.program.run_order.len();
        let unit = (name.clone(), first..first + definitions.len());
        self.program.units.extend((!in_library).then_some(unit));
        self.program.run_order.extend(definitions);
        result
    }

    fn unit(&mut self, name: &SmolStr, unit: &Unit) -> Entry {
        // Without its interface, an implementation lacks the items that it inherits.
        if unit.interface.as_ref().or(unit.implementation.as_ref()).is_some_and(|it| it.is_lost) {
            return Entry::Module(Table::unknown());
        }
        let Some(interface) = &unit.interface else {
            return Entry::Module(self.structure(
                unit.implementation.as_ref().map_or(&[], |file| &file.items),
                Span::default(),
                None,
            ));
        };
        let signature =
            self.template(|typer| Ok(Entry::Module(typer.signature_items(&interface.items))));
        let Ok(signature) = signature else { return Entry::Broken };
        let Some(File { id, items, is_lost }) = &unit.implementation else {
            if !self.settings.interfaces {
                let start = Span::new(interface.id, 0..0);
                self.diagnostics.push(errors::no_implementation(start, name));
                self.define(DefinitionKind::Types(Vec::new()), &[], start, true);
            }
            return self.seal(&signature, None);
        };
        let whole = Span { file: *id, start: 0, end: items.last().map_or(0, |item| item.span.end) };
        let mut matching = self.start_matching(&signature, whole);
        let wanted = Wanted { matching: &mut matching, module: &signature.module };
        let found =
            if *is_lost { Table::unknown() } else { self.structure(items, whole, Some(wanted)) };
        self.finish_matching(&Entry::Module(found), &signature, &mut matching);
        self.seal(&signature, Some(&matching))
    }
}
