//! `[@@raises]`: which exceptions may escape a definition, and when.

use refrain_diagnostics::Span;

use crate::{Binding, ExprId, Node, PatternId, Program, VarId};

#[derive(Clone, Debug)]
pub struct Raises {
    /// That of the attribute.
    pub span: Span,
    /// The first that matches an exception decides. One that none matches must not escape.
    pub cases: Vec<RaisesCase>,
    /// For a function that is not written with the parameters of the claim: a lambda that has them,
    /// and that applies the value to them, or is hidden if the value is. It never runs.
    pub stand_in: Option<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct RaisesCase {
    pub pattern: PatternId,
    /// Over the claim's parameters and the pattern's variables.
    pub condition: Option<ExprId>,
}

impl Raises {
    pub fn conditions(&self) -> impl Iterator<Item = ExprId> + '_ {
        self.cases.iter().filter_map(|case| case.condition)
    }

    /// What was written: each pattern, and then its condition.
    pub fn nodes(&self) -> impl Iterator<Item = Node> + '_ {
        self.cases.iter().flat_map(|case| {
            std::iter::once(Node::Pattern(case.pattern)).chain(case.condition.map(Node::Expr))
        })
    }
}

impl Program {
    /// The code that a binding's claim is about. If it is a function, the claim is about its calls.
    pub fn claimed(&self, binding: &Binding) -> ExprId {
        binding.raises.as_ref().and_then(|raises| raises.stand_in).unwrap_or(binding.value)
    }

    /// The claim of a top-level variable.
    pub fn raises(&self, var: VarId) -> Option<&Raises> {
        self.top_level_binding(var)?.raises.as_deref()
    }

    /// A call with fewer arguments than these raises nothing.
    pub fn claim_parameters(&self, binding: &Binding) -> Vec<VarId> {
        self.spine(self.claimed(binding)).0
    }

    /// Whether it is a library function that rejects some arguments, and is total on the others.
    pub fn is_guarded(&self, binding: &Binding) -> bool {
        let definition = || self[self.bound_var(binding)?].definition;
        binding.raises.is_some() && definition().is_some_and(|id| self[id].library)
    }
}
