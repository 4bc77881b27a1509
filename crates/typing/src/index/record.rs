//! Taking notes for the index as typing goes. Unless an index is wanted, all of this does nothing.

use std::sync::{Arc, OnceLock};

use refrain_diagnostics::{FileId, Span, deep, working_on};
use refrain_ir::{ConstructorId, Program, ShapeId, VarId};
use refrain_syntax::ast::{self, Name};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::{
    Change, Index, Inherited, Item, Link, Meaning, Occurrence, Page, Region, RegionKind, ScopeId,
    Step,
};
use crate::modules::Row;
use crate::names::{Address, Entry, Named, Namespace, Table};
use crate::typer::Typer;

/// The index of the files that are done.
#[derive(Clone, Default)]
pub struct Recorder {
    index: Index,
    /// The position of each table among the index's modules. It is held to keep its address unique.
    tables: FxHashMap<Address, (Arc<Table>, usize)>,
}

/// The page of the file at hand.
#[derive(Clone, Default)]
pub struct Notes {
    occurrences: Vec<Occurrence>,
    links: Vec<Link>,
    inherited: Vec<Inherited>,
    regions: Vec<Region>,
    after_items: Vec<(Span, ScopeId)>,
    steps: Vec<Step<Named, Arc<Table>>>,
    pub scope: ScopeId,
}

impl Notes {
    pub fn change_scope(&mut self, change: Change<Named, Arc<Table>>) {
        let before = self.scope.replace(self.steps.len() as u32);
        self.steps.push(Step { before, change });
    }
}

/// Whether it is a name that a user writes, unlike those of list literals and of elaboration.
pub(super) fn is_written(name: &str) -> bool {
    !matches!(name, "" | "::" | "[]") && !name.contains(' ')
}

/// The name that declares an entry, what it means, and its shape.
fn describe(program: &Program, entry: &Entry) -> (Option<Span>, Meaning, Option<ShapeId>) {
    let (span, meaning, shape) = match *entry {
        Entry::Var(var)
        | Entry::Sealed(var, _)
        | Entry::Primitive(_, var)
        | Entry::InlineRecord(var, ..) => {
            (program[var].span, Meaning::Value(var), Some(program[var].shape))
        }
        Entry::Mutable(cell, _) => {
            let contents = program[program[cell].shape].parts().next();
            (program[cell].span, Meaning::Value(cell), contents)
        }
        Entry::Constructor(id) => (program[id].span, Meaning::Constructor(id), None),
        Entry::Field(id, index) => {
            let field = &program[id].fields[index];
            let span = field.binder.map_or(Span::default(), |binder| program[binder].span);
            (span, Meaning::Field(id, index), Some(field.shape))
        }
        Entry::Decl(decl) => (program[decl].span, Meaning::Type(decl), None),
        Entry::Shape(shape) => (Span::default(), Meaning::Other, Some(shape)),
        Entry::Barred(_, span) => (span, Meaning::Other, None),
        Entry::Module(_) | Entry::Functor(_) | Entry::Signature(_) | Entry::Broken => {
            (Span::default(), Meaning::Other, None)
        }
    };
    (Some(span).filter(|span| *span != Span::default()), meaning, shape)
}

impl Recorder {
    fn item(&mut self, program: &Program, named: &Named) -> Item {
        let (span, meaning, shape) = describe(program, &named.entry);
        let contents = named.entry.contents().map(|table| self.module(program, table));
        let module = contents.filter(|_| matches!(named.entry, Entry::Module(_)));
        let ((namespace, name), declaration) = (named.key.clone(), named.declared.or(span));
        Item { name, namespace, declaration, meaning, shape, module, contents }
    }

    fn module(&mut self, program: &Program, table: &Arc<Table>) -> usize {
        if let Some(&(_, position)) = self.tables.get(&Address::of(table)) {
            return position;
        }
        let items = deep(|| table.names().map(|named| self.item(program, named)).collect());
        let position = self.index.modules.len();
        self.index.modules.push(items);
        self.tables.insert(Address::of(table), (table.clone(), position));
        position
    }
}

