//! Which lists are in memory, and so have fewer than 2^60 elements.
//!
//! Erased code can build a list of any length, and give it to any total function. So a list counts
//! only if it is real, and nothing asks the function around it to be total.

use refrain_diagnostics::deep;
use refrain_ir::{DefId, ExprId, Program, Shape, ShapeId, VarId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::check::{Checker, Region, Value};
use crate::totality::{Risk, Totality};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holder {
    Expr(ExprId),
    Var(VarId),
}

#[derive(Clone, Default)]
pub struct Lists {
    /// Whether a definition, or one that it uses, takes the length of a list. No other is noted.
    measuring: FxHashMap<DefId, bool>,
    /// The real lists, each with the innermost lambda around it.
    real: FxHashMap<Holder, Option<ExprId>>,
    /// The lambdas that have to be total.
    pub(crate) demanded: FxHashSet<ExprId>,
    is_noting: bool,
    pub(crate) enclosing: Option<ExprId>,
}

/// Whether it is the library's `List.length` or `List.size`.
pub fn counts_elements(program: &Program, var: VarId) -> bool {
    matches!(program[var].name.as_str(), "List.length" | "List.size")
        && program[var].definition.is_some_and(|id| {
            program[id].library && program[id].original.is_none() && !program.is_hidden(var)
        })
}

/// The library's proofs are not made again in each run, so nothing would show that one had made its
/// function partial. `Array.of_list` has effects in any case.
fn may_use_bound(program: &Program, definition: DefId) -> bool {
    let mut own = program.defined_vars(definition);
    !program[definition].library || own.any(|var| program[var].name == "Array.of_list")
}

impl Lists {
    pub fn is_in_memory(&self, holder: Holder) -> bool {
        let is_free =
            |lambda: &Option<ExprId>| lambda.is_none_or(|it| !self.demanded.contains(&it));
        self.real.get(&holder).is_some_and(is_free)
    }

    /// Whether the bound could matter to the proof of a definition.
    pub fn concern(&self, program: &Program, definition: DefId) -> bool {
        may_use_bound(program, definition) && self.measuring.get(&definition) == Some(&true)
    }

    pub(crate) fn begin(&mut self, program: &Program, definition: DefId) {
        self.is_noting = may_use_bound(program, definition) && self.measures(program, definition);
    }

    fn measures(&mut self, program: &Program, id: DefId) -> bool {
        if let Some(&known) = self.measuring.get(&id) {
            return known;
        }
        self.measuring.insert(id, false);
        let mut own = program.defined_vars(id);
        let measures = own.any(|var| counts_elements(program, var))
            || program.dependencies(id).into_iter().any(|it| deep(|| self.measures(program, it)));
        self.measuring.insert(id, measures);
        measures
    }
}

impl Checker<'_> {
    pub fn note_list(&mut self, holder: Holder, shape: ShapeId, value: &Value) {
        let (program, lists) = (self.program, &mut self.modes.lists);
        if lists.is_noting
            && self.region == Region::Real
            && value.ghost.is_none()
            && matches!(program[shape], Shape::Named(decl, _) if decl == program.builtins.list)
        {
            lists.real.insert(holder, lists.enclosing);
        }
    }

    /// What lets a demand for totality find this lambda, here or from a later definition.
    pub fn risk_of_bound(&mut self, lambda: ExprId) -> Totality {
        match self.modes.lists.is_noting {
            true => self.modes.ledger.risk(Risk::ListBound(lambda)),
            false => Totality::default(),
        }
    }
}
