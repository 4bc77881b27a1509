//! What the new version takes on trust, or leaves unproved, and the old one did not.

use indexmap::IndexMap;
use rayon::prelude::*;
use refrain_diagnostics::Span;
use refrain_driver::{Project, Status, Version, Versions, badness, status_word};
use refrain_ir::{DefId, Definition, ExprKind, Hidden, Node, Program, Token};
use refrain_typing::Subject;
use refrain_verify::Verifier;
use rustc_hash::{FxHashMap, FxHashSet};

use super::items::{declaration, is_library};
use super::pairing::{Pairing, reads_as};
use super::tokens::{self, Tokens};
use super::{Trust, TrustKind, excerpt};

/// An `assume_` or an axiom.
struct Assumption {
    kind: TrustKind,
    /// The path of the definition that holds it.
    name: String,
    span: Span,
    /// The type that is assumed.
    claim: Tokens,
    /// The code that is assumed to have it, or the modes of an axiom.
    code: Tokens,
}

/// What the assumed types mention, which has to be compared too.
pub fn assumed(versions: &Versions, version: &Version) -> Vec<Subject> {
    let all = assumptions(versions, version);
    all.iter().flat_map(|it| tokens::mentions(&it.claim)).collect()
}

pub fn new_entries(old: &Project, new: &Project) -> Vec<Trust> {
    let added = new.trusted().iter().filter(|path| !old.trusted().contains(path));
    let reason = "`refrain.toml` now lists it as trusted";
    added
        .map(|path| Trust {
            kind: TrustKind::Entry,
            name: path.clone(),
            place: None,
            reason: reason.into(),
        })
        .collect()
}

pub fn lost_implementations(versions: &Versions) -> Vec<Trust> {
    let implemented = |version: &Version| -> FxHashSet<String> {
        let files =
            version.files.iter().filter(|(it, _)| versions.sources[*it].name.ends_with(".ml"));
        files.map(|(_, module)| module.clone()).collect()
    };
    let lost = &implemented(&versions.old) - &implemented(&versions.new);
    let trust = |(_, module): &(_, String)| Trust {
        kind: TrustKind::Interface,
        name: module.clone(),
        place: None,
        reason: "its implementation is missing".into(),
    };
    versions.new.files.iter().filter(|(_, module)| lost.contains(module)).map(trust).collect()
}

/// Each old assumption excuses one new one that is just the same, in a definition of the same name.
pub fn new_assumptions(versions: &Versions, pairing: &mut Pairing) -> Vec<Trust> {
    let program = &versions.typed.program;
    let mut earlier: FxHashMap<String, Vec<Assumption>> = FxHashMap::default();
    for old in assumptions(versions, &versions.old) {
        earlier.entry(old.name.clone()).or_default().push(old);
    }
    let mut found = Vec::new();
    for new in assumptions(versions, &versions.new) {
        let earlier = earlier.entry(new.name.clone()).or_default();
        let is_same = |old: &Assumption| {
            old.kind == new.kind
                && is_alike(program, &old.code, &new.code)
                && pairing.mean_the_same(program, &old.claim, &new.claim)
        };
        if let Some(position) = earlier.iter().position(is_same) {
            earlier.remove(position);
            continue;
        }
        let reason = match new.kind {
            TrustKind::Assume => "this `assume_` is new, or assumes something else",
            TrustKind::Axiom => "this axiom is new, or says something else",
            _ => "it has no implementation, so its `val` is taken on trust",
        };
        let place = Some(excerpt::at(versions, new.span));
        found.push(Trust { kind: new.kind, name: new.name, place, reason: reason.into() });
    }
    found
}

/// The same code, if names are compared by their spelling: what it calls may have been edited.
fn is_alike(program: &Program, old: &Tokens, new: &Tokens) -> bool {
    let spelling = |it| declaration(program, it).map(|(name, ..)| (name, is_library(program, it)));
    let pairs = tokens::mentions(old).zip(tokens::mentions(new));
    let alike: FxHashMap<_, _> =
        pairs.filter(|&(old, new)| spelling(old) == spelling(new)).collect();
    reads_as(old, new, |old| alike.get(&old).copied())
}

