//! `[@@auto]` lemmas: where each is in force, and what it speaks of.

use crate::{DefId, ExprKind, Instance, Node, Program, TypeId, VarId};

impl Program {
    /// The `[@@auto]` lemmas that the proof of a definition may use, in order of their ids.
    pub fn lemmas_in_scope(&self, definition: DefId) -> &[VarId] {
        self.lemma_scopes.get(&definition).map_or(&[], |lemmas| lemmas)
    }

    /// The type that a top-level function is checked against, and known by.
    pub fn statement(&self, function: VarId) -> Option<TypeId> {
        let binding = self.top_level_binding(function)?;
        let signature = self.lambda(binding.value).map(|lambda| lambda.signature);
        binding.annotation.or(signature).or(self[function].declared)
    }

    /// The uses of top-level values in a lemma's statement.
    pub fn subjects(&self, lemma: VarId) -> Vec<&Instance> {
        let nodes =
            self.statement(lemma).into_iter().flat_map(|ty| self.descendants(Node::Type(ty)));
        let global = |node| match node {
            Node::Expr(id) if let ExprKind::Var(instance) = &self[id].kind => {
                self[instance.var].definition.map(|_| instance)
            }
            _ => None,
        };
        nodes.filter_map(global).collect()
    }
}
