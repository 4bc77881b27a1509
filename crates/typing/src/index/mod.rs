//! What an editor asks about: the meaning of each name, and the names in scope at each place.

mod record;
mod scopes;

use std::sync::{Arc, OnceLock};

use refrain_diagnostics::{FileId, Span};
use refrain_ir::{ConstructorId, DeclId, ShapeId, VarId};
use smol_str::SmolStr;

use crate::names::Namespace;
pub use record::{Notes, Recorder};

/// Where a name leads in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Value(VarId),
    Constructor(ConstructorId),
    Field(ConstructorId, usize),
    Type(DeclId),
    /// A module, a module type, a scalar type, a type variable, or what has an error.
    Other,
}

/// A name as it stands in the source. A pun is two of these at one span.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    /// The name alone, without the modules before it.
    pub span: Span,
    pub namespace: Namespace,
    /// The name that binds it, which is `span` for a binder. That of `f_def` is `f`, and that of a
    /// file's module is the start of the file. A built-in name or a free type variable has none.
    pub declaration: Option<Span>,
    pub meaning: Meaning,
    /// The shape that it has here.
    pub shape: Option<ShapeId>,
}

/// A name that a scope or a module holds.
#[derive(Clone, Debug)]
pub struct Item {
    pub name: SmolStr,
    pub namespace: Namespace,
    pub declaration: Option<Span>,
    pub meaning: Meaning,
    pub shape: Option<ShapeId>,
    /// For a structure, its position among the index's modules.
    module: Option<usize>,
    /// The same for a structure, a signature, or the result of a functor.
    contents: Option<usize>,
}

/// Two declarations that must have one name, such as a `val` and the `let` that implements it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub name: SmolStr,
    pub namespace: Namespace,
    /// In the signature.
    pub declared: Span,
    pub defined: Span,
}

/// An item that a module takes from its signature.
#[derive(Clone, Debug, PartialEq)]
pub struct Inherited {
    pub name: SmolStr,
    pub declared: Span,
    /// What it is in the module.
    pub meaning: Meaning,
    /// The item that it comes before, the end of the last item, or else the whole module.
    pub place: Span,
}

/// The names of a program, in the definitions with errors too.
#[derive(Clone, Default)]
pub struct Index {
    pages: Vec<Arc<Page>>,
    modules: Vec<Arc<[Item]>>,
    /// The modules that are files and were read, the project's before the library's.
    files: Vec<Item>,
    file_modules: Vec<SmolStr>,
}

/// What is known of the `.mli` and the `.ml` of one module.
struct Page {
    files: Vec<FileId>,
    /// In the order that they were met. Code that is tried twice is here twice.
    recorded: Vec<Occurrence>,
    sorted: OnceLock<Vec<Occurrence>>,
    links: Vec<Link>,
    inherited: Vec<Inherited>,
    regions: Vec<Region>,
    /// Each item, with the scope after it.
    after_items: Vec<(Span, ScopeId)>,
    /// The scope that each of its files starts with.
    start: ScopeId,
    steps: Vec<Step<Item, usize>>,
}

/// A scope is the last step that made it.
pub type ScopeId = Option<u32>;

/// An expression, a type or an item, and the scope that it starts in.
#[derive(Clone, Copy)]
struct Region {
    span: Span,
    scope: ScopeId,
    kind: RegionKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RegionKind {
    Expression(ShapeId),
    Type,
    Item,
}

/// The steps of a file form a tree, so that all its scopes share what they have in common.
#[derive(Clone)]
struct Step<Name, Module> {
    before: ScopeId,
    change: Change<Name, Module>,
}

#[derive(Clone)]
pub enum Change<Name, Module> {
    Bind(Name),
    Open(Module),
}

impl Page {
    /// The first try at a definition is the one that has seen its body.
    fn occurrences(&self) -> &[Occurrence] {
        self.sorted.get_or_init(|| {
            let mut sorted = self.recorded.clone();
            sorted.sort_by_key(|it| (it.span, it.namespace));
            sorted.dedup_by_key(|it| (it.span, it.namespace));
            sorted
        })
    }

    fn regions_of(&self, file: FileId) -> impl Iterator<Item = &Region> {
        self.regions.iter().filter(move |region| region.span.file == file)
    }
}

impl Index {
    fn page(&self, file: FileId) -> Option<&Page> {
        self.pages.iter().find(|page| page.files.contains(&file)).map(|page| &**page)
    }

    /// The names of a file, in order. One that is not bound is left out.
    pub fn occurrences(&self, file: FileId) -> &[Occurrence] {
        let all = self.page(file).map_or(&[][..], Page::occurrences);
        let start = all.partition_point(|it| it.span.file < file);
        &all[start..all.partition_point(|it| it.span.file <= file)]
    }

    pub fn all_occurrences(&self) -> impl Iterator<Item = &Occurrence> {
        self.pages.iter().flat_map(|page| page.occurrences())
    }

    /// The names that hold an offset or end at it.
    pub fn occurrences_at(&self, file: FileId, offset: u32) -> impl Iterator<Item = &Occurrence> {
        let started = self.occurrences(file).iter().take_while(move |it| it.span.start <= offset);
        started.filter(move |it| offset <= it.span.end)
    }

    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.pages.iter().flat_map(|page| &page.links)
    }

    pub fn inherited(&self) -> impl Iterator<Item = &Inherited> {
        self.pages.iter().flat_map(|page| &page.inherited)
    }

    /// The names of the modules that are files, whether or not the program names them.
    pub fn file_modules(&self) -> &[SmolStr] {
        &self.file_modules
    }

    /// What clients see of the module whose last file this is.
    pub fn exports(&self, file: FileId) -> Option<&[Item]> {
        let start = Some(Span::new(file, 0..0));
        self.contents(self.files.iter().find(|module| module.declaration == start)?)
    }

    /// What a module or a module type holds, or a functor gives, in the order that it was bound.
    pub fn contents(&self, module: &Item) -> Option<&[Item]> {
        Some(&self.modules[module.contents?])
    }

    /// The smallest expression that holds an offset or ends at it.
    pub fn expression_at(&self, file: FileId, offset: u32) -> Option<(Span, ShapeId)> {
        self.smallest_expression(file, |span| span.start <= offset && offset <= span.end)
    }

    pub fn expression_ending_at(&self, file: FileId, offset: u32) -> Option<(Span, ShapeId)> {
        self.smallest_expression(file, |span| span.end == offset)
    }

    fn smallest_expression(
        &self,
        file: FileId,
        wanted: impl Fn(Span) -> bool,
    ) -> Option<(Span, ShapeId)> {
        let expressions =
            self.page(file)?.regions_of(file).filter_map(|region| match region.kind {
                RegionKind::Expression(shape) => Some((region.span, shape)),
                RegionKind::Type | RegionKind::Item => None,
            });
        expressions
            .filter(|&(span, _)| span.start < span.end && wanted(span))
            .min_by_key(|(span, _)| span.range().len())
    }
}
