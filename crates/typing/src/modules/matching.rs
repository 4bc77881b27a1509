//! Showing that a module has a signature, item by item.

use refrain_diagnostics::{Diagnostic, Span, deep};
use refrain_ir::{ConstructorId, DefId, DefinitionKind};
use smol_str::SmolStr;

use super::progress::{Matching, Progress};
use super::{Renaming, Template};
use crate::errors;
use crate::names::{Entry, Namespace, Table};
use crate::typer::{Checked, Failure, Typer};

/// An item of a signature.
pub type Row<'t> = (Namespace, &'t SmolStr, &'t Entry);

impl Typer<'_> {
    /// Matches the rest of a signature.
    pub(super) fn finish_matching(
        &mut self,
        found: &Entry,
        signature: &Template,
        matching: &mut Matching,
    ) {
        self.conform(found, &signature.module, matching);
        // A `let` that a later one hides is still computed.
        for &id in &signature.definitions {
            if let Some(&var) = self.defined_vars(id).first()
                && matching.is(id, Progress::Unnamed)
                && !self.is_hole(id)
                && self.obstacle(id, matching).is_some()
            {
                let (name, span) = (&self.program[var].name, self.program[id].span);
                self.diagnostics.push(errors::shadowed_item(matching.site, name, span));
            }
        }
    }

    /// Matches whatever is not matched yet.
    pub(super) fn conform(&mut self, found: &Entry, wanted: &Entry, matching: &mut Matching) {
        match (found, wanted) {
            (Entry::Module(found), Entry::Module(wanted)) => {
                self.note_links(wanted, found);
                let lost = found.is_incomplete.then_some(Entry::Broken);
                let find = |_: &Self, namespace, name: &SmolStr| {
                    found.get(namespace, name).cloned().or(lost.clone())
                };
                wanted
                    .visible()
                    .for_each(|row| deep(|| self.match_row(row, wanted, &find, false, matching)));
            }
            (Entry::Functor(_), Entry::Functor(wanted)) if wanted.is_closed => {}
            (Entry::Functor(found), Entry::Functor(wanted)) => {
                self.conform_functor(found, wanted, matching)
            }
            (_, Entry::Module(_) | Entry::Functor(_)) => {
                let error =
                    errors::other_module_form(matching.site, matches!(wanted, Entry::Functor(_)));
                self.give_up(
                    wanted,
                    matches!(found, Entry::Module(_) | Entry::Functor(_)).then_some(error),
                    matching,
                );
            }
            _ => {}
        }
    }

    /// Reports why an item is not matched, and puts broken copies in place of all that it declares.
    pub(super) fn give_up(
        &mut self,
        wanted: &Entry,
        error: Option<Diagnostic>,
        matching: &mut Matching,
    ) {
        self.diagnostics.extend(error);
        if let Entry::Module(table) = wanted {
            return table
                .visible()
                .for_each(|(_, _, entry)| deep(|| self.give_up(entry, None, matching)));
        }
        if let Some(id) = self.definition_of(wanted).filter(|id| matching.is(*id, Progress::Open)) {
            self.is_ready(wanted, matching);
            self.fail(id, matching);
        }
    }

    fn fail(&mut self, id: DefId, matching: &mut Matching) {
        if let Some(copy) = self.copy_definition(id, &mut matching.renaming) {
            self.program[copy].broken = true;
        }
        matching.settle(id, Progress::Failed);
    }

    /// `find` looks a name up in the module. With `inherits`, it may leave out what the signature
    /// gives in full; any module may leave out a `let`.
    pub(super) fn match_row(
        &mut self,
        (namespace, name, wanted): Row,
        siblings: &Table,
        find: &dyn Fn(&Self, Namespace, &SmolStr) -> Option<Entry>,
        inherits: bool,
        matching: &mut Matching,
    ) {
        let found = find(self, namespace, name);
        let missing = |typer: &Self, site| {
            Some(errors::missing_item(site, namespace, name, typer.span_of(wanted)))
        };
        // Nothing stands behind a hidden `val`, so clients must not learn its contract.
        if let Entry::Functor(_) | Entry::Signature(_) = wanted
            && let Some(hidden) = self.awaited(wanted, matching)
        {
            let error = errors::shadowed_item(matching.site, name, self.program[hidden].span);
            return self.diagnostics.extend(matching.seen.insert(wanted).then_some(error));
        }
        if let (&Entry::Decl(declared), Some(&Entry::Decl(given))) = (wanted, found.as_ref())
            && self.program[declared].definition.is_none_or(|id| !matching.owns(id))
            && matching.seen.insert(wanted)
        {
            let site = self.site_of(self.program[given].span, matching);
            let outcome = self.check_same_type(declared, given, site);
            return outcome.unwrap_or_else(|failure| self.report(failure, Some(name)));
        }
        if let Entry::Module(_) | Entry::Functor(_) = wanted {
            return match found {
                Some(found) => self.conform(&found, wanted, matching),
                None if self.is_inheritable(wanted, matching) => {
                    self.inherit_whole(wanted, matching)
                }
                None => self.give_up(wanted, missing(self, matching.site), matching),
            };
        }
        let Some(id) = self.definition_of(wanted).filter(|id| matching.is(*id, Progress::Open))
        else {
            return;
        };
        let is_ready = self.is_ready(wanted, matching);
        let failed = |needed| matching.is(needed, Progress::Failed);
        if self.program[id].broken || self.program.dependencies(id).into_iter().any(failed) {
            return self.fail(id, matching);
        }
        if !is_ready {
            return self.give_up(
                wanted,
                Some(errors::shadowed_item(matching.site, name, self.program[id].span)),
                matching,
            );
        }
        let is_coercion = matches!(wanted, Entry::Var(var) if self.coerced.contains_key(var));
        let outcome = match (wanted, found) {
            (Entry::Decl(_) | Entry::Constructor(_), _)
                if matches!(self.program[id].kind, DefinitionKind::Types(_)) =>
            {
                self.match_types(id, siblings, find, inherits, matching)
            }
            (&Entry::Var(var), found) if is_coercion || found.is_some() => {
                self.match_value(var, name, found, matching)
            }
            (_, None)
                if self.is_inheritable(wanted, matching)
                    && (inherits || namespace == Namespace::Value) =>
            {
                self.copy_definition(id, &mut matching.renaming);
                if !inherits {
                    self.note_inherited(siblings, (namespace, name, wanted), matching.site);
                }
                Ok(())
            }
            (&Entry::Constructor(declared), Some(Entry::Constructor(given))) => {
                self.match_exception(declared, given, matching)
            }
            (_, Some(_)) => Err(Failure::Silent),
            (_, None) => Err(missing(self, matching.site).expect("it is an error").into()),
        };
        match outcome {
            Ok(()) if self.is_replaced(id, &matching.renaming) => {
                matching.settle(id, Progress::Done)
            }
            Ok(()) => {}
            Err(failure) => {
                self.report(failure, Some(name));
                self.fail(id, matching);
            }
        }
    }

    pub(super) fn is_replaced(&self, id: DefId, renaming: &Renaming) -> bool {
        self.defined_vars(id).iter().all(|var| renaming.vars.contains_key(var))
    }

    fn inherit_whole(&mut self, wanted: &Entry, matching: &mut Matching) {
        if let Entry::Module(table) = wanted {
            table.visible().for_each(|row| {
                deep(|| self.match_row(row, table, &|_, _, _| None, true, matching))
            });
        }
    }

    fn span_of(&self, entry: &Entry) -> Option<Span> {
        self.definition_of(entry).map(|id| self.program[id].span)
    }

    /// Where to report a fault of the module's item.
    pub(super) fn site_of(&self, item: Span, matching: &Matching) -> Span {
        if matching.site.contains(item) { item } else { errors::head_of(matching.site) }
    }

    /// Types that are declared together are matched together.
    fn match_types(
        &mut self,
        id: DefId,
        siblings: &Table,
        find: &dyn Fn(&Self, Namespace, &SmolStr) -> Option<Entry>,
        inherits: bool,
        matching: &mut Matching,
    ) -> Checked<()> {
        let DefinitionKind::Types(decls) = self.program[id].kind.clone() else {
            unreachable!("it declares types")
        };
        let mut pairs = Vec::new();
        for declared in decls {
            let name =
                SmolStr::new(self.program[declared].name.rsplit('.').next().unwrap_or_default());
            let is_named =
                siblings.get(Namespace::Type, &name).and_then(Entry::decl) == Some(declared);
            match find(self, Namespace::Type, &name).filter(|_| is_named) {
                Some(Entry::Decl(given)) => pairs.push((declared, given)),
                Some(_) => return Err(Failure::Silent),
                None if self.is_inheritable(&Entry::Decl(declared), matching)
                    && (inherits || !is_named) => {}
                None => {
                    return Err(errors::missing_item(
                        matching.site,
                        Namespace::Type,
                        &name,
                        Some(self.program[declared].span),
                    )
                    .into());
                }
            }
        }
        pairs
            .iter()
            .for_each(|&(declared, given)| self.equate(declared, given, &mut matching.renaming));
        let equated: Vec<_> = pairs
            .iter()
            .map(|(declared, _)| matching.renaming.decls.contains_key(declared))
            .collect();
        if !equated.contains(&false) {
            self.copy_definition(id, &mut matching.renaming);
        }
        // The pair that could not even be equated has the error that matters.
        let order = [false, true]
            .into_iter()
            .flat_map(|wanted| pairs.iter().zip(&equated).filter(move |(_, is)| **is == wanted));
        for (&(declared, given), _) in order {
            let site = self.site_of(self.program[given].span, matching);
            self.check_declaration(declared, given, &mut matching.renaming, site)?;
        }
        Ok(())
    }

    fn match_exception(
        &mut self,
        declared: ConstructorId,
        given: ConstructorId,
        matching: &mut Matching,
    ) -> Checked<()> {
        let is_exception = self.program[given].owner == self.program.builtins.exn;
        if !is_exception || !self.same_constructor(declared, given, &[], &mut matching.renaming) {
            let site = self.site_of(self.program[given].span, matching);
            return Err(errors::other_exception(site, &self.program[declared]).into());
        }
        matching.renaming.constructors.insert(declared, given);
        Ok(())
    }
}
