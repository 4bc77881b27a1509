//! What names stand for, and the scopes that hold them.

mod builtins;
mod lemmas;
mod lookup;

use std::cell::OnceCell;
use std::iter::successors;
use std::rc::Rc;

use refrain_diagnostics::Span;
use refrain_ir::{ConstructorId, DeclId, Primitive, ShapeId, VarId};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

use crate::infer::Level;
use crate::modules::{Due, Functor, Template};
pub use lemmas::LibraryNeeds;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    Module(Rc<Table>),
    Functor(Rc<Functor>),
    Signature(Rc<Template>),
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
    /// Any field, in the type of a mutable one.
    FromMutableField,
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
    lemmas: OnceCell<Vec<VarId>>,
}

struct Row {
    key: Key,
    entry: Entry,
    shadows: Option<usize>,
}

impl Table {
    fn bind(&mut self, key: Key, entry: Entry) {
        self.size += entry.size();
        let shadows = self.latest.insert(key.clone(), self.rows.len());
        self.rows.push(Row { key, entry, shadows });
    }

    pub fn add(&mut self, namespace: Namespace, name: &SmolStr, entry: Entry) {
        self.bind((namespace, name.clone()), entry);
    }

    /// The latest meaning of each name, in the order that they were bound.
    pub fn visible(&self) -> impl Iterator<Item = (Namespace, &SmolStr, &Entry)> {
        let rows = self.rows.iter().enumerate().filter(|(at, row)| self.latest[&row.key] == *at);
        rows.map(|(_, row)| (row.key.0, &row.key.1, &row.entry))
    }

    /// The same names, each with its meaning changed.
    pub fn map(&self, mut change: impl FnMut(&Entry) -> Entry) -> Rc<Table> {
        let mut table = Table { is_incomplete: self.is_incomplete, ..Table::default() };
        self.visible()
            .for_each(|(namespace, name, entry)| table.add(namespace, name, change(entry)));
        Rc::new(table)
    }

    fn pop(&mut self) -> Option<Row> {
        let row = self.rows.pop()?;
        self.size -= row.entry.size();
        match row.shadows {
            Some(earlier) => self.latest.insert(row.key.clone(), earlier),
            None => self.latest.remove(&row.key),
        };
        Some(row)
    }

    /// Every meaning of a name with its position, the latest first.
    fn meanings(&self, key: &Key) -> impl Iterator<Item = (usize, &Entry)> + use<'_> {
        successors(self.latest.get(key).copied(), |&at| self.rows[at].shadows)
            .map(|at| (at, &self.rows[at].entry))
    }

    pub fn get(&self, namespace: Namespace, name: &str) -> Option<&Entry> {
        self.meanings(&(namespace, name.into())).next().map(|(_, entry)| entry)
    }

    fn names(&self, namespace: Namespace) -> impl Iterator<Item = &str> {
        self.rows.iter().filter(move |row| row.key.0 == namespace).map(|row| row.key.1.as_str())
    }
}

/// The names that are visible at one place in one file. Leaving a scope truncates it.
#[derive(Default)]
pub struct Scope {
    bound: Table,
    /// For each `open`, the modules that are open after it: each once, with how many names were
    /// bound before its latest `open`.
    opened: Vec<Vec<(usize, Rc<Table>)>>,
    /// How many modules with an error are open. Any name might have come from one.
    broken_opens: usize,
    /// What qualifies the names defined here, such as `List.`.
    pub prefix: SmolStr,
    /// The module that the file is.
    pub unit: SmolStr,
    pub in_library: bool,
    pub in_signature: bool,
    /// In the items of a local module: the level of the expression around it.
    pub outer_level: Option<Level>,
    /// What a signature asks of the definitions whose names are at these places.
    pub due: FxHashMap<Span, Due>,
    pub lemmas: lemmas::InScope,
}

#[derive(Clone, Copy)]
pub struct Mark {
    bound: usize,
    opened: usize,
    broken_opens: usize,
}

