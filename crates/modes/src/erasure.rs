//! Where real code meets ghost values, for a compiler that has to keep the program well typed.

use refrain_ir::{ExprId, VarId};
use rustc_hash::FxHashSet;

#[derive(Clone, Default)]
pub struct Erasure {
    /// The expressions of real code whose value is ghost.
    pub values: FxHashSet<ExprId>,
    /// The arguments of ghost parameters, and the bodies of functions with a ghost result.
    pub unread: FxHashSet<ExprId>,
    pub parameters: FxHashSet<VarId>,
}
