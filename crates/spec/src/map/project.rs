//! One project's part of the map: its interfaces first, then what they rest on, then the trust.

use std::path::Path;

use indexmap::IndexMap;
use itertools::Itertools;
use refrain_diagnostics::{FileId, Span};
use refrain_driver::{Analysis, MANIFEST, Report, Status, module_name, to_lines};
use refrain_ide::{Inference, Reader};
use refrain_ir::DefId;
use refrain_typing::{Meaning, Namespace};
use rustc_hash::FxHashMap;

use super::declaration::{Declaration, all_declarations};
use super::interface::Scope;
use super::lines::Roles;
use super::proof::{is_generated, proof_spans};
use super::statuses::{Statuses, behind, holds, worst};
use super::{Definition, Id, Item, Lines, Map, Module, Place, Reference, Specification};

pub struct Mapper<'a> {
    pub analysis: &'a Analysis,
    pub reader: Reader<'a>,
    pub statuses: Statuses<'a>,
    pub modules: Vec<Module>,
    /// The items of all the modules. Each has the id after that of the one before.
    pub rows: Vec<Row<'a>>,
    pub first_row_id: Id,
    /// The first row that has each meaning.
    pub by_meaning: FxHashMap<Meaning, usize>,
    /// The first row of each name's own module that shows it.
    pub by_name: FxHashMap<Span, usize>,
    /// The rows whose support is yet to be found.
    pub unsupported: Vec<usize>,
    module_of: FxHashMap<FileId, usize>,
    /// For each file that was asked about, by the span of the name.
    declarations: FxHashMap<FileId, FxHashMap<Span, Declaration<'a>>>,
}

/// An item, and what is known of it while the map is made.
pub struct Row<'a> {
    pub item: Item,
    pub module: usize,
    pub declaration: Option<Declaration<'a>>,
    pub meaning: Meaning,
    /// The signatures of a functor's parameters.
    pub parameters: Vec<Span>,
    /// It is a `let` that is shown as a `val`.
    pub is_outline: bool,
    pub is_helper: bool,
    pub is_mentioned: bool,
}

/// A file of a module.
struct File {
    id: FileId,
    is_interface: bool,
}

/// Adds a project to a map, with ids from `first_id` on. Gives the next id that is free.
pub fn add(analysis: &Analysis, report: &Report, first_id: Id, map: &mut Map) -> Id {
    let units = units(analysis);
    let mut mapper = Mapper::new(analysis, report, &units, first_id);
    for (module, (name, files)) in units.iter().enumerate() {
        let shown = &files[0];
        let members = files.iter().find_map(|file| analysis.index.exports(file.id));
        let is_sealed = shown.is_interface;
        let scope = Scope { module, path: name.clone(), depth: 0, is_sealed, is_abstract: false };
        mapper.list(analysis.items(shown.id), members, &scope);
    }
    let sources = mapper.trust_sources();
    mapper.close_support();
    let first_trust_id = mapper.first_row_id + mapper.rows.len();
    let trust = mapper.trust(sources, first_trust_id);
    mapper.measure(&units, report);

    let mut inference = Inference::new(analysis);
    for at in 0..mapper.rows.len() {
        let specification = mapper.specification(at);
        let Row { item, meaning, .. } = &mut mapper.rows[at];
        item.specification = specification;
        if let (Some(_), Meaning::Value(var)) = (specification, *meaning) {
            item.may_raise = inference.may_raise(var).map(|words| words.replace('`', ""));
        }
    }
    let Mapper { mut modules, rows, .. } = mapper;
    for Row { item, module, is_helper, .. } in rows {
        let module = &mut modules[module];
        if item.specification == Some(Specification::None) {
            map.unspecified.push(item.reference());
        }
        module.status = worst(item.status.into_iter().chain([module.status])).expect("it has one");
        if is_helper { &mut module.helpers } else { &mut module.items }.push(item);
    }
    for mut module in modules {
        module
            .helpers
            .sort_by(|a, b| (&b.place.file, a.place.line).cmp(&(&a.place.file, b.place.line)));
        map.lines += module.lines;
        map.modules.push(module);
    }
    map.problems.extend(to_lines(std::slice::from_ref(report)).lines().map(str::to_owned));
    let next_id = first_trust_id + trust.len();
    map.trust.extend(trust);
    next_id
}

/// The files of each module, the interface first.
fn units(analysis: &Analysis) -> IndexMap<String, Vec<File>> {
    let mut units: IndexMap<String, Vec<File>> = IndexMap::new();
    for (id, path) in analysis.files.iter().filter(|(_, path)| !path.ends_with(MANIFEST)) {
        let is_interface = path.extension().is_some_and(|it| it == "mli");
        units.entry(module_name(path)).or_default().push(File { id: *id, is_interface });
    }
    units.values_mut().for_each(|files| files.sort_by_key(|file| !file.is_interface));
    // With the length before the digits, `M9` comes before `M10`.
    units.sort_by_cached_key(|name, _| {
        (name.trim_end_matches(|it: char| it.is_ascii_digit()).to_owned(), name.len(), name.clone())
    });
    units
}

impl<'a> Row<'a> {
    pub fn new(item: Item, module: usize) -> Row<'a> {
        Row {
            item,
            module,
            declaration: None,
            meaning: Meaning::Other,
            parameters: Vec::new(),
            is_outline: false,
            is_helper: false,
            is_mentioned: false,
        }
    }
}

