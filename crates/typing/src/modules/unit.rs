//! Files as modules. Each is elaborated when its name is first used, and runs before its user.

use std::mem;
use std::rc::Rc;

use refrain_diagnostics::{FileId, Span, deep};
use refrain_ir::DefinitionKind;
use refrain_syntax::ast::Name;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use super::Wanted;
use crate::names::{Entry, Table};
use crate::typer::{Checked, Typer};
use crate::{File, Unit, errors};

#[derive(Default)]
pub struct Units {
    /// `None` stands for a module that is missing, or is still being loaded.
    library: FxHashMap<SmolStr, Option<Rc<Table>>>,
    /// `Stdlib` with `Stdlib_rest` in it, once a program has used it as a whole.
    whole_stdlib: Option<Rc<Table>>,
    project: FxHashMap<SmolStr, Option<Entry>>,
    /// The project's modules that are being loaded, each named by the one before.
    loading: Vec<SmolStr>,
}

impl Units {
    pub fn stdlib(&self) -> Option<Rc<Table>> {
        self.library.get("Stdlib").cloned().flatten()
    }

    pub fn is_stdlib(&self, module: &Table) -> bool {
        self.stdlib().iter().chain(&self.whole_stdlib).any(|stdlib| std::ptr::eq(module, &**stdlib))
    }
}

impl Typer<'_> {
    /// What a name means if no module in scope has it. The project's files come before the
    /// library's, but a file does not see itself, so `list.ml` can use the library's `List`.
    pub fn file_module(&mut self, name: &Name) -> Checked<Option<Entry>> {
        let cycle = self.units.loading.iter().position(|loading| *loading == name.text);
        let own = if self.scope.in_library || cycle.is_some() {
            None
        } else {
            self.project_module(&name.text)
        };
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

    pub fn library_module(&mut self, name: &SmolStr) -> Option<Rc<Table>> {
        if let Some(known) = self.units.library.get(name) {
            return known.clone();
        }
        self.units.library.insert(name.clone(), None);
        let items = self.loader.library(name)?;
        let file = items.first().map(|item| item.span.file);
        let read = |typer: &mut Self| Entry::Module(typer.structure(&items, None));
        let Entry::Module(module) = self.in_file(name, file.as_slice(), true, read) else {
            unreachable!("it is a structure")
        };
        self.units.library.insert(name.clone(), Some(module.clone()));
        Some(module)
    }

    /// The rarely used names of `Stdlib`, which are kept apart so that most runs do not read them.
    pub fn stdlib_rest(&mut self) -> Option<Rc<Table>> {
        self.library_module(&"Stdlib_rest".into())
    }

    /// What `Stdlib` means when it is opened, included or given another name.
    pub fn whole_stdlib(&mut self, common: &Table) -> Rc<Table> {
        let rest = self.stdlib_rest();
        let whole = self.units.whole_stdlib.get_or_insert_with(|| {
            Rc::new(common.names().chain(rest.iter().flat_map(|it| it.names())).cloned().collect())
        });
        whole.clone()
    }

    pub fn project_module(&mut self, name: &SmolStr) -> Option<Entry> {
        if let Some(known) = self.units.project.get(name) {
            return known.clone();
        }
        let module = self.loader.unit(name).map(|unit| {
            self.units.loading.push(name.clone());
            let files: Vec<_> =
                unit.interface.iter().chain(&unit.implementation).map(|file| file.id).collect();
            let module = self.in_file(name, &files, false, |typer| typer.unit(name, &unit));
            self.units.loading.pop();
            module
        });
        self.units.project.insert(name.clone(), module.clone());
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
            format_smolstr!("{name}.")
        } else {
            SmolStr::default()
        };
        let start = scope.notes.as_ref().and_then(|notes| notes.scope);
        let outer = (mem::replace(&mut self.scope, scope), mem::take(&mut self.attempt));
        let (result, definitions) = deep(|| self.collect_file(step));
        self.close_page(files, start, &result);
        (self.scope, self.attempt) = outer;
        self.program.run_order.extend(definitions);
        result
    }

    fn unit(&mut self, name: &SmolStr, unit: &Unit) -> Entry {
        let Some(interface) = &unit.interface else {
            return Entry::Module(
                self.structure(unit.implementation.as_ref().map_or(&[], |file| &file.items), None),
            );
        };
        let signature =
            self.template(|typer| Ok(Entry::Module(typer.signature_items(&interface.items))));
        let Ok(signature) = signature else { return Entry::Broken };
        let Some(File { id, items }) = &unit.implementation else {
            if !self.settings.interfaces {
                let start = Span::new(interface.id, 0..0);
                self.diagnostics.push(errors::no_implementation(start, name));
                self.define(DefinitionKind::Types(Vec::new()), &[], start, true);
            }
            return self.seal(&signature, None);
        };
        let whole = Span { file: *id, start: 0, end: items.last().map_or(0, |item| item.span.end) };
        let mut matching = self.start_matching(&signature, whole);
        let found = self
            .structure(items, Some(Wanted { matching: &mut matching, module: &signature.module }));
        self.finish_matching(&Entry::Module(found), &signature, &mut matching);
        self.seal(&signature, Some(&matching))
    }
}
