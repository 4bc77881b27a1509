//! Which definitions must have run before one can.

use std::collections::BTreeSet;

use refrain_ir::{DefId, DefinitionKind, ExprKind, Node, Program};

/// A definition, all that it needs, and the earlier code that may have changed their state.
pub(super) fn reached(program: &Program, definition: DefId) -> BTreeSet<DefId> {
    let (mut reached, mut pending) = (BTreeSet::new(), vec![definition]);
    while !pending.is_empty() {
        while let Some(next) = pending.pop() {
            if reached.insert(next) {
                pending.extend(needs(program, next));
            }
        }
        pending = writers(program, &reached, definition);
    }
    reached
}

/// The definitions that one names, and those in the contracts of the externals that it uses.
fn needs(program: &Program, definition: DefId) -> Vec<DefId> {
    let mut found = program.dependencies(definition);
    for node in program.descendants(Node::Definition(definition)) {
        if let Node::Expr(id) = node
            && let ExprKind::Primitive { external, .. } = &program[id].kind
            && let Some(ty) = program[external.var].declared
        {
            let mentions = program.mentions(Node::Type(ty));
            found.extend(mentions.vars.iter().filter_map(|&var| program[var].definition));
            found.extend(mentions.decls.iter().filter_map(|&decl| program[decl].definition));
        }
    }
    found
}

/// The other definitions that run before `last`, and can get at mutable data of the `reached` ones.
fn writers(program: &Program, reached: &BTreeSet<DefId>, last: DefId) -> Vec<DefId> {
    let holds_state = |&id: &DefId| {
        let is_mutable =
            |node| matches!(node, Node::Expr(it) if program.contents(program[it].shape).mutable);
        id < last
            && runs_code(program, id)
            && program.descendants(Node::Definition(id)).any(is_mutable)
    };
    let mut sharing: BTreeSet<_> = reached.iter().copied().filter(holds_state).collect();
    let Some(&first) = sharing.first() else { return Vec::new() };
    let files: Vec<_> = reached.iter().map(|&id| program[id].span.file).collect();
    for (id, _) in program.definitions().filter(|&(id, _)| first < id && id < last) {
        if program.dependencies(id).iter().any(|used| sharing.contains(used)) {
            sharing.insert(id);
        }
    }
    let is_linked = |&id: &DefId| files.contains(&program[id].span.file);
    sharing
        .difference(reached)
        .copied()
        .filter(|&id| runs_code(program, id))
        .filter(is_linked)
        .collect()
}

/// Whether it is the user's, and does more than to make a function.
fn runs_code(program: &Program, id: DefId) -> bool {
    let definition = &program[id];
    !definition.library
        && !definition.broken
        && matches!(&definition.kind, DefinitionKind::Value(it) if program.lambda(it.value).is_none())
}
