//! The reviewer's map as data. The text, the JSON and the page each show this and nothing else.

mod contract;
mod declaration;
mod interface;
mod lines;
mod project;
mod proof;
mod statuses;
mod support;
mod trust;

use std::ops::AddAssign;

use rayon::prelude::*;
use refrain_driver::{Analysis, Options, Project, Report, Status};
use serde::Serialize;

/// Each module, item and piece of trust has an id of its own.
pub type Id = usize;

#[derive(Debug, Default, Serialize)]
pub struct Map {
    pub lines: Lines,
    pub modules: Vec<Module>,
    pub trust: Vec<Trust>,
    /// The exported functions of which nothing is said.
    pub unspecified: Vec<Reference>,
    /// One line for each. The JSON has them in full, as that of `check` does.
    #[serde(skip)]
    pub problems: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Lines {
    pub spec: usize,
    pub code: usize,
    pub proof: usize,
}

#[derive(Debug, Serialize)]
pub struct Module {
    pub id: Id,
    pub name: String,
    pub files: Vec<String>,
    pub doc: Option<String>,
    /// The worst of all that is in its files, exported or not.
    pub status: Status,
    pub lines: Lines,
    /// The modules that it names, but for the library's.
    pub uses: Vec<Reference>,
    /// What it exports, in order. The items of a nested module follow that module.
    pub items: Vec<Item>,
    /// What it does not export, but a contract rests on.
    pub helpers: Vec<Item>,
    /// All that its implementation defines.
    pub definitions: Vec<Definition>,
}

#[derive(Debug, Serialize)]
pub struct Item {
    pub id: Id,
    /// With all the modules around it.
    pub name: String,
    pub kind: ItemKind,
    /// How many modules lie between it and its file.
    pub depth: usize,
    #[serde(flatten)]
    pub place: Place,
    pub doc: Option<String>,
    pub text: String,
    /// None if it claims nothing by itself, as a sound type or a `val` of a module type does.
    pub status: Option<Status>,
    /// Only an exported function has one.
    pub specification: Option<Specification>,
    /// What is inferred of an exported function that is not total, and has no `[@@raises]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub may_raise: Option<String>,
    #[serde(flatten)]
    pub support: Support,
    /// The entries of [`Map::trust`] that it depends on.
    pub trusts: Vec<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ItemKind {
    Value,
    Type,
    Exception,
    Module,
    ModuleType,
    /// `include`, `open`, or another line that changes what the items around it mean.
    Directive,
}

/// What is said of a function, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Specification {
    /// Its result is refined.
    Contract,
    /// Its body is part of the specification.
    Definition,
    /// It says which exceptions it may raise.
    Raises,
    /// Other contracts speak of it.
    Mentioned,
    /// It asks something of its callers, and promises nothing.
    Precondition,
    None,
}

/// What a contract or a definition mentions directly.
#[derive(Debug, Default, Serialize)]
pub struct Support {
    pub rests_on: Vec<Reference>,
    pub library: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct Definition {
    pub name: String,
    pub status: Status,
    pub lines: usize,
    /// The item that stands for it in the interface.
    pub item: Option<Id>,
}

/// Something that the proofs take as given.
#[derive(Debug, Serialize)]
pub struct Trust {
    pub id: Id,
    pub kind: TrustKind,
    /// The definition that holds it.
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    pub text: String,
    /// For an `assume_`, the refinements that its context asks of it.
    pub claims: Vec<String>,
    #[serde(flatten)]
    pub support: Support,
    /// All that depends on it, directly or not.
    pub dependents: Vec<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TrustKind {
    Assume,
    Axiom,
    /// A `val` of an interface that has no implementation.
    Interface,
}

#[derive(Clone, Debug, Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reference {
    pub name: String,
    /// None for a definition that the map does not show.
    pub id: Option<Id>,
}

/// Checks each project, and maps them all. Call it inside [`refrain_driver::with_workers`].
pub fn map(projects: &[Project], options: Options) -> (Map, Vec<Report>) {
    let check = |project| {
        let analysis = Analysis::new(project, Options { index: true, ..options });
        let report = analysis.check(options);
        (analysis, report)
    };
    let checked: Vec<_> = projects.par_iter().map(check).collect();
    let (mut map, mut next_id) = (Map::default(), 0);
    for (analysis, report) in &checked {
        next_id = project::add(analysis, report, next_id, &mut map);
    }
    (map, checked.into_iter().map(|(_, report)| report).collect())
}

impl Lines {
    pub fn total(self) -> usize {
        self.spec + self.code + self.proof
    }
}

impl AddAssign for Lines {
    fn add_assign(&mut self, other: Lines) {
        self.spec += other.spec;
        self.code += other.code;
        self.proof += other.proof;
    }
}

impl Item {
    pub fn reference(&self) -> Reference {
        Reference { name: self.name.clone(), id: Some(self.id) }
    }
}

impl Reference {
    /// As it would be written inside a module.
    pub fn name_in(&self, module: &str) -> &str {
        self.name.strip_prefix(module).and_then(|rest| rest.strip_prefix('.')).unwrap_or(&self.name)
    }
}

impl Specification {
    /// What a reviewer must be told, since the status alone would say too much.
    pub fn caveat(self) -> Option<&'static str> {
        match self {
            Specification::Contract | Specification::Definition | Specification::Raises => None,
            Specification::Mentioned => Some("specified only by the contracts that mention it"),
            Specification::Precondition => Some("promises nothing"),
            Specification::None => Some("no specification"),
        }
    }
}

impl TrustKind {
    pub fn word(self) -> &'static str {
        match self {
            TrustKind::Assume => "assume_",
            TrustKind::Axiom => "axiom",
            TrustKind::Interface => "interface",
        }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
