//! What stands between a piece of code and being total.

use la_arena::{Arena, Idx};
use refrain_diagnostics::Span;
use refrain_ir::{ExprId, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

/// The default is total. Joining two takes constant time, so long functions cost no more per line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Totality {
    /// It is partial, for this reason.
    pub flaw: Option<Idx<Flaw>>,
    /// It is only as total as this parameter: the outermost one, if it uses several.
    pub parameter: Option<ParameterUse>,
    /// It is total only if these are settled.
    pub risk: Option<Idx<Risk>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ParameterUse {
    /// How many parameters were in scope before this one.
    pub level: usize,
    pub var: VarId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum Flaw {
    /// The words complete "… because it".
    Effect(Span, &'static str),
    /// Every recursive call has the same arguments as its caller, and this is the first.
    Repetition(Span),
    /// A use of a variable that has a flaw.
    Use(Span, VarId, Idx<Flaw>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Risk {
    /// An operation that raises, or a recursion that may not end, unless its obligation holds.
    Operation(ExprId),
    /// A use of a top-level value that has risks of its own.
    Global(Span, VarId),
    /// A use of a local value that has this risk.
    Local(Span, VarId, Idx<Risk>),
    /// A use of a function in its own body, or a read of a tracked variable, before its totality is known.
    Recursive(Span, VarId),
    /// A lambda whose proof may use the bound on lists in memory, unless it is asked to be total.
    ListBound(ExprId),
    Both(Idx<Risk>, Idx<Risk>),
}

/// The proofs that a value's totality rests on.
#[derive(Debug, Default)]
pub struct Conditions {
    /// Each must be safe.
    pub operations: Vec<ExprId>,
    /// Each must be total. With the place where it is used.
    pub globals: Vec<(VarId, Span)>,
}

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    pub flaws: Arena<Flaw>,
    pub risks: Arena<Risk>,
    /// What each `Risk::Recursive` turned out to mean.
    pub recursive: FxHashMap<VarId, Totality>,
}

impl Ledger {
    pub fn flaw(&mut self, flaw: Flaw) -> Totality {
        Totality { flaw: Some(self.flaws.alloc(flaw)), ..Totality::default() }
    }

    pub fn risk(&mut self, risk: Risk) -> Totality {
        Totality { risk: Some(self.risks.alloc(risk)), ..Totality::default() }
    }

    pub fn join(&mut self, a: Totality, b: Totality) -> Totality {
        let risk = match (a.risk, b.risk) {
            (Some(a), Some(b)) if a != b => Some(self.risks.alloc(Risk::Both(a, b))),
            (a, b) => a.or(b),
        };
        let parameter = a.parameter.into_iter().chain(b.parameter).min_by_key(|used| used.level);
        Totality { flaw: a.flaw.or(b.flaw), parameter, risk }
    }

    pub fn conditions(&self, root: Totality, parameters_are_total: bool) -> Option<Conditions> {
        let possible = |totality: Totality| {
            totality.flaw.is_none() && (parameters_are_total || totality.parameter.is_none())
        };
        possible(root).then_some(())?;
        let mut found = Conditions::default();
        let (mut pending, mut seen) = (Vec::from_iter(root.risk), FxHashSet::default());
        while let Some(risk) = pending.pop() {
            if !seen.insert(risk) {
                continue;
            }
            match self.risks[risk] {
                Risk::Operation(operation) => found.operations.push(operation),
                Risk::Global(span, var) => found.globals.push((var, span)),
                Risk::Local(_, _, inner) => pending.push(inner),
                Risk::Recursive(_, var) => {
                    let whole = *self.recursive.get(&var)?;
                    possible(whole).then_some(())?;
                    pending.extend(whole.risk);
                }
                Risk::ListBound(_) => {}
                Risk::Both(a, b) => pending.extend([b, a]),
            }
        }
        Some(found)
    }
}
