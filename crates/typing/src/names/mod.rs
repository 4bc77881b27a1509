//! What names stand for, and the scopes that hold them.

mod builtins;
mod lemmas;
mod lookup;

use std::iter::successors;
use std::sync::{Arc, OnceLock};

use refrain_diagnostics::Span;
use refrain_ir::{ConstructorId, DeclId, Primitive, ShapeId, VarId};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::index::{Change, Notes, ScopeId};
use crate::infer::Level;
use crate::modules::{Due, Functor, Template};
pub use lemmas::LibraryNeeds;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Namespace {
    Value,
    Constructor,
    Field,
    Type,
    TypeVariable,
    Module,
    ModuleType,
}

#[derive(Clone)]
pub enum Entry {
    Var(VarId),
    /// A variable that types cannot mention while its seal is in force.
    Sealed(VarId, Seal),
    /// An external of the library, and the variable that holds its type.
    Primitive(Primitive, VarId),
    /// `let mutable`: its cell, and how many functions enclose it.
    Mutable(VarId, u32),
    /// The `r` of a pattern `C r`, which holds the variant's own value.
    InlineRecord(VarId, ConstructorId, Option<Seal>),
    Constructor(ConstructorId),
    Field(ConstructorId, usize),
    Decl(DeclId),
    /// A scalar type, a type variable or a locally abstract type.
    Shape(ShapeId),
    Module(Arc<Table>),
    Functor(Arc<Functor>),
    Signature(Arc<Template>),
    /// A name that cannot be used here, and where it is declared.
    Barred(Bar, Span),
    /// Its definition has an error that is already reported.
    Broken,
}

impl Entry {
    /// How many items it has, at any depth.
    pub fn size(&self) -> usize {
        match self {
            Entry::Module(table) => 1 + table.size,
            Entry::Functor(functor) => 1 + functor.size(),
            Entry::Signature(signature) => 1 + signature.size(),
            _ => 1,
        }
    }

    pub fn var(&self) -> Option<VarId> {
        match *self {
            Entry::Var(var) => Some(var),
            _ => None,
        }
    }

    pub fn decl(&self) -> Option<DeclId> {
        match *self {
            Entry::Decl(decl) => Some(decl),
            _ => None,
        }
    }
}

/// Why a name cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bar {
    /// A recursive function, in its own signature or measure.
    OwnSignature,
    /// A variable in a parameter's pattern, or one with a default, in a later type.
    NotPlainParameter,
    LaterField,
    MutableField,
    /// A constructor or field, in a predicate of its own declaration.
    OwnDeclaration,
    /// A name of a `let rec`, in a value of the group that is not a function.
    CyclicValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seal(pub u32, pub Bar);

type Key = (Namespace, SmolStr);

/// Names in the order that they were bound: a module, or the bindings of a scope.
#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    latest: FxHashMap<Key, usize>,
    size: usize,
    /// It includes a module with an error, so a name that it lacks may be that one's.
    pub is_incomplete: bool,
    /// The `[@@auto]` lemmas of a finished module, and of those inside it.
    lemmas: OnceLock<Vec<VarId>>,
}

/// A name with its meaning.
#[derive(Clone)]
pub struct Named {
    pub key: Key,
    pub entry: Entry,
    /// The name that binds it, if the entry may not tell.
    pub declared: Option<Span>,
}

struct Row {
    named: Named,
    shadows: Option<usize>,
}

impl FromIterator<Named> for Table {
    fn from_iter<I: IntoIterator<Item = Named>>(names: I) -> Table {
        let mut table = Table::default();
        names.into_iter().for_each(|named| table.bind(named));
        table
    }
}

impl Table {
    /// A module that may have any name in it.
    pub fn unknown() -> Arc<Table> {
        Arc::new(Table { is_incomplete: true, ..Table::default() })
    }

    fn bind(&mut self, named: Named) {
        self.size += named.entry.size();
        let shadows = self.latest.insert(named.key.clone(), self.rows.len());
        self.rows.push(Row { named, shadows });
    }

