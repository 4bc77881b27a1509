//! Which definitions are properties, and what is counted for each.

use indexmap::{IndexMap, IndexSet};
use refrain_diagnostics::Span;
use refrain_ir::{DefId, DefinitionKind, ExprKind, Hidden, Node, Program, Type};
use refrain_verify::{Applications, Callee, Status, Unrunnable, Verifier};
use rustc_hash::FxHashMap;

use super::TestOptions;
use crate::report::badness;
use crate::{Analysis, module_name};

/// What testing found of one name.
#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    pub file: String,
    pub line: u32,
    pub finding: Finding,
    /// The generated inputs that ran to the end.
    pub cases: usize,
    pub discarded: usize,
    pub cut_off: usize,
    /// The saved inputs that ran to the end.
    pub saved: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    Passed,
    Failed,
    /// Every input was discarded or cut off.
    NoValidCase,
    /// With the reason.
    NotRun(String),
}

/// A name, with the check of it against any `val`.
pub struct Candidate {
    pub name: String,
    pub span: Span,
    /// The name of its file's module, and then its own.
    pub path: String,
    pub status: Status,
    /// Whether it gets generated inputs. Otherwise it only has its saved ones replayed.
    pub is_due: bool,
    pub is_axiom: bool,
    pub callees: IndexSet<Site>,
    pub unrunnable: Option<Unrunnable>,
}

/// A function to call, and where source text can name it.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Site {
    pub callee: Callee,
    pub module: String,
    /// What its inputs are saved under.
    pub key: String,
}

impl Candidate {
    /// The names that an input of it may be saved under.
    pub fn keys(&self) -> impl Iterator<Item = String> {
        self.callees.iter().map(|site| site.key.clone()).chain([self.path.clone()])
    }
}

pub fn candidates(analysis: &Analysis, verifier: &Verifier, wanted: TestOptions) -> Vec<Candidate> {
    let program = &analysis.program;
    let applications = Applications::new(program, verifier);
    let modules: FxHashMap<DefId, &str> = (program.units.iter())
        .flat_map(|(name, at)| program.run_order[at.clone()].iter().map(|&id| (id, name.as_str())))
        .collect();
    let mut found = IndexMap::new();
    for (id, definition) in analysis.written().filter(|(_, it)| !it.bindings().is_empty()) {
        if has_value(program, id, |it| matches!(it, Hidden::Declared | Hidden::Sealed(_))) {
            continue;
        }
        let status = verifier.verdict(id).status;
        let is_due = match status {
            Status::Invalid => false,
            Status::Unproved | Status::Refuted => true,
            Status::Proved => wanted.all && makes_claim(program, id),
            Status::Tested | Status::Trusted | Status::Blocked => makes_claim(program, id),
        };
        let file = analysis.path(definition.span.file).map(module_name).unwrap_or_default();
        let callees = applications.callees(verifier, id);
        let nameless = [("_".into(), program[definition.bindings()[0].pattern].span)];
        let names = if definition.names.is_empty() { &nameless[..] } else { &definition.names };
        for (name, span) in names {
            let candidate = found.entry((name.clone(), *span)).or_insert_with(|| Candidate {
                name: name.to_string(),
                span: *span,
                path: format!("{file}.{name}"),
                status,
                is_due: false,
                is_axiom: has_value(program, id, |it| matches!(it, Hidden::Trusted)),
                callees: IndexSet::new(),
                unrunnable: callees.as_ref().err().copied(),
            });
            candidate.status = std::cmp::max_by_key(candidate.status, status, |&it| badness(it));
            candidate.is_due |= is_due;
            for &callee in callees.iter().flatten() {
                let called = callee.function.map_or(name, |var| &program[var].name);
                if names.len() == 1 || called.rsplit('.').next() == name.rsplit('.').next() {
                    let module = modules.get(&callee.definition).map_or(&*file, |it| it).to_owned();
                    let key = format!("{module}.{called}");
                    candidate.callees.insert(Site { callee, module, key });
                }
            }
        }
    }
    found.into_values().collect()
}

fn has_value(program: &Program, id: DefId, is_wanted: impl Fn(Hidden) -> bool) -> bool {
    let mut values = program[id].bindings().iter().map(|it| &program[it.value].kind);
    values.any(|value| matches!(*value, ExprKind::Hidden(hidden) if is_wanted(hidden)))
}

/// Whether it, or a type that it names, says something that a run could show to be false.
fn makes_claim(program: &Program, id: DefId) -> bool {
    let is_claim = |node| match node {
        Node::Type(ty) => matches!(program[ty], Type::Refined(_)),
        Node::Expr(expr) => {
            let kind = &program[expr].kind;
            matches!(kind, ExprKind::Assume { .. } | ExprKind::Prove(_) | ExprKind::Unreachable)
                || kind.loop_spec().is_some_and(|spec| !spec.invariants.is_empty())
        }
        Node::Definition(_) | Node::Pattern(_) => false,
    };
    let is_claim =
        |node| is_claim(node) || program.bindings_at(node).iter().any(|it| it.claims_of_calls());
    let (mut seen, mut next) = (IndexSet::from([id]), 0);
    while let Some(&id) = seen.get_index(next) {
        if program.descendants(Node::Definition(id)).any(is_claim) {
            return true;
        }
        let used = program.dependencies(id).into_iter();
        seen.extend(used.filter(|&it| matches!(program[it].kind, DefinitionKind::Types(_))));
        next += 1;
    }
    false
}
