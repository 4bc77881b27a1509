//! What of a functor's body a path such as `F(M).t` can lead to. A path computes only that part.

use std::collections::BTreeSet;

use refrain_diagnostics::deep;
use refrain_ir::{DefId, DefinitionKind};
use rustc_hash::FxHashSet;

use super::Template;
use crate::names::Entry;
use crate::typer::Typer;

impl Typer<'_> {
    /// A body's types, those of its definitions that they depend on, and those that must have
    /// returned for the automatic lemmas of their proofs to hold.
    pub(super) fn behind_types(&self, body: &Template) -> BTreeSet<DefId> {
        let proofs = self.behind_proofs(body, self.types_in(body).collect());
        let starts = self.types_in(body).chain(proofs.into_iter().filter(|&it| !self.is_inert(it)));
        behind(body, starts.collect(), |id| self.program.dependencies(id))
    }

    /// All that its types rest on, with what its module types and functors do, if that does nothing.
    pub(super) fn behind_paths(&self, body: &Template) -> BTreeSet<DefId> {
        match self.leaves_out_an_effect(body) {
            true => self.behind_proofs(body, self.types_in(body).collect()),
            false => self.behind_proofs(body, self.ends_of_paths(body)),
        }
    }

    /// Whether a path can lead to a claim that holds only once something else has been computed.
    pub(super) fn leaves_out_an_effect(&self, body: &Template) -> bool {
        let all = self.behind_proofs(body, self.ends_of_paths(body));
        all.difference(&self.behind_types(body)).any(|&id| !self.is_inert(id))
    }

    fn behind_proofs(&self, body: &Template, starts: FxHashSet<DefId>) -> BTreeSet<DefId> {
        behind(body, starts, |id| self.rests_on(id))
    }

    /// The coercion of a private type is a part of that type.
    fn types_in(&self, body: &Template) -> impl Iterator<Item = DefId> {
        let is_type = |id: &DefId| {
            matches!(self.program[*id].kind, DefinitionKind::Types(_))
                || self.defined_vars(*id).iter().any(|var| self.coerced.contains_key(var))
        };
        body.definitions.iter().copied().filter(is_type)
    }

    /// The types and module types of a body, and of the functors in it.
    fn ends_of_paths(&self, body: &Template) -> FxHashSet<DefId> {
        let mut found: FxHashSet<_> = self.types_in(body).collect();
        let mut pending = vec![&body.module];
        while let Some(entry) = pending.pop() {
            match entry {
                Entry::Module(table) => pending.extend(table.visible().map(|(_, _, entry)| entry)),
                Entry::Signature(_) => self.definitions_in(entry, &mut found),
                Entry::Functor(functor) if !functor.is_closed => {
                    found.extend(functor.parameter.iter().flat_map(|it| &it.definitions));
                    found.extend(deep(|| self.ends_of_paths(&functor.body)));
                }
                _ => {}
            }
        }
        found
    }
}

/// The definitions of a body that these lead to, perhaps through the templates inside it.
fn behind<Needs: IntoIterator<Item = DefId>>(
    body: &Template,
    starts: FxHashSet<DefId>,
    needs: impl Fn(DefId) -> Needs,
) -> BTreeSet<DefId> {
    let own: BTreeSet<DefId> = body.definitions.iter().copied().collect();
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(starts));
    while let Some(id) = pending.pop() {
        // What is older than the whole body cannot lead back into it.
        if own.first().is_some_and(|&first| first <= id) && found.insert(id) {
            pending.extend(needs(id));
        }
    }
    &found & &own
}