    /// The latest meaning of each name, in the order that they were bound.
    pub fn names(&self) -> impl Iterator<Item = &Named> {
        let rows = self.rows.iter().map(|row| &row.named).enumerate();
        rows.filter(|(at, named)| self.latest[&named.key] == *at).map(|(_, named)| named)
    }

    pub fn visible(&self) -> impl Iterator<Item = (Namespace, &SmolStr, &Entry)> {
        self.names().map(|named| (named.key.0, &named.key.1, &named.entry))
    }

    /// The same names, each with its meaning changed.
    pub fn map(&self, mut change: impl FnMut(&Entry) -> Entry) -> Arc<Table> {
        let changed = self.names().map(|named| named.meaning(change(&named.entry)));
        Arc::new(Table { is_incomplete: self.is_incomplete, ..changed.collect() })
    }

    fn pop(&mut self) {
        let Some(Row { named, shadows }) = self.rows.pop() else { return };
        self.size -= named.entry.size();
        match shadows {
            Some(earlier) => self.latest.insert(named.key, earlier),
            None => self.latest.remove(&named.key),
        };
    }

    /// Every meaning of a name with its position, the latest first.
    fn meanings(&self, key: &Key) -> impl Iterator<Item = (usize, &Named)> + use<'_> {
        successors(self.latest.get(key).copied(), |&at| self.rows[at].shadows)
            .map(|at| (at, &self.rows[at].named))
    }

    pub fn named(&self, namespace: Namespace, name: &str) -> Option<&Named> {
        self.meanings(&(namespace, name.into())).next().map(|(_, named)| named)
    }

    pub fn get(&self, namespace: Namespace, name: &str) -> Option<&Entry> {
        self.named(namespace, name).map(|named| &named.entry)
    }

    fn spellings(&self, namespace: Namespace) -> impl Iterator<Item = &str> {
        let keys = self.rows.iter().map(|row| &row.named.key);
        keys.filter(move |key| key.0 == namespace).map(|key| key.1.as_str())
    }
}

impl Named {
    /// The same name, standing for something else.
    pub fn meaning(&self, entry: Entry) -> Named {
        Named { key: self.key.clone(), entry, declared: self.declared }
    }
}

/// Tells a module or a functor from every other, for as long as it is held.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Address(usize);

impl Address {
    pub fn of<T>(shared: &Arc<T>) -> Address {
        Address(Arc::as_ptr(shared).addr())
    }
}

/// The names that are visible at one place in one file. Leaving a scope truncates it.
#[derive(Default)]
pub struct Scope {
    bound: Table,
    /// For each `open`, the modules that are open after it: each once, with how many names were
    /// bound before its latest `open`.
    opened: Vec<Vec<(usize, Arc<Table>)>>,
    /// How many modules with an error are open. Any name might have come from one.
    broken_opens: usize,
    /// What qualifies the names defined here, such as `List.`.
    pub prefix: SmolStr,
    /// The module that the file is.
    pub unit: SmolStr,
    pub in_library: bool,
    pub in_signature: bool,
    /// How deep the template of the outermost signature around this place is.
    pub signature_depth: Option<usize>,
    /// In the items of a local module: the level of the expression around it.
    pub outer_level: Option<Level>,
    /// What a signature asks of the definitions whose names are at these places.
    pub due: FxHashMap<Span, Due>,
    pub lemmas: lemmas::InScope,
    /// Present if an index is wanted.
    pub notes: Option<Notes>,
}

#[derive(Clone, Copy)]
pub struct Mark {
    bound: usize,
    opened: usize,
    broken_opens: usize,
    noted: ScopeId,
}

impl Scope {
    pub fn bind(&mut self, namespace: Namespace, name: &SmolStr, entry: Entry) {
        self.bind_declared(namespace, name, entry, None);
    }

    pub fn bind_declared(
        &mut self,
        namespace: Namespace,
        name: &SmolStr,
        entry: Entry,
        declared: Option<Span>,
    ) {
        self.bind_named(Named { key: (namespace, name.clone()), entry, declared });
    }

