//! Which items of a signature are matched so far, and which can be matched next.

use refrain_diagnostics::{Span, deep};
use refrain_ir::{DeclId, DeclKind, DefId, DefinitionKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Renaming, Template};
use crate::names::Entry;
use crate::typer::Typer;

#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    /// No item of the signature names it, so it is copied when something needs it.
    Unnamed,
    Open,
    Done,
    /// The error is reported, and a copy stands in for it.
    Failed,
}

/// What is known so far of how a module has a signature.
pub struct Matching {
    /// From the signature's definitions to the module's.
    pub renaming: Renaming,
    progress: FxHashMap<DefId, Progress>,
    /// The definitions that are done or have failed, in that order.
    pub settled: Vec<DefId>,
    /// The rows with no definition of their own that have been looked at.
    pub seen: FxHashSet<*const Entry>,
    /// The module, where a mismatch is reported unless the item at fault is written inside it.
    pub site: Span,
}

impl Matching {
    pub fn is(&self, id: DefId, progress: Progress) -> bool {
        self.progress.get(&id) == Some(&progress)
    }

    /// Whether the definition is the signature's own, and not one that it has an alias of.
    pub fn owns(&self, id: DefId) -> bool {
        self.progress.contains_key(&id)
    }

    pub fn settle(&mut self, id: DefId, outcome: Progress) {
        self.progress.insert(id, outcome);
        self.settled.push(id);
    }
}

impl Typer<'_> {
    pub(super) fn start_matching(&self, signature: &Template, site: Span) -> Matching {
        let renaming = self.renaming_for(signature);
        let mut matching = Matching {
            renaming,
            progress: FxHashMap::default(),
            settled: Vec::new(),
            seen: FxHashSet::default(),
            site,
        };
        self.also_match(signature, &mut matching);
        matching
    }

    pub(super) fn also_match(&self, signature: &Template, matching: &mut Matching) {
        matching.progress.extend(signature.definitions.iter().map(|&id| (id, Progress::Unnamed)));
        let mut pending = vec![&signature.module];
        while let Some(entry) = pending.pop() {
            if let Entry::Module(table) = entry {
                pending.extend(table.visible().map(|(_, _, entry)| entry));
            } else if let Some(progress) =
                self.definition_of(entry).and_then(|id| matching.progress.get_mut(&id))
            {
                *progress = Progress::Open;
            }
        }
    }

    pub(super) fn definition_of(&self, entry: &Entry) -> Option<DefId> {
        match *entry {
            Entry::Var(var) => self.program[var].definition,
            Entry::Decl(decl) => self.program[decl].definition,
            Entry::Constructor(constructor) => self.program[constructor].definition,
            _ => None,
        }
    }

    /// Whether the signature gives the item in full, so that the module need not.
    pub(super) fn is_inheritable(&self, entry: &Entry, matching: &Matching) -> bool {
        match entry {
            // An alias of a module outside the signature leaves nothing to define.
            _ if self.definition_of(entry).is_some_and(|id| !matching.owns(id)) => true,
            Entry::Var(var) => !self.program.is_hidden(*var),
            Entry::Decl(decl) => !matches!(self.program[*decl].kind, DeclKind::Sealed(_)),
            Entry::Module(table) => {
                table.visible().all(|(_, _, entry)| deep(|| self.is_inheritable(entry, matching)))
            }
            Entry::Functor(functor) => functor.is_closed,
            _ => true,
        }
    }

    /// Whether all that an item mentions in its signature is matched already.
    pub(super) fn is_ready(&mut self, entry: &Entry, matching: &mut Matching) -> bool {
        self.awaited(entry, matching).is_none()
    }

    /// A definition of the signature that an item rests on, and that is not matched yet.
    pub(super) fn awaited(&mut self, entry: &Entry, matching: &mut Matching) -> Option<DefId> {
        let (mut own, mut all) = (FxHashSet::default(), FxHashSet::default());
        self.gather(entry, &mut |id, may_be_alias| {
            all.insert(id);
            own.extend((!may_be_alias).then_some(id));
        });
        // A module type also mentions each item of a module that it has an alias of.
        let needed = all.iter().flat_map(|&id| self.rests_on(id));
        let mut needed: Vec<_> = needed.chain(all.iter().copied()).collect();
        needed.retain(|id| !own.contains(id));
        needed.sort_unstable();
        needed.into_iter().find_map(|id| self.obstacle(id, matching))
    }

    pub(super) fn definitions_in(&self, entry: &Entry, found: &mut FxHashSet<DefId>) {
        self.gather(entry, &mut |id, _| _ = found.insert(id));
    }

    /// Visits each definition in an item, and says whether that is as a name inside a template.
    fn gather(&self, entry: &Entry, visit: &mut impl FnMut(DefId, bool)) {
        let mut pending = vec![(entry, false)];
        while let Some((entry, is_inside)) = pending.pop() {
            let templates = match entry {
                Entry::Module(table) => {
                    pending.extend(table.visible().map(|(_, _, entry)| (entry, is_inside)));
                    continue;
                }
                Entry::Functor(functor) if functor.is_closed => continue,
                Entry::Functor(functor) => {
                    functor.parameter.iter().chain([&functor.body]).collect()
                }
                Entry::Signature(signature) => vec![&**signature],
                _ => {
                    self.definition_of(entry).into_iter().for_each(|id| visit(id, is_inside));
                    continue;
                }
            };
            for template in templates {
                template.definitions.iter().for_each(|&id| visit(id, false));
                pending.push((&template.module, true));
            }
        }
    }

    /// What keeps a definition from having a stand-in. An unnamed one is copied if nothing does.
    pub(super) fn obstacle(&mut self, id: DefId, matching: &mut Matching) -> Option<DefId> {
        match matching.progress.get(&id)? {
            Progress::Done | Progress::Failed => None,
            Progress::Unnamed if !self.is_hole(id) => {
                let mut needed = self.rests_on(id).into_iter();
                let obstacle = needed.find_map(|needed| deep(|| self.obstacle(needed, matching)));
                if obstacle.is_none() {
                    self.copy_definition(id, &mut matching.renaming);
                    matching.settle(id, Progress::Done);
                }
                obstacle
            }
            Progress::Unnamed | Progress::Open => Some(id),
        }
    }

    /// Whether a definition of a signature leaves something to the implementation.
    pub(super) fn is_hole(&self, id: DefId) -> bool {
        let is_abstract = |&decl: &DeclId| matches!(self.program[decl].kind, DeclKind::Sealed(_));
        matches!(&self.program[id].kind, DefinitionKind::Types(decls) if decls.iter().any(is_abstract))
            || self.defined_vars(id).into_iter().any(|var| self.program.is_hidden(var))
    }
}
