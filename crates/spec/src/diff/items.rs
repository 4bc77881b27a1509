//! The items of each version's specification: what it exports, and what their contracts rest on.

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::Span;
use refrain_driver::{Version, Versions};
use refrain_ir::{DeclKind, ExprKind, Node, Program, VarId};
use refrain_typing::{Namespace, Subject};
use rustc_hash::{FxHashMap, FxHashSet};

use super::tokens::{self, Tokens, mentions};
use super::trust;

/// What finds an item in the other version.
pub type Path = (String, Namespace);

pub struct Item {
    pub subject: Subject,
    /// If not, its path is made up from its name.
    pub is_exported: bool,
    /// The functor that asks its argument for it.
    pub asked_by: Option<String>,
}

#[derive(Default)]
pub struct Side {
    pub items: IndexMap<Path, Item>,
    /// All that a contract, a `let` of a signature or an assumption mentions, directly or not.
    pub reached: IndexSet<Subject>,
    /// How many of those a contract mentions. They come first.
    under_contracts: usize,
}

pub struct Items {
    pub old: Side,
    pub new: Side,
    /// One thing can have many paths.
    pub paths: FxHashMap<Subject, Vec<Path>>,
    pub contracts: FxHashMap<Subject, Tokens>,
    /// For each value that is reached, unless a signature hides it.
    pub codes: FxHashMap<Subject, Tokens>,
}

impl Items {
    pub fn new(versions: &Versions) -> Items {
        let (old, new, paths, contracts, codes) = Default::default();
        let mut items = Items { old, new, paths, contracts, codes };
        let mut old = items.side(versions, &versions.old);
        let mut new = items.side(versions, &versions.new);
        // What an old contract rests on is compared even if no new one does.
        let needed = old.items.iter().filter(|(_, item)| old.reached.contains(&item.subject));
        let partners = needed.filter_map(|(path, _)| Some(new.items.get(path)?.subject)).collect();
        items.reach(versions, &mut new.reached, partners);

        let shared: FxHashSet<Subject> = old.reached.intersection(&new.reached).copied().collect();
        for (side, version) in [(&mut old, &versions.old), (&mut new, &versions.new)] {
            name_the_unexported(side, &shared, version, &versions.typed.program);
            for (path, item) in &side.items {
                items.paths.entry(item.subject).or_default().push(path.clone());
            }
        }
        Items { old, new, ..items }
    }

    /// What the new version has at each path of something old.
    pub fn partners(&self, old: Subject) -> impl Iterator<Item = Subject> {
        let paths = self.paths.get(&old).into_iter().flatten();
        paths.filter_map(|path| Some(self.new.items.get(path)?.subject))
    }

    pub fn name(&self, subject: Subject) -> &str {
        self.paths.get(&subject).map_or("a library value", |paths| &paths[0].0)
    }

    /// Whether a contract of the old version rests on it.
    pub fn is_relied_on(&self, old: Subject) -> bool {
        self.old.reached.get_index_of(&old).is_some_and(|at| at < self.old.under_contracts)
    }

    /// Whether it has a refinement or a mode, or a type in it has.
    pub fn has_claim(&self, subject: Subject) -> bool {
        let (mut pending, mut seen) = (vec![subject], FxHashSet::default());
        while let Some(next) = pending.pop() {
            let contract = self.contracts.get(&next).map_or(&[][..], Vec::as_slice);
            if contract.contains(&tokens::CLAIM) {
                return true;
            }
            pending.extend(mentions(contract).filter(|&it| seen.insert(it)));
        }
        false
    }

    fn side(&mut self, versions: &Versions, version: &Version) -> Side {
        let program = &versions.typed.program;
        let mut side = Side::default();
        let (mut mentioned, mut shown) = (Vec::new(), Vec::new());
        for export in &version.exports {
            let (subject, asked_by) = (export.subject, export.asked_by.clone());
            if matches!(subject, Subject::Value(var) if is_defining_equation(program, var)) {
                continue;
            }
            let item = Item { subject, is_exported: true, asked_by };
            side.items.insert((export.path.clone(), export.namespace), item);
            mentioned.extend(mentions(self.contract(versions, subject)));
            shown.extend(is_shown(program, subject).then_some(subject));
        }
        self.reach(versions, &mut side.reached, mentioned);
        side.under_contracts = side.reached.len();
        self.reach(versions, &mut side.reached, shown);
        self.reach(versions, &mut side.reached, trust::assumed(versions, version));
        side
    }

