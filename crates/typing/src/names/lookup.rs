//! Resolving a path, and saying why it fails.

use std::sync::Arc;

use refrain_diagnostics::Span;
use refrain_ir::ShapeId;
use refrain_syntax::ast::{Name, Path};

use super::{Bar, Entry, Named, Namespace, Seal, Table};
use crate::errors;
use crate::typer::{Checked, Failure, Typer};

/// Each suggestion costs a search of the whole scope, so only this many errors get one.
const MAX_SUGGESTIONS: usize = 100;

impl Typer<'_> {
    /// What a path means. The entry is never sealed, barred or broken.
    pub fn lookup(&mut self, namespace: Namespace, path: &Path) -> Checked<Entry> {
        let module = self.qualifier(path)?;
        Ok(match self.lookup_in(module.as_deref(), namespace, &path.name)? {
            Entry::Module(table) if self.units.is_stdlib(&table) => {
                Entry::Module(self.whole_stdlib(&table))
            }
            entry => entry,
        })
    }

    /// Like `lookup`, but an unqualified constructor or field is first sought in the type `owner`.
    pub fn lookup_member(
        &mut self,
        namespace: Namespace,
        path: &Path,
        owner: ShapeId,
    ) -> Checked<Entry> {
        let Some(decl) = self.head_decl(owner).filter(|_| path.modules.is_empty()) else {
            if path.modules.is_empty() && self.head(owner).is_none() {
                self.refuse_to_guess_member(namespace, &path.name.text)?;
            }
            return self.lookup(namespace, path);
        };
        if let Some(member) = self.members.get(&(decl, path.name.text.clone())).cloned() {
            self.note_use(namespace, &path.name, &member, None);
            return Ok(member);
        }
        let names = self.member_names(decl, namespace);
        if !names.is_empty() {
            let nearest = self.nearest(&path.name, names.iter().map(|name| name.as_str()));
            let owner = self.printer().show(owner);
            return Err(errors::no_such_member(namespace, &path.name, &owner, nearest).into());
        }
        self.lookup(namespace, path)
    }

    /// The module that a path ends in, if it is qualified.
    pub fn qualifier(&mut self, path: &Path) -> Checked<Option<Arc<Table>>> {
        let mut module = None;
        for step in &path.modules {
            let mut entry = self.lookup_in(module.as_deref(), Namespace::Module, &step.name)?;
            for argument in &step.arguments {
                entry = self.applied_in_path(entry, argument)?;
            }
            module = Some(self.table_of(entry, step.name.span)?);
        }
        Ok(module)
    }

    pub fn module_at(&mut self, path: &Path) -> Checked<Arc<Table>> {
        let module = self.lookup(Namespace::Module, path)?;
        self.table_of(module, path.span())
    }

    pub fn lookup_in(
        &mut self,
        module: Option<&Table>,
        namespace: Namespace,
        name: &Name,
    ) -> Checked<Entry> {
        let known = match module {
            Some(module) => module.named(namespace, &name.text),
            None => self.scope.named(namespace, &name.text),
        };
        let parts = |named: &Named| (named.entry.clone(), named.declared);
        let mut found = known.map(parts);
        if found.is_none() && namespace == Namespace::Module && self.sees_library(module) {
            let file = match module {
                None => self.file_module(name)?,
                Some(_) => self.library_module(&name.text).map(Entry::Module),
            };
            if let Some(Entry::Module(file)) = &file {
                self.scope.lemmas.name_file(file);
            }
            found = file.map(|file| (file.clone(), self.file_start(&file)));
        }
        let is_sought = found.is_none()
            && matches!(namespace, Namespace::Value | Namespace::Constructor | Namespace::Type)
            && self.sees_library(module);
        let rest = if is_sought { self.stdlib_rest() } else { None };
        let found = found.or_else(|| rest.as_ref()?.named(namespace, &name.text).map(parts));
        if let Some((entry, declared)) = &found {
            self.note_use(namespace, name, entry, *declared);
        }
        match found.map(|(entry, _)| entry) {
            None => Err(self.unbound(module, rest.as_deref(), namespace, name)),
            Some(Entry::Broken) => Err(Failure::Silent),
            Some(Entry::Barred(bar, declared)) => Err(errors::barred(bar, name, declared).into()),
            Some(Entry::Sealed(var, seal) | Entry::InlineRecord(var, _, Some(seal)))
                if self.attempt.sealed.contains(&seal) =>
            {
                Err(errors::barred(seal.1, name, self.program[var].span).into())
            }
            Some(Entry::Sealed(var, _)) => Ok(Entry::Var(var)),
            Some(entry) => Ok(entry),
        }
    }

    /// A field is noted later, once its record is settled.
    fn note_use(
        &mut self,
        namespace: Namespace,
        name: &Name,
        entry: &Entry,
        declared: Option<Span>,
    ) {
        if !matches!(entry, Entry::Field(..)) {
            self.note(namespace, name, entry, declared);
        }
    }

    pub fn new_seal(&mut self, bar: Bar) -> Seal {
        self.attempt.seal_count += 1;
        Seal(self.attempt.seal_count, bar)
    }

    /// Runs `step` with these seals in force.
    pub fn sealing<T>(&mut self, seals: &[Seal], step: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.attempt.sealed.len();
        self.attempt.sealed.extend(seals);
        let result = step(self);
        self.attempt.sealed.truncate(before);
        result
    }

    /// `List` is also `Stdlib.List`.
    fn sees_library(&self, module: Option<&Table>) -> bool {
        module.is_none_or(|module| self.units.is_stdlib(module))
    }

    /// `rest` holds further names that would have been found.
    fn unbound(
        &self,
        module: Option<&Table>,
        rest: Option<&Table>,
        namespace: Namespace,
        name: &Name,
    ) -> Failure {
        if module.map_or(self.scope.broken_opens > 0, |module| module.is_incomplete) {
            return Failure::Silent;
        }
        if let Some(refusal) = errors::left_out(namespace, name) {
            return refusal.into();
        }
        if module.is_none()
            && namespace == Namespace::Value
            && self.attempt.defining.contains(&name.text)
        {
            return errors::own_name(name, self.attempt.in_predicate).into();
        }
        let mut names: Vec<&str> = Vec::new();
        if self.diagnostics.len() < MAX_SUGGESTIONS {
            names.extend(rest.into_iter().flat_map(|rest| rest.spellings(namespace)));
            match module {
                Some(module) => names.extend(module.spellings(namespace)),
                None => names.extend(self.scope.spellings(namespace)),
            }
        }
        if namespace == Namespace::Module && module.is_none() {
            names.extend(self.loader.names());
        }
        let nearest = self.nearest(name, names.into_iter());
        errors::unbound(namespace, name, module.is_some(), nearest).into()
    }

    /// The candidate that a misspelt name most likely meant. The last wins a tie.
    pub fn nearest<'n>(
        &self,
        name: &Name,
        candidates: impl Iterator<Item = &'n str>,
    ) -> Option<&'n str> {
        let length = name.text.len();
        if length > 64 || self.diagnostics.len() >= MAX_SUGGESTIONS {
            return None;
        }
        let slips = (length / 3).min(2);
        let close = candidates.filter(|candidate| candidate.len().abs_diff(length) <= slips);
        let scored =
            close.map(|candidate| (strsim::osa_distance(&name.text, candidate), candidate));
        let best = scored.reduce(|best, next| if next.0 <= best.0 { next } else { best });
        best.filter(|&(distance, _)| (1..=slips).contains(&distance)).map(|(_, name)| name)
    }
}