fn assumptions(versions: &Versions, version: &Version) -> Vec<Assumption> {
    let (typed, program) = (&versions.typed, &versions.typed.program);
    let mut found = Vec::new();
    for (id, definition, module) in definitions(program, version) {
        for node in program.descendants(Node::Definition(id)) {
            let Node::Expr(expr) = node else { continue };
            let is_trusted = |it: &Definition| {
                it.bindings().iter().any(|binding| {
                    matches!(program[binding.value].kind, ExprKind::Hidden(Hidden::Trusted))
                })
            };
            let (kind, claim, code) = match (&program[expr].kind, definition.original) {
                (&ExprKind::Assume { value, ty }, None) => {
                    (TrustKind::Assume, ty, tokens::fragment(typed, Node::Expr(value)))
                }
                (ExprKind::Hidden(Hidden::Trusted), original)
                    if original.is_none_or(|it| !is_trusted(&program[it])) =>
                {
                    let binding = &definition.bindings()[0];
                    let kind =
                        if original.is_none() { TrustKind::Axiom } else { TrustKind::Interface };
                    let modes = [binding.modes.total, binding.terminates]
                        .map(|it| Token::Number(it.into()));
                    let promises = [modes.to_vec(), tokens::raises(typed, binding)].concat();
                    (kind, binding.annotation.expect("a hidden value has a type"), promises)
                }
                _ => continue,
            };
            let (name, span) = (name(versions, definition, module), program[expr].span);
            found.push(Assumption {
                kind,
                name,
                span,
                claim: tokens::fragment(typed, Node::Type(claim)),
                code,
            });
        }
    }
    found
}

/// The definitions whose status is worse than it was. A new one counts only if it fails itself.
pub fn fallen(versions: &Versions, verifier: &Verifier) -> Vec<Trust> {
    let program = &versions.typed.program;
    let [old, new] = [&versions.old, &versions.new].map(|version| {
        let mut named: IndexMap<String, Vec<DefId>> = IndexMap::new();
        for (id, definition, module) in
            definitions(program, version).filter(|it| it.1.original.is_none())
        {
            named.entry(name(versions, definition, module)).or_default().push(id);
        }
        // An `include` can put another definition at a path.
        for export in &version.exports {
            if let Some(id) = export.subject.definition(program) {
                named.entry(export.path.replace("(_)", "").replace("()", "")).or_default().push(id);
            }
        }
        named
    });
    let worst = |ids: &[DefId]| {
        let statuses = ids.iter().map(|&id| (verifier.verdict(id).status, id));
        statuses.max_by_key(|&(status, _)| badness(status)).expect("a name has a definition")
    };
    let fall = |(name, ids): (&String, &Vec<DefId>)| {
        let (now, id) = Some(worst(ids)).filter(|&(status, _)| status != Status::Proved)?;
        let reason = match old.get(name).map(|ids| worst(ids).0) {
            Some(before) if badness(now) > badness(before) => {
                format!("its status fell from {} to {}", status_word(before), status_word(now))
            }
            None if badness(now) > badness(Status::Blocked) => {
                format!("it is new, and {}", status_word(now))
            }
            _ => return None,
        };
        let span = program[id].names.first().map_or(program[id].span, |&(_, span)| span);
        Some(Trust {
            kind: TrustKind::Status,
            name: name.clone(),
            place: Some(excerpt::at(versions, span)),
            reason,
        })
    };
    new.iter().collect::<Vec<_>>().into_par_iter().filter_map(fall).collect()
}

/// Those in the version's own files, each with its module.
fn definitions<'v>(
    program: &'v Program,
    version: &'v Version,
) -> impl Iterator<Item = (DefId, &'v Definition, &'v str)> {
    let modules: FxHashMap<_, _> =
        version.files.iter().map(|(file, module)| (*file, &**module)).collect();
    let own = program.definitions().take(version.definitions.end).skip(version.definitions.start);
    own.filter_map(move |(id, definition)| {
        Some((id, definition, *modules.get(&definition.span.file)?))
    })
}

fn name(versions: &Versions, definition: &Definition, module: &str) -> String {
    let program = &versions.typed.program;
    let bound = definition
        .bindings()
        .first()
        .and_then(|it| program.bound_var(it))
        .map(|var| &program[var].name);
    format!(
        "{module}.{}",
        definition.names.first().map(|(name, _)| name).or(bound).map_or("_", |name| name)
    )
}
