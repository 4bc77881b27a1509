//! Expressions and patterns.

use std::sync::Arc;

use la_arena::Idx;
use num_bigint::BigInt;
use refrain_diagnostics::Span;
use smol_str::SmolStr;

use crate::{ConstructorId, DefId, Modes, Primitive, ShapeId, TypeId, TypeVarId};

pub type ExprId = Idx<Expr>;
pub type PatternId = Idx<Pattern>;
pub type VarId = Idx<Var>;

/// One binding occurrence of a name.
#[derive(Clone, Debug)]
pub struct Var {
    /// As a user's file would write it: `x`, `+`, `List.map`. Empty if elaboration made it up.
    pub name: SmolStr,
    pub span: Span,
    pub shape: ShapeId,
    /// The variables that were generalised. Each use gives one shape for each.
    pub generics: Vec<TypeVarId>,
    /// The type that uses see, for a variable that is top-level, generalised or recursive, or
    /// that names a primitive. It is only a claim: the value is checked against it.
    pub declared: Option<TypeId>,
    /// The top-level definition that binds it. Absent for a local variable or a primitive.
    pub definition: Option<DefId>,
}

/// A use of a variable.
///
/// Inside its own recursive group a variable has no `shapes`, unless its annotation is explicitly
/// polymorphic; its generics then stand for themselves.
#[derive(Clone, Debug)]
pub struct Instance {
    pub var: VarId,
    pub shapes: Vec<ShapeId>,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub shape: ShapeId,
    pub span: Span,
}

/// Wherever a node has a list of operands, they run right to left.
#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(Constant),
    Var(Instance),
    /// Always has all its arguments. `external` is the declaration that gives its type.
    Primitive {
        op: Primitive,
        external: Instance,
        args: Vec<ExprId>,
    },
    /// The callee runs after the arguments, and may take fewer or more of them at once.
    Apply {
        callee: ExprId,
        args: Vec<ExprId>,
    },
    Lambda(Lambda),
    Let {
        binding: Box<Binding>,
        body: ExprId,
    },
    /// Each binding has a variable for a pattern and a lambda for a value.
    LetRec {
        bindings: Vec<Binding>,
        body: ExprId,
    },
    /// Each evaluation makes a new exception.
    LetException {
        constructor: ConstructorId,
        body: ExprId,
    },
    /// Runs left to right, and has the value of the last.
    Sequence(Vec<ExprId>),
    If {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Runs `right` only if `left` does not decide the result.
    Connective {
        op: Connective,
        left: ExprId,
        right: ExprId,
    },
    /// `handlers` catch what `scrutinee` raises.
    Match {
        scrutinee: ExprId,
        cases: Vec<Case>,
        handlers: Vec<Case>,
        exhaustive: bool,
    },
    Try {
        body: ExprId,
        handlers: Vec<Case>,
    },
    Tuple(Vec<ExprId>),
    /// One argument for each field, in declared order. Builds records and exceptions too.
    Construct {
        constructor: ConstructorId,
        args: Vec<ExprId>,
    },
    Iarray(Vec<ExprId>),
    Array(Vec<ExprId>),
    /// For an inline record, `record` is the variant's value, known to have this constructor.
    Field {
        record: ExprId,
        constructor: ConstructorId,
        index: usize,
    },
    /// `value` runs before `record`.
    SetField {
        record: ExprId,
        constructor: ConstructorId,
        index: usize,
        value: ExprId,
    },
    While {
        condition: ExprId,
        body: ExprId,
        spec: Box<LoopSpec>,
    },
    /// `first` runs before `last`.
    For {
        index: VarId,
        first: ExprId,
        last: ExprId,
        upward: bool,
        body: ExprId,
        spec: Box<LoopSpec>,
    },
    /// `(value : ty @ modes)` or `(value :> ty)`.
    Annotated {
        value: ExprId,
        ty: Option<TypeId>,
        modes: Modes,
    },
    /// `left === right`.
    Same {
        left: ExprId,
        right: ExprId,
    },
    /// `forall_` or `exists_`.
    Quantified(crate::Quantified),
    /// `ghost_ e`.
    Ghost(ExprId),
    /// `prove_ p`.
    Prove(ExprId),
    Assert(ExprId),
    /// `assume_ value`, with the type that its context gives it.
    Assume {
        value: ExprId,
        ty: TypeId,
    },
    /// `unreachable_ ()`.
    Unreachable,
    /// `true`, and makes the defining equation of this call known. The contract of `f_def`.
    Unfold(ExprId),
    /// A value of which only the annotation and modes of its binding are known.
    Hidden(Hidden),
    /// Code with an error that is already reported.
    Error,
}

