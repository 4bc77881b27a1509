//! Which items running code can reach. The rest is proof, and is left out.

use std::collections::BTreeMap;

use refrain_diagnostics::{FileId, Span};
use rustc_hash::{FxHashMap, FxHashSet};

/// When an item is written, besides when something that is written names it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Whenever the module around it is.
    Fixed,
    /// A value that a client could use: the same, unless it is there for proofs.
    Public,
    /// A type or a module's other name: the same, unless it would bring Zarith for proofs alone.
    Declaration,
    Private,
    Lemma,
}

struct Item {
    role: Role,
    parent: Option<Span>,
    /// The declarations that its erased text names.
    uses: Vec<Span>,
    uses_zarith: bool,
}

/// An item is known by its span.
#[derive(Default)]
pub struct Reach {
    items: BTreeMap<(FileId, u32, u32), Item>,
    open: Vec<Span>,
    live: FxHashSet<Span>,
    /// The items that OCaml or the handwritten library has, and whether it is the latter.
    provided: FxHashMap<Span, bool>,
}

/// What the program says besides its erased text.
pub struct Surroundings {
    pub roots: Vec<FileId>,
    /// The first declaration needs the second, as a `val` needs its definition.
    pub links: Vec<(Span, Span)>,
    /// Each name in erased code, and its declaration.
    pub erased: Vec<(Span, Span)>,
    pub provided: Vec<(Span, bool)>,
    pub bigint: Option<FileId>,
    pub has_clients: bool,
}

type Edges = FxHashMap<Span, Vec<Span>>;

pub fn whole(file: FileId) -> Span {
    Span { file, start: 0, end: u32::MAX }
}

/// An item comes before those inside it.
fn key(span: Span) -> (FileId, u32, u32) {
    (span.file, span.start, u32::MAX - span.end)
}

fn span_of(&(file, start, rest): &(FileId, u32, u32)) -> Span {
    Span { file, start, end: u32::MAX - rest }
}

fn closure(mut pending: Vec<Span>, mut next: impl FnMut(Span) -> Vec<Span>) -> FxHashSet<Span> {
    let mut seen = FxHashSet::default();
    while let Some(item) = pending.pop() {
        if seen.insert(item) {
            pending.extend(next(item));
        }
    }
    seen
}

fn following(edges: &Edges, item: Span) -> Vec<Span> {
    edges.get(&item).cloned().unwrap_or_default()
}

impl Reach {
    pub fn enter(&mut self, span: Span, role: Role) {
        let parent = self.open.last().copied();
        let item = Item { role, parent, uses: Vec::new(), uses_zarith: false };
        self.items.entry(key(span)).or_insert(item);
        self.open.push(span);
    }

    pub fn leave(&mut self) {
        self.open.pop();
    }

    pub fn is_inside_module(&self) -> bool {
        self.open.len() > 1
    }

    fn current(&mut self) -> Option<&mut Item> {
        self.items.get_mut(&key(*self.open.last()?))
    }

    pub fn note_use(&mut self, declaration: Span) {
        self.current().into_iter().for_each(|item| item.uses.push(declaration));
    }

    pub fn note_zarith(&mut self) {
        self.current().into_iter().for_each(|item| item.uses_zarith = true);
    }

    fn outward(&self, item: Span) -> impl Iterator<Item = Span> {
        std::iter::successors(Some(item), |&it| self.items.get(&key(it))?.parent)
    }

    /// The innermost item around a name. That of a file's module is the whole file.
    pub fn owner(&self, name: Span) -> Span {
        let before = self.items.range(..=key(name)).next_back().filter(|_| name.end > 0);
        let around =
            before.and_then(|(it, _)| self.outward(span_of(it)).find(|it| it.contains(name)));
        around.unwrap_or(whole(name.file))
    }

    pub fn is_lemma(&self, name: Span) -> bool {
        self.items.get(&key(self.owner(name))).is_some_and(|item| item.role == Role::Lemma)
    }