    fn contract(&mut self, versions: &Versions, subject: Subject) -> &Tokens {
        self.contracts.entry(subject).or_insert_with(|| tokens::contract(&versions.typed, subject))
    }

    fn reach(
        &mut self,
        versions: &Versions,
        reached: &mut IndexSet<Subject>,
        mut pending: Vec<Subject>,
    ) {
        let program = &versions.typed.program;
        while let Some(subject) = pending.pop() {
            if is_library(program, subject) || !reached.insert(subject) {
                continue;
            }
            pending.extend(mentions(match subject {
                Subject::Value(var) if !program.is_hidden(var) => {
                    self.codes.entry(subject).or_insert_with(|| tokens::code(&versions.typed, var))
                }
                _ => self.contract(versions, subject),
            }));
        }
    }
}

/// A contract can rest on something that is shadowed, or that no path leads to.
fn name_the_unexported(
    side: &mut Side,
    shared: &FxHashSet<Subject>,
    version: &Version,
    program: &Program,
) {
    let exported: FxHashSet<Subject> = side.items.values().map(|item| item.subject).collect();
    let modules: FxHashMap<_, _> = version.files.iter().cloned().collect();
    let mut others: Vec<Subject> = side.reached.iter().copied().collect();
    others.retain(|it| !exported.contains(it) && !shared.contains(it));
    others.sort();
    let mut counts = FxHashMap::default();
    for subject in others {
        let Some((name, span, namespace)) = declaration(program, subject) else { continue };
        let module = modules.get(&span.file).map_or(String::new(), |module| format!("{module}."));
        let count = counts.entry((format!("{module}{name}"), namespace)).or_insert(0);
        *count += 1;
        let number = if *count == 1 { String::new() } else { format!(" {count}") };
        let path = format!("{module}{name} (unexported{number})");
        side.items.insert((path, namespace), Item { subject, is_exported: false, asked_by: None });
    }
}

pub fn declaration(program: &Program, subject: Subject) -> Option<(&str, Span, Namespace)> {
    Some(match subject {
        Subject::Value(id) => (&program[id].name, program[id].span, Namespace::Value),
        Subject::Type(id) => (&program[id].name, program[id].span, Namespace::Type),
        Subject::Constructor(id) => (&program[id].name, program[id].span, Namespace::Constructor),
        Subject::Functor | Subject::Broken => return None,
    })
}

/// Whether it is built in, or stands in the library's text. Both versions then have this very one.
pub fn is_library(program: &Program, subject: Subject) -> bool {
    subject
        .definition(program)
        .is_none_or(|id| program[id].library && program[id].original.is_none())
}

/// Whether it is only itself, whatever it looks like: it is not known by a definition.
pub fn is_nominal(program: &Program, subject: Subject) -> bool {
    match subject {
        Subject::Value(var) => program.is_hidden(var),
        Subject::Type(decl) => !matches!(program[decl].kind, DeclKind::Alias(_)),
        Subject::Constructor(_) => true,
        Subject::Functor | Subject::Broken => false,
    }
}

/// Whether it is a `let` of a signature, whose code is a promise to clients.
pub fn is_shown(program: &Program, subject: Subject) -> bool {
    matches!(subject, Subject::Value(var) if !program.is_hidden(var))
        && subject.definition(program).is_some_and(|id| program[id].is_shared)
}

/// The `f_def` of `let[@def] f` only repeats the code of `f`.
fn is_defining_equation(program: &Program, var: VarId) -> bool {
    let unfolds =
        |node| matches!(node, Node::Expr(id) if matches!(program[id].kind, ExprKind::Unfold(_)));
    program[var].name.ends_with("_def")
        && program[var].declared.is_some_and(|ty| program.descendants(Node::Type(ty)).any(unfolds))
}
