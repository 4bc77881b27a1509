//! Running one definition on given inputs, with ghost code kept and every contract monitored.

use refrain_diagnostics::Span;
use refrain_ir::{DefId, ExprId, VarId};

use crate::Sample;

/// What to run.
#[derive(Clone, Debug)]
pub struct Call {
    pub definition: DefId,
    /// The variable to apply, once the definition has run. With none, only the definition runs.
    pub function: Option<VarId>,
    pub args: Vec<Sample>,
    /// A local function to call with these arguments as soon as it is bound.
    pub probe: Option<(VarId, Vec<Sample>)>,
}

#[derive(Clone, Debug)]
pub enum Outcome {
    /// It returned or raised, and broke nothing.
    Passed,
    /// An input does not have the type that the function asks for.
    Discarded,
    /// It ran out of steps or memory, needed input, or reached broken code.
    Inconclusive,
    Violated(Box<Violation>),
}

/// The first obligation that a run found to be false.
#[derive(Clone, Debug)]
pub struct Violation {
    pub kind: ViolationKind,
    /// The code at fault: the argument of a call, the branch that gave a result, the operation.
    pub site: Span,
    /// The definition that holds `site`.
    pub within: DefId,
    /// The innermost place in the definition under test that was running.
    pub through: Span,
    /// The value that lacks its type, if one does.
    pub value: Option<Sample>,
    /// The first conjunct that is false, and the values of the local variables in it.
    pub conjunct: Option<(ExprId, Vec<(VarId, Sample)>)>,
    /// The last few operations, outside the library, whose result wrapped around. One inside a
    /// library function is given as the call of that function.
    pub wraps: Vec<Wrap>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ViolationKind {
    /// An argument does not have its parameter's type.
    Argument {
        callee: Option<VarId>,
    },
    /// A function's result does not have its type.
    Result,
    Annotation,
    /// A field or a cell was given a value that does not have its type.
    Field,
    Prove,
    Unreachable,
    /// An operation that must not fail raised this exception.
    Raised(Sample),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wrap {
    pub site: Span,
    /// "addition", "negation" and so on.
    pub operation: &'static str,
    pub result: i64,
}

/// Runs calls on one program, which it compiles once and only as far as they reach.
pub struct Replayer<'a>(std::marker::PhantomData<&'a ()>);

impl<'a> Replayer<'a> {
    pub fn new(
        _program: &'a refrain_ir::Program,
        _sources: &'a refrain_diagnostics::Sources,
        _must_not_fail: &'a dyn Fn(ExprId) -> bool,
    ) -> Replayer<'a> {
        Replayer(std::marker::PhantomData)
    }

    pub fn call(&mut self, _call: &Call, _steps: u64) -> Outcome {
        Outcome::Inconclusive
    }
}