impl Typer<'_> {
    /// Notes a name. `declared` is the name that binds it, if the entry does not tell.
    pub fn note(
        &mut self,
        namespace: Namespace,
        name: &Name,
        entry: &Entry,
        declared: Option<Span>,
    ) {
        let Some(notes) = self.scope.notes.as_mut().filter(|_| is_written(&name.text)) else {
            return;
        };
        let (span, meaning, shape) = describe(&self.program, entry);
        let (span, declaration) = (name.span, declared.or(span));
        notes.occurrences.push(Occurrence { span, namespace, declaration, meaning, shape });
    }

    /// Binds a name that is declared here.
    pub fn declare(&mut self, namespace: Namespace, name: &Name, entry: Entry) {
        self.note(namespace, name, &entry, Some(name.span));
        self.scope.bind_declared(namespace, &name.text, entry, Some(name.span));
    }

    /// A variable that is declared here, and is not yet in scope.
    pub fn named_var(&mut self, name: &Name, shape: ShapeId) -> VarId {
        let var = self.var(name.text.clone(), shape, name.span);
        self.note(Namespace::Value, name, &Entry::Var(var), None);
        var
    }

    pub fn note_fields(&mut self, constructor: ConstructorId, fields: &[ast::FieldDeclaration]) {
        for (index, field) in fields.iter().enumerate() {
            self.note(Namespace::Field, &field.name, &Entry::Field(constructor, index), None);
        }
    }

    /// Gives the name that was just noted the shape of this use.
    pub fn note_shape(&mut self, name: &Name, shape: ShapeId) {
        let last = self.scope.notes.as_mut().and_then(|notes| notes.occurrences.last_mut());
        if let Some(last) = last.filter(|last| last.span == name.span) {
            last.shape = Some(shape);
        }
    }

    /// Notes that a piece of code starts in the scope at hand.
    pub fn note_region(&mut self, span: Span, kind: RegionKind) {
        if let Some(notes) = &mut self.scope.notes {
            notes.regions.push(Region { span, scope: notes.scope, kind });
        }
    }

    /// Runs `step` on an item, and notes the scopes before and after it.
    pub fn noting_item(&mut self, item: &ast::Item, step: impl FnOnce(&mut Self)) {
        self.note_region(item.span, RegionKind::Item);
        working_on(item.span, None, || step(self));
        if let Some(notes) = &mut self.scope.notes {
            notes.after_items.push((item.span, notes.scope));
        }
    }

    /// Notes that a module takes an item of this signature as it stands.
    pub fn note_inherited(&mut self, signature: &Table, (namespace, name, _): Row, place: Span) {
        if self.scope.notes.is_none() || !is_written(name) {
            return;
        }
        let span = |named: &Named| named.declared.or(describe(&self.program, &named.entry).0);
        let declared = signature.named(namespace, name).and_then(span);
        let own = self.scope.get(namespace, name);
        let meaning = own.map_or(Meaning::Other, |entry| describe(&self.program, entry).1);
        if let (Some(notes), Some(declared)) = (&mut self.scope.notes, declared) {
            notes.inherited.push(Inherited { name: name.clone(), declared, meaning, place });
        }
    }

    /// Links each item of a signature with the module's item of that name.
    pub fn note_links(&mut self, signature: &Table, module: &Table) {
        if self.recorder.is_none() {
            return;
        }
        for declared in signature.names() {
            let (namespace, name) = &declared.key;
            if let Some(defined) = module.named(*namespace, name) {
                self.note_link(declared, defined);
            }
        }
    }

    fn note_link(&mut self, declared: &Named, defined: &Named) {
        let Some(notes) = &mut self.scope.notes else { return };
        let program = &self.program;
        let mut link = |(namespace, name): (Namespace, SmolStr), declared, defined| {
            if let (Some(declared), Some(defined)) = (declared, defined)
                && declared != defined
                && is_written(&name)
            {
                notes.links.push(Link { name, namespace, declared, defined });
            }
        };
        let span = |named: &Named| named.declared.or(describe(program, &named.entry).0);
        link(declared.key.clone(), span(declared), span(defined));
        // The fields of an inline record are in no table.
        if let (&Entry::Constructor(declared), &Entry::Constructor(defined)) =
            (&declared.entry, &defined.entry)
        {
            let binders = |id: ConstructorId| {
                program[id].fields.iter().filter_map(|field| Some(&program[field.binder?]))
            };
            for (a, b) in binders(declared).zip(binders(defined)).filter(|(a, b)| a.name == b.name)
            {
                link((Namespace::Field, a.name.clone()), Some(a.span), Some(b.span));
            }
        }
    }

    /// Where the file starts whose module this is.
    pub fn file_start(&self, module: &Entry) -> Option<Span> {
        let (Some(recorder), Entry::Module(table)) = (&self.recorder, module) else { return None };
        let &(_, position) = recorder.tables.get(&Address::of(table))?;
        recorder.index.files.iter().find(|file| file.module == Some(position))?.declaration
    }

    /// Ends the page of the module at hand, whose files started in the scope `start`.
    pub fn close_page(&mut self, files: &[FileId], start: ScopeId, module: &Entry) {
        let (Some(recorder), Some(notes)) = (&mut self.recorder, self.scope.notes.take()) else {
            return;
        };
        let Notes {
            occurrences: recorded, mut links, inherited, regions, after_items, steps, ..
        } = notes;
        links.sort();
        links.dedup();
        let steps = steps.iter().map(|step| Step {
            before: step.before,
            change: match &step.change {
                Change::Bind(named) => Change::Bind(recorder.item(&self.program, named)),
                Change::Open(table) => Change::Open(recorder.module(&self.program, table)),
            },
        });
        let (steps, sorted) = (steps.collect(), OnceLock::new());
        let named = Named {
            key: (Namespace::Module, self.scope.unit.clone()),
            entry: module.clone(),
            declared: files.last().map(|&file| Span::new(file, 0..0)),
        };
        let (file, index) = (recorder.item(&self.program, &named), &mut recorder.index);
        index.files.insert(if self.scope.in_library { index.files.len() } else { 0 }, file);
        let files = files.to_vec();
        let page =
            Page { files, recorded, sorted, links, inherited, regions, after_items, start, steps };
        index.pages.push(Arc::new(page));
    }

    /// Reads `Stdlib_rest` too, since its names are in scope everywhere.
    pub fn index(&mut self) -> Index {
        self.stdlib_rest();
        let names = self.loader.names().into_iter().filter(|&name| name != "Stdlib_rest");
        let mut file_modules: Vec<_> = names.map(SmolStr::new).collect();
        file_modules.sort();
        file_modules.dedup();
        Index {
            file_modules,
            ..self.recorder.as_ref().map(|it| it.index.clone()).unwrap_or_default()
        }
    }
}
