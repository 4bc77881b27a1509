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
        let may_fail = |&id: &DefId| !self.program[id].bindings().is_empty() && !self.is_inert(id);
        let proofs = self.behind_proofs(body, self.types_in(body).collect());
        let starts = self.types_in(body).chain(proofs.into_iter().filter(may_fail));
        behind(body, starts.collect(), |id| self.program.dependencies(id))
    }

    /// The same, with what its module types and functors depend on, if that does nothing.
    pub(super) fn behind_paths(&self, body: &Template) -> BTreeSet<DefId> {
        let types = self.behind_types(body);
        let all = behind(body, self.ends_of_paths(body), |id| self.program.dependencies(id));
        if all.difference(&types).all(|&id| self.is_inert(id)) { &all | &types } else { types }
    }

    /// Whether a path can lead to a claim that holds only once something else has been computed.
    pub(super) fn leaves_out_an_effect(&self, body: &Template) -> bool {
        let all = self.behind_proofs(body, self.ends_of_paths(body));
        all.difference(&self.behind_types(body)).any(|&id| !self.is_inert(id))
    }

    fn behind_proofs(&self, body: &Template, starts: FxHashSet<DefId>) -> BTreeSet<DefId> {
        let program = &self.program;
        behind(body, starts, |id| {
            let lemmas =
                program.lemmas_in_scope(id).iter().filter_map(|&it| program[it].definition);
            program.dependencies(id).into_iter().chain(lemmas)
        })
    }

    fn types_in(&self, body: &Template) -> impl Iterator<Item = DefId> {
        let is_type = |id: &DefId| matches!(self.program[*id].kind, DefinitionKind::Types(_));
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
