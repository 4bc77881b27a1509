//! `[@@auto]` lemmas: where each is in force, and what it speaks of.

use crate::{DefId, ExprKind, Hidden, Instance, Node, Program, TypeId, VarId};

impl Program {
    /// The `[@@auto]` lemmas that the proof of a definition may use, in order of their ids.
    pub fn lemmas_in_scope(&self, definition: DefId) -> &[VarId] {
        self.lemma_scopes.get(&definition).map_or(&[], |lemmas| lemmas)
    }

    /// Whether it is a `val` that nothing implements, such as one of a functor's parameter.
    pub fn is_declared(&self, var: VarId) -> bool {
        self.top_level_binding(var).is_some_and(|binding| {
            matches!(self[binding.value].kind, ExprKind::Hidden(Hidden::Declared))
        })
    }

    /// For a copy of a functor's body: the argument's proofs of the automatic lemmas that it was
    /// promised, and the copies of the body's own. The original's proof may have used any of them
    /// without naming it.
    pub fn promised_lemmas(&self, copy: DefId) -> Vec<DefId> {
        let Some(original) = self[copy].original else { return Vec::new() };
        let new = self.lemmas_in_scope(copy).iter();
        let new = new.filter(|it| self.lemmas_in_scope(original).binary_search(it).is_err());
        new.filter_map(|&lemma| self[lemma].definition)
            .filter(|&id| self[id].is_inclusion || self[id].original.is_some())
            .collect()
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