impl ExprKind {
    pub fn loop_spec(&self) -> Option<&LoopSpec> {
        match self {
            ExprKind::While { spec, .. } | ExprKind::For { spec, .. } => Some(spec),
            _ => None,
        }
    }
}

/// The attributes of a loop. Those of a `for` see its index.
#[derive(Clone, Debug, Default)]
pub struct LoopSpec {
    pub invariants: Vec<ExprId>,
    /// The components of `[@decreases]`.
    pub measure: Vec<ExprId>,
}

impl LoopSpec {
    pub fn parts(&self) -> impl Iterator<Item = &ExprId> {
        self.invariants.iter().chain(&self.measure)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Hidden {
    /// Behind a signature stands this variable, which is checked against the same type. Its shape
    /// has the representations of the signature's abstract types.
    Sealed(ExprId),
    /// A `val` of a signature that nothing implements, such as a functor's parameter. It never runs.
    Declared,
    /// An axiom that the project lists, or a `val` of an interface that is taken on trust.
    Trusted,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Unit,
    Bool(bool),
    Int(i64),
    Bigint(BigInt),
    Char(u8),
    /// The bits of an `f64`.
    Float(u64),
    String(Arc<[u8]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connective {
    And,
    Or,
    Implies,
}

#[derive(Clone, Debug)]
pub struct Lambda {
    /// Never empty. A pattern or a default is a `Match` or a `Let` in the body.
    pub parameters: Vec<VarId>,
    /// One `Type::Arrow` for each parameter, whose binder it is, and then the result. What has no
    /// annotation is `Type::Inferred`.
    pub signature: TypeId,
    pub body: ExprId,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub pattern: PatternId,
    /// The type written for the whole value, as in `let x : t = …` and `let (x : t) = …`.
    pub annotation: Option<TypeId>,
    /// `[@def]` counts as `total`.
    pub modes: Modes,
    pub value: ExprId,
    /// Whether the pattern matches every value.
    pub exhaustive: bool,
    /// `[@opaque]`.
    pub opaque: bool,
    /// `[@@auto]`.
    pub auto: bool,
    /// `[@@budget]`, or 1.
    pub budget: u8,
    /// `[@@terminates]`.
    pub terminates: bool,
    /// The components of `[@@decreases]`, over the parameters in the function's spine.
    pub measure: Vec<ExprId>,
    pub raises: Option<Box<crate::Raises>>,
    pub cost: Option<Box<crate::Cost>>,
}

impl Binding {
    /// Whether it has a `[@@raises]` or a `[@@cost]`.
    pub fn claims_of_calls(&self) -> bool {
        self.raises.is_some() || self.cost.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    pub pattern: PatternId,
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub shape: ShapeId,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Any,
    /// `inner as var`, or the variable alone.
    Bind {
        var: VarId,
        inner: Option<PatternId>,
    },
    Constant(Constant),
    /// Both ends are included.
    CharRange(u8, u8),
    Tuple(Vec<PatternId>),
    /// One pattern for each field, in declared order.
    Construct {
        constructor: ConstructorId,
        fields: Vec<PatternId>,
    },
    Iarray(Vec<PatternId>),
    Array(Vec<PatternId>),
    /// Both sides bind the same `VarId`s. The left one is tried first.
    Or(PatternId, PatternId),
    Annotated {
        inner: PatternId,
        ty: TypeId,
    },
}