impl<'a> Mapper<'a> {
    fn new(
        analysis: &'a Analysis,
        report: &'a Report,
        units: &IndexMap<String, Vec<File>>,
        first_id: Id,
    ) -> Mapper<'a> {
        let reader = Reader::new(analysis);
        let module = |(at, (name, files)): (usize, (&String, &Vec<File>))| Module {
            id: first_id + at,
            name: name.clone(),
            files: files.iter().map(|file| analysis.sources[file.id].name.clone()).collect(),
            doc: reader.comment(Span::new(files[0].id, 0..0)),
            status: Status::Proved,
            lines: Lines::default(),
            uses: Vec::new(),
            items: Vec::new(),
            helpers: Vec::new(),
            definitions: Vec::new(),
        };
        let files = units.values().enumerate();
        Mapper {
            analysis,
            statuses: Statuses::new(analysis, report),
            modules: units.iter().enumerate().map(module).collect(),
            reader,
            rows: Vec::new(),
            first_row_id: first_id + units.len(),
            by_meaning: FxHashMap::default(),
            by_name: FxHashMap::default(),
            unsupported: Vec::new(),
            module_of: files
                .flat_map(|(at, files)| files.iter().map(move |it| (it.id, at)))
                .collect(),
            declarations: FxHashMap::default(),
        }
    }

    /// Gives each module its lines, its definitions, its status and the modules that it uses.
    fn measure(&mut self, units: &IndexMap<String, Vec<File>>, report: &Report) {
        let analysis = self.analysis;
        let proofs = proof_spans(&analysis.program, analysis.modes()).into_iter();
        let mut proofs = proofs.into_group_map_by(|span| span.file);
        let errors =
            report.diagnostics.iter().filter(|it| it.is_error()).counts_by(|it| it.span.file);
        let items = self.items_by_definition();
        for (at, files) in units.values().enumerate() {
            for &File { id, is_interface } in files {
                let roles =
                    Roles::of(analysis, id, is_interface, proofs.remove(&id).unwrap_or_default());
                let whole = Span::new(id, 0..analysis.sources[id].text.len());
                let definitions = self.definitions(whole, &roles, &items);
                let found = self.statuses.within(whole);
                let module = &mut self.modules[at];
                module.lines += roles.count();
                module.definitions.extend(definitions);
                module.status =
                    worst(found.into_iter().chain([module.status])).expect("it has one");
            }
            self.modules[at].uses = self.uses(at, files);
            // An error need not lie in a definition.
            if holds(self.modules[at].status) && files.iter().any(|it| errors.contains_key(&it.id))
            {
                self.modules[at].status = Status::Invalid;
            }
        }
    }

    /// Those with some code or proof. A line that holds several goes to the first.
    fn definitions(
        &self,
        file: Span,
        roles: &Roles,
        items: &FxHashMap<DefId, Id>,
    ) -> Vec<Definition> {
        let Analysis { program, sources, .. } = self.analysis;
        let (mut found, mut counted) = (Vec::new(), 0);
        for id in self.statuses.written_in(file) {
            if program[id].is_inclusion || is_generated(program, id) {
                continue;
            }
            let (first, last) =
                (sources.start(program[id].span).line, sources.end(program[id].span).line);
            let lines = roles.count_between(first.max(counted + 1), last);
            counted = counted.max(last);
            if lines > 0 {
                let (name, item) = (self.names_of(id).join(", "), items.get(&id).copied());
                found.push(Definition { name, status: self.statuses.of(id), lines, item });
            }
        }
        found
    }

    fn items_by_definition(&self) -> FxHashMap<DefId, Id> {
        let program = &self.analysis.program;
        let chains = self.rows.iter().rev().flat_map(|row| {
            let first = self.definition_of(row.meaning);
            std::iter::successors(first, |&id| behind(program, id)).map(|id| (id, row.item.id))
        });
        chains.collect()
    }

    fn uses(&self, module: usize, files: &[File]) -> Vec<Reference> {
        let names = files.iter().flat_map(|file| self.analysis.index.occurrences(file.id));
        let modules = names.filter(|it| it.namespace == Namespace::Module);
        // A file's module is declared at its very start.
        let files = modules.filter_map(|it| it.declaration).filter(|span| span.end == 0);
        let used = files.filter_map(|span| self.module_of(span.file)).filter(|&at| at != module);
        let reference = |it: &Module| Reference { name: it.name.clone(), id: Some(it.id) };
        used.sorted().dedup().map(|at| reference(&self.modules[at])).collect()
    }

    pub fn module_of(&self, file: FileId) -> Option<usize> {
        self.module_of.get(&file).copied()
    }

    pub fn declaration(&mut self, name: Span) -> Option<Declaration<'a>> {
        let items = self.analysis.items(name.file);
        let read = || all_declarations(items).map(|it| (it.name.span, it)).collect();
        self.declarations.entry(name.file).or_insert_with(read).get(&name).copied()
    }

    pub fn place(&self, span: Span) -> Place {
        let sources = &self.analysis.sources;
        Place { file: sources[span.file].name.clone(), line: sources.start(span).line }
    }

    /// The full names of a definition that is no copy. One that binds nothing is known by its line.
    pub fn names_of(&self, id: DefId) -> Vec<String> {
        let definition = &self.analysis.program[id];
        let Place { file, line } = self.place(definition.span);
        let module = module_name(Path::new(&file));
        match &definition.names[..] {
            _ if is_generated(&self.analysis.program, id) => Vec::new(),
            [] => vec![format!("{module} (line {line})")],
            names if definition.library => names.iter().map(|it| it.0.to_string()).collect(),
            names => names.iter().map(|(name, _)| format!("{module}.{name}")).collect(),
        }
    }
}
