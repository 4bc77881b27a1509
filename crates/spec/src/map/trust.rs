//! All that the proofs take as given, and what depends on each piece.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use itertools::Itertools;
use refrain_diagnostics::Span;
use refrain_ir::{DefId, ExprKind, Hidden, Node, Program, Type, TypeId};
use rustc_hash::FxHashMap;

use super::contract::hidden;
use super::declaration::excerpt;
use super::project::Mapper;
use super::{Id, Reference, Support, Trust, TrustKind};

/// A piece of trust, where it is written.
pub struct Source {
    kind: TrustKind,
    span: Span,
    definition: DefId,
    /// What is taken to hold.
    ty: Option<TypeId>,
}

impl Mapper<'_> {
    /// The library's trust is left out unless the user's code reaches it. Ids start at `first_id`.
    pub fn trust(&mut self, sources: Vec<(Source, Support)>, first_id: Id) -> Vec<Trust> {
        if sources.is_empty() {
            return Vec::new();
        }
        let (program, users) = (&self.analysis.program, self.users());
        let rows = self.rows.iter().enumerate();
        let rows = rows.filter_map(|(at, row)| Some((self.definition_of(row.meaning)?, at)));
        let rows_of = rows.into_group_map();

        let mut found = Vec::new();
        for (source, support) in sources {
            let reached = reach(&users, source.definition);
            let rows: Vec<usize> =
                reached.iter().flat_map(|id| rows_of.get(id)).flatten().copied().sorted().collect();
            let mut dependents: IndexMap<String, Option<Id>> = rows
                .iter()
                .map(|&at| (self.rows[at].item.name.clone(), Some(self.rows[at].item.id)))
                .collect();
            let written = reached.iter().filter(|&&id| {
                let definition = &program[id];
                let runs = |it| hidden(program, it).is_none();
                let is_own = !definition.library
                    && definition.original.is_none()
                    && !definition.is_inclusion;
                is_own && (!definition.names.is_empty() || definition.bindings().iter().any(runs))
            });
            for name in written.flat_map(|&id| self.names_of(id)) {
                dependents.entry(name).or_default();
            }
            if dependents.is_empty() && program[source.definition].library {
                continue;
            }
            let shown =
                rows_of.get(&source.definition).filter(|_| source.kind == TrustKind::Interface);
            let name = shown.map_or_else(
                || self.names_of(program.first_original(source.definition)).join(", "),
                |rows| self.rows[rows[0]].item.name.clone(),
            );
            let (id, place) = (first_id + found.len(), self.place(source.span));
            let label = format!("{} at {place}", source.kind.word());
            for at in rows {
                self.rows[at].item.trusts.push(Reference { name: label.clone(), id: Some(id) });
            }
            found.push(Trust {
                id,
                kind: source.kind,
                name,
                place,
                text: excerpt(&self.analysis.sources, source.span, &[]),
                claims: self.claims(&source),
                support,
                dependents: dependents
                    .into_iter()
                    .map(|(name, id)| Reference { name, id })
                    .collect(),
            });
        }
        found
    }

    /// Each piece of trust in order of position, with what its claim rests on.
    pub fn trust_sources(&mut self) -> Vec<(Source, Support)> {
        let program = &self.analysis.program;
        let sources = program.definitions().flat_map(|(id, _)| sources_in(program, id));
        let with_support = |source: Source| {
            let support = self.support(source.ty.into_iter().map(Node::Type).collect(), None);
            (source, support)
        };
        sources.sorted_by_key(|source| source.span).map(with_support).collect()
    }

    /// The definitions that each passes its status to, by the verifier's own rule.
    fn users(&self) -> FxHashMap<DefId, Vec<DefId>> {
        let program = &self.analysis.program;
        let mut users: FxHashMap<DefId, Vec<DefId>> = FxHashMap::default();
        for (id, definition) in program.definitions() {
            let lemmas = self.analysis.verdict(id).into_iter().flat_map(|it| &it.lemmas_used);
            (program.dependencies(id).into_iter())
                .chain(definition.original)
                .chain(program.promised_lemmas(id))
                .chain(lemmas.copied())
                .for_each(|used| users.entry(used).or_default().push(id));
        }
        users
    }

    fn claims(&self, source: &Source) -> Vec<String> {
        let (program, sources) = (&self.analysis.program, &self.analysis.sources);
        let ty = source.ty.filter(|_| source.kind == TrustKind::Assume);
        let nodes = ty.into_iter().flat_map(|ty| program.descendants(Node::Type(ty)));
        let claim = |node| match node {
            Node::Type(ty) if let Type::Refined(it) = program[ty] => {
                let predicate = excerpt(sources, program[it.predicate].span, &[]);
                let binder = &program[it.binder];
                let shape = refrain_typing::show_shape(program, binder.shape);
                Some(format!("{{{} : {shape} | {predicate}}}", binder.name))
            }
            _ => None,
        };
        nodes.filter_map(claim).unique().collect()
    }
}

fn sources_in(program: &Program, definition: DefId) -> Vec<Source> {
    let is_trusted = |id: DefId| {
        program[id].bindings().iter().any(|it| matches!(hidden(program, it), Some(Hidden::Trusted)))
    };
    let whole = |kind| {
        let ty = program[definition].bindings()[0].annotation;
        vec![Source { kind, span: program[definition].span, definition, ty }]
    };
    let assumption = |node| match node {
        Node::Expr(id) if let ExprKind::Assume { ty, .. } = program[id].kind => Some(Source {
            kind: TrustKind::Assume,
            span: program[id].span,
            definition,
            ty: Some(ty),
        }),
        _ => None,
    };
    match program[definition].original {
        None if is_trusted(definition) => whole(TrustKind::Axiom),
        None => program.descendants(Node::Definition(definition)).filter_map(assumption).collect(),
        Some(original) if is_trusted(definition) && !is_trusted(original) => {
            whole(TrustKind::Interface)
        }
        Some(_) => Vec::new(),
    }
}

/// A definition, and all that use it.
fn reach(users: &FxHashMap<DefId, Vec<DefId>>, start: DefId) -> BTreeSet<DefId> {
    let (mut pending, mut reached) = (vec![start], BTreeSet::from([start]));
    while let Some(id) = pending.pop() {
        pending.extend(users.get(&id).into_iter().flatten().filter(|&&user| reached.insert(user)));
    }
    reached
}