    /// The module around the item that declares a name, unless that is a file.
    pub fn parent(&self, name: Span) -> Option<Span> {
        self.outward(self.owner(name)).nth(1).filter(|it| *it != whole(it.file))
    }

    pub fn is_live(&self, item: Span) -> bool {
        self.live.contains(&item)
    }

    /// Whether OCaml's library has what an item declares, or else the handwritten one.
    pub fn provider(&self, item: Span) -> Option<bool> {
        self.outward(item).find_map(|it| self.provided.get(&it).copied())
    }

    pub fn is_written(&self, item: Span) -> bool {
        self.is_live(item) && self.provider(item).is_none()
    }

    /// The files that have to give something which OCaml's library lacks.
    pub fn extended_files(&self) -> FxHashSet<FileId> {
        let adds = |&&it: &&Span| it != whole(it.file) && self.provider(it) != Some(false);
        self.live.iter().filter(adds).map(|it| it.file).collect()
    }

    pub fn settle(&mut self, around: &Surroundings) {
        let provided = around.provided.iter().map(|&(name, by_hand)| (self.owner(name), by_hand));
        self.provided = provided.filter(|&(item, _)| item != whole(item.file)).collect();
        let uses = self.uses(&around.links);
        let unwanted = self.only_for_proofs(around, &uses);
        let mut children = Edges::default();
        for (at, item) in &self.items {
            let is_wanted = match item.role {
                Role::Fixed => true,
                Role::Public | Role::Declaration => !unwanted.contains(&span_of(at)),
                Role::Private | Role::Lemma => false,
            };
            if let Some(parent) = item.parent.filter(|_| is_wanted) {
                children.entry(parent).or_default().push(span_of(at));
            }
        }
        self.live = closure(around.roots.iter().copied().map(whole).collect(), |item| {
            if let Some(is_by_hand) = self.provider(item) {
                return Vec::from_iter(is_by_hand.then(|| whole(item.file)));
            }
            let parent = self.outward(item).nth(1);
            [following(&uses, item), following(&children, item), Vec::from_iter(parent)].concat()
        });
    }

    fn uses(&self, links: &[(Span, Span)]) -> Edges {
        let own =
            self.items.iter().flat_map(|(at, it)| it.uses.iter().map(|&to| (span_of(at), to)));
        let mut edges = Edges::default();
        for (from, to) in own.chain(links.iter().map(|&(from, to)| (self.owner(from), to))) {
            if self.provider(from).is_none() {
                edges.entry(from).or_default().push(self.owner(to));
            }
        }
        edges
    }

    /// The public items that are left out unless running code names them. In a library, a
    /// function that a contract mentions may be just what a client wants, so it stays if it can
    /// do without Zarith.
    fn only_for_proofs(&self, around: &Surroundings, uses: &Edges) -> FxHashSet<Span> {
        let role = |item: Span| self.items.get(&key(item)).map(|it| it.role);
        let counts = |item: Span| !around.has_clients || role(item) != Some(Role::Lemma);
        let erased = around.erased.iter().map(|&(name, to)| (self.owner(name), self.owner(to)));
        let mut mentioned: Vec<Span> =
            erased.filter(|&(from, to)| from != to && counts(from)).map(|(_, to)| to).collect();
        let all = || self.items.keys().map(span_of);
        mentioned.extend(all().filter(|&it| role(it) == Some(Role::Lemma) && counts(it)));
        let mut for_proofs = closure(mentioned, |item| following(uses, item));

        let mut users = Edges::default();
        for (&user, used) in uses {
            used.iter().for_each(|&item| users.entry(item).or_default().push(user));
        }
        let is_big =
            |it: &Span| Some(it.file) == around.bigint || self.items[&key(*it)].uses_zarith;
        let big = closure(all().filter(is_big).collect(), |item| following(&users, item));
        for_proofs.retain(|&item| {
            big.contains(&item) || !around.has_clients && role(item) == Some(Role::Public)
        });
        for_proofs
    }
}
