//! Reading one version's specification in the terms of another.
//!
//! What is the same in both is renamed. Any other definition that it rests on is copied, so it
//! keeps its own meaning but speaks of the other version's types and `val`s.

use refrain_diagnostics::deep;
use refrain_ir::{DefId, Node, Program, TypeId, VarId};
use rustc_hash::FxHashMap;

use super::{Renaming, Subject};
use crate::typer::Typer;

pub struct Translation<'v> {
    pub(super) renaming: Renaming,
    pub(super) written: &'v FxHashMap<VarId, TypeId>,
    /// For each definition that was met: whether another stands for it.
    is_replaced: FxHashMap<DefId, bool>,
}

impl<'v> Translation<'v> {
    /// Each pair is a name and what stands for it. The first pair for a name counts.
    pub fn new(
        program: &Program,
        pairs: impl DoubleEndedIterator<Item = (Subject, Subject)>,
        written: &'v FxHashMap<VarId, TypeId>,
    ) -> Self {
        let mut renaming = Renaming::default();
        for pair in pairs.rev().filter(|(from, to)| from != to) {
            match pair {
                (Subject::Value(from), Subject::Value(to)) => _ = renaming.vars.insert(from, to),
                (Subject::Type(from), Subject::Type(to)) => {
                    renaming.decls.insert(from, to);
                    let [from, to] =
                        [from, to].map(|it| program[it].constructors().iter().copied());
                    renaming.constructors.extend(from.zip(to));
                }
                (Subject::Constructor(from), Subject::Constructor(to)) => {
                    renaming.constructors.insert(from, to);
                }
                _ => unreachable!("a pair is of one kind"),
            }
        }
        Translation { renaming, written, is_replaced: FxHashMap::default() }
    }
}

impl Typer<'_> {
    /// Gives a stand-in to all that a type or a claim rests on.
    pub(super) fn translate_mentions(&mut self, node: Node, translation: &mut Translation) {
        let (program, mentions) = (&self.program, self.program.mentions(node));
        let vars = mentions.vars.iter().map(|&it| program[it].definition);
        let decls = mentions.decls.iter().map(|&it| program[it].definition);
        let constructors = mentions.constructors.iter().map(|&it| program[it].definition);
        let definitions: Vec<DefId> = vars.chain(decls).chain(constructors).flatten().collect();
        definitions.into_iter().for_each(|id| _ = self.translate(id, translation));
    }

    /// Says whether another definition now stands for this one.
    pub(super) fn translate(&mut self, id: DefId, translation: &mut Translation) -> bool {
        if let Some(&known) = translation.is_replaced.get(&id) {
            return known;
        }
        let mut is_replaced = self.is_renamed(id, &translation.renaming);
        if !is_replaced {
            // Both versions have the same library, unless a functor of it was applied.
            is_replaced = !self.program[id].library;
            for used in self.program.dependencies(id) {
                is_replaced |= deep(|| self.translate(used, translation));
            }
            if is_replaced {
                self.copy_definition(id, &mut translation.renaming);
            }
        }
        translation.is_replaced.insert(id, is_replaced);
        is_replaced
    }

    fn is_renamed(&self, id: DefId, renaming: &Renaming) -> bool {
        let (decls, constructors) = self.defined_types(id);
        self.is_replaced(id, renaming)
            && decls.iter().all(|decl| renaming.decls.contains_key(decl))
            && constructors.iter().all(|id| renaming.constructors.contains_key(id))
    }
}