    pub fn bind_all(&mut self, table: &Table) {
        table.names().for_each(|named| self.bind_named(named.clone()));
    }

    fn bind_named(&mut self, named: Named) {
        if let Some(notes) = &mut self.notes {
            notes.change_scope(Change::Bind(named.clone()));
        }
        self.bound.bind(named);
    }

    /// `None` is a module with an error.
    pub fn open(&mut self, module: Option<Arc<Table>>) {
        let Some(module) = module else { return self.broken_opens += 1 };
        let others = self.open_modules().iter().filter(|(_, open)| !Arc::ptr_eq(open, &module));
        let opened = others.cloned().chain([(self.bound.rows.len(), module.clone())]).collect();
        self.opened.push(opened);
        if let Some(notes) = &mut self.notes {
            notes.change_scope(Change::Open(module));
        }
    }

    fn open_modules(&self) -> &[(usize, Arc<Table>)] {
        self.opened.last().map_or(&[], Vec::as_slice)
    }

    /// Makes a module's names the scope's own. `None` is a module with an error.
    pub fn include(&mut self, module: Option<Arc<Table>>) {
        let Some(module) = module else { return self.open(None) };
        self.bind_all(&module);
    }

    /// What the structure that began at `mark` has bound a name to so far.
    pub fn bound_since(&self, mark: Mark, namespace: Namespace, name: &SmolStr) -> Option<&Entry> {
        let (at, named) = self.bound.meanings(&(namespace, name.clone())).next()?;
        (at >= mark.bound).then_some(&named.entry)
    }

    pub fn mark(&self) -> Mark {
        let (bound, opened) = (self.bound.rows.len(), self.opened.len());
        let noted = self.notes.as_ref().and_then(|notes| notes.scope);
        Mark { bound, opened, broken_opens: self.broken_opens, noted }
    }

    pub fn truncate(&mut self, mark: Mark) {
        while self.bound.rows.len() > mark.bound {
            self.bound.pop();
        }
        self.lemmas.truncate(mark.bound);
        self.opened.truncate(mark.opened);
        self.broken_opens = mark.broken_opens;
        if let Some(notes) = &mut self.notes {
            notes.scope = mark.noted;
        }
    }

    /// Leaves a structure, and gives the module of the names that it bound.
    pub fn close(&mut self, mark: Mark) -> Table {
        let mut module: Table =
            self.bound.rows[mark.bound..].iter().map(|row| row.named.clone()).collect();
        module.is_incomplete = self.broken_opens > mark.broken_opens;
        self.truncate(mark);
        module
    }

    pub fn named(&self, namespace: Namespace, name: &SmolStr) -> Option<&Named> {
        self.find(namespace, name, |_| true)
    }

    pub fn get(&self, namespace: Namespace, name: &SmolStr) -> Option<&Entry> {
        self.named(namespace, name).map(|named| &named.entry)
    }

    /// The latest meaning of a name that passes a test.
    pub fn find(
        &self,
        namespace: Namespace,
        name: &SmolStr,
        wanted: impl Fn(&Entry) -> bool,
    ) -> Option<&Named> {
        let key = (namespace, name.clone());
        let bound = self.bound.meanings(&key).find(|(_, named)| wanted(&named.entry));
        let later_opens = self
            .open_modules()
            .iter()
            .rev()
            .take_while(|(after, _)| bound.is_none_or(|(at, _)| at < *after));
        let mut opened = later_opens.flat_map(|(_, module)| module.meanings(&key));
        opened.find(|(_, named)| wanted(&named.entry)).or(bound).map(|(_, named)| named)
    }

    fn spellings(&self, namespace: Namespace) -> impl Iterator<Item = &str> {
        let opened =
            self.open_modules().iter().flat_map(move |(_, module)| module.spellings(namespace));
        opened.chain(self.bound.spellings(namespace))
    }

    /// A name defined here, as a user's file would write it.
    pub fn qualify(&self, name: &SmolStr) -> SmolStr {
        if self.prefix.is_empty() { name.clone() } else { format_smolstr!("{}{name}", self.prefix) }
    }
}
