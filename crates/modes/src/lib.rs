//! Totality and ghostliness.
//!
//! This stage needs no solver. Where totality rests on a proof (a divisor, a missing case) it
//! records a [`Demand`], or a [`Conditions`] value, which the verifier settles when it must.

mod cells;
mod check;
mod claim;
mod comparison;
mod containers;
mod cost;
mod erasure;
mod errors;
mod expr;
mod interface;
mod lemma;
mod lists;
mod loans;
mod loops;
mod ownership;
mod pattern;
mod quantifier;
mod raises;
mod recursion;
mod runnable;
pub mod size_change;
mod termination;
mod totality;

use refrain_diagnostics::{Diagnostic, Span, working_on};
use refrain_ir::{DefId, ExprId, Program, VarId};
use rustc_hash::FxHashMap;

pub use cells::{Access, Cell, Cells, Escape};
pub use comparison::{compared, has_logical_meaning};
pub use containers::{Container, Operation};
pub use cost::FixedCosts;
pub use erasure::{Adaptation, Erasure};
pub use errors::{Link, not_total};
pub use lists::{Holder, Lists, counts_elements};
pub use loans::{Dropped, Loans, Owner};
pub use ownership::InferredModes;
pub use raises::is_plainly_safe;
pub use raises::{
    Summaries, Summary, exceptions_of, exceptions_of_primitive, exceptions_of_printing,
};
pub use recursion::RecursiveCall;
pub use totality::Conditions;
use totality::{Ledger, Totality};

/// Why some code has to be total.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Demand {
    pub cause: Cause,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// `@ total` or `[@def]` on this variable.
    Declared(VarId),
    Predicate,
    Ghost,
    /// The value goes where a type asks for a total one.
    Expected,
    /// It is used under `[@@terminates]`, and does not make that claim itself.
    Terminates,
}

/// A use, where totality is demanded, of a function that is total only if a proof says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reliance {
    pub function: VarId,
    pub used_at: Span,
    pub demand: Demand,
}

/// Why an operation that can fail has to be proved safe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safety {
    /// It stands in code that must be total, so a failing run breaks the specification.
    Demanded,
    /// It stands in an unannotated local function, so failing only makes that one partial.
    Relied(Reliance),
}

/// What the later stages need to know of modes.
#[derive(Clone, Default)]
pub struct Modes {
    pub cells: Cells,
    pub lists: Lists,
    pub loans: Loans,
    pub erasure: Erasure,
    diagnostics: FxHashMap<DefId, Vec<Diagnostic>>,
    reliances: FxHashMap<DefId, Vec<Reliance>>,
    safety: FxHashMap<ExprId, Safety>,
    calls: FxHashMap<ExprId, Totality>,
    globals: FxHashMap<VarId, Totality>,
    descents: FxHashMap<ExprId, usize>,
    recursions: FxHashMap<ExprId, Vec<RecursiveCall>>,
    has_quantifier: bool,
    /// The functions that would be guarded, but for their effects.
    unguarded: rustc_hash::FxHashSet<VarId>,
    /// Each use of a local function that is total with no proof.
    total_uses: rustc_hash::FxHashSet<ExprId>,
    ranged: rustc_hash::FxHashSet<refrain_ir::TypeVarId>,
    lemmas: FxHashMap<VarId, Vec<VarId>>,
    ledger: Ledger,
    owners: ownership::Owners,
    paused: check::Paused,
}

pub fn check(program: &Program) -> Modes {
    resume(program, Modes::default())
}

/// Goes on from the modes of a program, to which this one only adds definitions.
pub fn resume(program: &Program, earlier: Modes) -> Modes {
    let checked = earlier.paused.definitions;
    let mut checker = check::Checker::new(program, earlier);
    checker.modes.has_quantifier = program.has_quantifier();
    checker.modes.loans.are_used = program.has_handles();
    for (id, definition) in program.definitions().skip(checked) {
        working_on(definition.span, definition.name(), || checker.definition(id));
    }
    checker.pause()
}

impl Modes {
    pub fn has_quantifier(&self) -> bool {
        self.has_quantifier
    }

    /// Whether a quantifier ranges over it, so that its instances must have no refinement.
    pub fn is_ranged_over(&self, variable: refrain_ir::TypeVarId) -> bool {
        self.ranged.contains(&variable)
    }

    /// The `[@@auto]` lemmas that mention a top-level value, in scope or not.
    pub fn lemmas_about(&self, subject: VarId) -> &[VarId] {
        self.lemmas.get(&subject).map_or(&[], Vec::as_slice)
    }

    /// Of a top-level value. Nothing is inferred in a program that names no mode of ownership.
    pub fn inferred(&self, program: &Program, var: VarId) -> Option<InferredModes> {
        self.owners.inferred(program, var)
    }

    pub fn diagnostics(&self, definition: DefId) -> &[Diagnostic] {
        self.diagnostics.get(&definition).map_or(&[], Vec::as_slice)
    }

    /// The earlier functions that a definition needs to be total, and that are so only by proof.
    pub fn reliances(&self, definition: DefId) -> &[Reliance] {
        self.reliances.get(&definition).map_or(&[], Vec::as_slice)
    }

    /// For a primitive, a library call, a `match`, a `let`, `assert false` or a recursion.
    pub fn safety(&self, operation: ExprId) -> Option<Safety> {
        self.safety.get(&operation).copied()
    }

    pub fn must_not_fail(&self, operation: ExprId) -> bool {
        self.safety(operation) == Some(Safety::Demanded)
    }

    /// What it takes for a call to be total; `None` if nothing can make it so.
    pub fn call_conditions(&self, call: ExprId, parameters_are_total: bool) -> Option<Conditions> {
        self.ledger.conditions(*self.calls.get(&call)?, parameters_are_total)
    }

    /// What it takes for a top-level value to be total; `None` if nothing can make it so.
    pub fn conditions(&self, global: VarId) -> Option<Conditions> {
        self.ledger.conditions(*self.globals.get(&global)?, true)
    }

    /// The calls of the group that starts with this lambda, if only a proof can show that it ends.
    pub fn recursion(&self, lambda: ExprId) -> Option<&[RecursiveCall]> {
        self.recursions.get(&lambda).map(Vec::as_slice)
    }

    /// The position, in its spine, of the parameter that a recursive lambda takes apart.
    pub fn descent(&self, lambda: ExprId) -> Option<usize> {
        self.descents.get(&lambda).copied()
    }
}