impl Scope {
    pub fn bind(&mut self, namespace: Namespace, name: &SmolStr, entry: Entry) {
        self.bound.bind((namespace, name.clone()), entry);
    }

    /// `None` is a module with an error.
    pub fn open(&mut self, module: Option<Rc<Table>>) {
        let Some(module) = module else { return self.broken_opens += 1 };
        let others = self.open_modules().iter().filter(|(_, open)| !Rc::ptr_eq(open, &module));
        let opened = others.cloned().chain([(self.bound.rows.len(), module.clone())]).collect();
        self.opened.push(opened);
    }

    fn open_modules(&self) -> &[(usize, Rc<Table>)] {
        self.opened.last().map_or(&[], Vec::as_slice)
    }

    /// Makes a module's names the scope's own. `None` is a module with an error.
    pub fn include(&mut self, module: Option<Rc<Table>>) {
        let Some(module) = module else { return self.open(None) };
        module
            .visible()
            .for_each(|(namespace, name, entry)| self.bind(namespace, name, entry.clone()));
    }

    /// What the structure that began at `mark` has bound a name to so far.
    pub fn bound_since(&self, mark: Mark, namespace: Namespace, name: &SmolStr) -> Option<&Entry> {
        let (at, entry) = self.bound.meanings(&(namespace, name.clone())).next()?;
        (at >= mark.bound).then_some(entry)
    }

    pub fn mark(&self) -> Mark {
        let (bound, opened) = (self.bound.rows.len(), self.opened.len());
        Mark { bound, opened, broken_opens: self.broken_opens }
    }

    pub fn truncate(&mut self, mark: Mark) {
        while self.bound.rows.len() > mark.bound {
            self.bound.pop();
        }
        self.lemmas.truncate(mark.bound);
        self.opened.truncate(mark.opened);
        self.broken_opens = mark.broken_opens;
    }

    /// Leaves a structure, and gives the module of the names that it bound.
    pub fn close(&mut self, mark: Mark) -> Table {
        let mut module = Table::default();
        for row in &self.bound.rows[mark.bound..] {
            module.bind(row.key.clone(), row.entry.clone());
        }
        module.is_incomplete = self.broken_opens > mark.broken_opens;
        self.truncate(mark);
        module
    }

    /// Takes the names bound since a mark out of scope, to be bound again later.
    pub fn take_since(&mut self, mark: Mark) -> Vec<(Namespace, SmolStr, Entry)> {
        let rows = self.close(mark).rows.into_iter();
        rows.map(|row| (row.key.0, row.key.1, row.entry)).collect()
    }

    pub fn get(&self, namespace: Namespace, name: &SmolStr) -> Option<&Entry> {
        self.find(namespace, name, |_| true)
    }

    /// The latest meaning of a name that passes a test.
    pub fn find(
        &self,
        namespace: Namespace,
        name: &SmolStr,
        wanted: impl Fn(&Entry) -> bool,
    ) -> Option<&Entry> {
        let key = (namespace, name.clone());
        let bound = self.bound.meanings(&key).find(|(_, entry)| wanted(entry));
        let later_opens = self
            .open_modules()
            .iter()
            .rev()
            .take_while(|(after, _)| bound.is_none_or(|(at, _)| at < *after));
        let opened = later_opens.flat_map(|(_, module)| module.meanings(&key));
        opened.map(|(_, entry)| entry).find(|entry| wanted(entry)).or(bound.map(|(_, entry)| entry))
    }

    fn names(&self, namespace: Namespace) -> impl Iterator<Item = &str> {
        let opened =
            self.open_modules().iter().flat_map(move |(_, module)| module.names(namespace));
        opened.chain(self.bound.names(namespace))
    }

    /// A name defined here, as a user's file would write it.
    pub fn qualify(&self, name: &SmolStr) -> SmolStr {
        if self.prefix.is_empty() { name.clone() } else { format_smolstr!("{}{name}", self.prefix) }
    }
}
