//! `[@@raises]`: which exceptions may escape a definition, and when.

use refrain_diagnostics::{FileId, Span};

use crate::{Binding, ConstructorId, DefId, ExprId, Node, PatternId, PatternKind, Program, VarId};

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

/// One of the sides of the or-patterns at the top of a pattern for exceptions.
#[derive(Clone, Default)]
pub struct Alternative {
    /// With none, it matches every exception.
    pub constructor: Option<ConstructorId>,
    pub fields: Vec<PatternId>,
    /// The variables for the whole exception.
    pub names: Vec<VarId>,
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

    /// Whether it is top-level in the library, where a claim leaves out what callbacks raise.
    pub fn is_library(&self, binding: &Binding) -> bool {
        self.bound_var(binding).is_some_and(|var| self.is_library_var(var))
    }

    /// Whether it is a library function whose claim says which arguments it rejects. Unless it has
    /// an effect, it is total on the others.
    pub fn is_guarded(&self, binding: &Binding) -> bool {
        let is_on_arguments = |case: &RaisesCase| {
            case.condition.is_some() && self.bound_vars(case.pattern).is_empty()
        };
        binding.raises.as_ref().is_some_and(|raises| {
            !raises.cases.is_empty() && raises.cases.iter().all(is_on_arguments)
        }) && self.lambda(binding.value).is_some()
            && self.is_library(binding)
    }

    pub fn alternatives(&self, pattern: PatternId) -> Vec<Alternative> {
        let (mut found, mut pending) = (Vec::new(), vec![(pattern, Vec::new())]);
        while let Some((id, mut names)) = pending.pop() {
            match &self[id].kind {
                PatternKind::Or(left, right) => {
                    pending.extend([(*right, names.clone()), (*left, names)])
                }
                PatternKind::Annotated { inner, .. } => pending.push((*inner, names)),
                PatternKind::Bind { var, inner } => {
                    names.push(*var);
                    match inner {
                        Some(inner) => pending.push((*inner, names)),
                        None => found.push(Alternative { names, ..Alternative::default() }),
                    }
                }
                PatternKind::Construct { constructor, fields } => found.push(Alternative {
                    constructor: Some(*constructor),
                    fields: fields.clone(),
                    names,
                }),
                _ => found.push(Alternative { names, ..Alternative::default() }),
            }
        }
        found
    }

    /// The constructors that a claim names, and `None` if it has a case for all the others.
    pub fn named_exceptions(&self, raises: &Raises) -> Vec<Option<ConstructorId>> {
        let alternatives = raises.cases.iter().flat_map(|case| self.alternatives(case.pattern));
        let named: indexmap::IndexSet<_> = alternatives.map(|it| it.constructor).collect();
        named.into_iter().collect()
    }

    pub fn is_local_exception(&self, id: ConstructorId) -> bool {
        self[id].definition.is_none() && self[id].span != Span::default()
    }

    /// The file in which what functions raise is inferred, for the claims of a definition.
    pub fn home(&self, id: DefId) -> FileId {
        let included = self[id].bindings().first().filter(|_| self[id].is_inclusion);
        let found =
            included.and_then(|it| self.mentions(Node::Expr(it.value)).vars.first().copied());
        let owner = found.and_then(|var| self[var].definition).filter(|&it| !self[it].library);
        self[owner.unwrap_or(id)].span.file
    }
}
