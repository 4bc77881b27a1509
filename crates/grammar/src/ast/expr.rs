//! Expressions and bindings.

use super::{
    ArgumentLabel, Attribute, ConstructorDeclaration, Literal, Modes, ModuleExpr, Name, Path,
    Pattern, Type, TypeBinder,
};
use refrain_diagnostics::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Error,
    Literal(Literal),
    Variable(Path),
    /// Several arguments are one tuple: `a :: b` is `::` applied to `(a, b)`.
    Construct(Path, Option<Box<Expr>>),
    /// Operators too, `&&`, `||`, `:=` and `!` among them. Prefix `-` is `~-`, and `-.` is `~-.`.
    Apply(Box<Expr>, Vec<Argument>),
    Fun(Box<Function>),
    /// `function p -> e | …`
    Function(Vec<Case>),
    /// `let refine_ x = e` too, which means the same.
    Let(Bindings, Box<Expr>),
    /// `let mutable x = e in body`
    LetMutable(Box<Binding>, Box<Expr>),
    /// No name is `let module _ = …`.
    LetModule(Option<Name>, Box<ModuleExpr>, Box<Expr>),
    LetException(Box<ConstructorDeclaration>, Box<Expr>),
    /// `let open M in e` and `M.(e)`.
    Open(Box<ModuleExpr>, Box<Expr>),
    Match(Box<Expr>, Vec<Case>),
    Try(Box<Expr>, Vec<Case>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    /// Two or more.
    Sequence(Vec<Expr>),
    While {
        attributes: Vec<Attribute>,
        condition: Box<Expr>,
        body: Box<Expr>,
    },
    For(Box<ForLoop>),
    /// Two or more.
    Tuple(Vec<Expr>),
    /// `[]` too.
    List(Vec<Expr>),
    Array(Vec<Expr>),
    Iarray(Vec<Expr>),
    /// `{ base with l = e; … }`. A pun `{ M.x }` is given as `{ M.x = x }`.
    Record {
        base: Option<Box<Expr>>,
        fields: Vec<(Path, Expr)>,
    },
    Field(Box<Expr>, Path),
    SetField(Box<Expr>, Path, Box<Expr>),
    Index {
        kind: IndexKind,
        subject: Box<Expr>,
        index: Box<Expr>,
    },
    SetIndex {
        kind: IndexKind,
        subject: Box<Expr>,
        index: Box<Expr>,
        value: Box<Expr>,
    },
    /// `x <- e`
    Assign(Name, Box<Expr>),
    /// `(e : t @ modes)`, where either part may be missing.
    Annotated(Box<Expr>, Option<Box<Type>>, Modes),
    /// `(e : from :> to)`
    Coerce {
        value: Box<Expr>,
        from: Option<Box<Type>>,
        to: Box<Type>,
    },
    /// `a === b`
    LogicalEqual(Box<Expr>, Box<Expr>),
    /// `p ==> q`
    Implies(Box<Expr>, Box<Expr>),
    Quantified(Quantifier, Vec<QuantifiedVariable>, Box<Expr>),
    /// A keyword that takes one expression, such as `assert e` or `ghost_ e`.
    Keyword(Keyword, Box<Expr>),
    /// `unreachable_ ()`, and the `.` of a refutation case.
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Assert,
    Ghost,
    Assume,
    Refine,
    Prove,
    Stack,
    Exclave,
    Borrow,
    Local,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IndexKind {
    /// `a.(i)`
    Array,
    /// `s.[i]`
    String,
    /// `a.:(i)`
    Iarray,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Forall,
    Exists,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QuantifiedVariable {
    pub name: Name,
    pub annotation: Option<Type>,
}

/// A pun `~x` is given as `~x:x`.
#[derive(Clone, Debug, PartialEq)]
pub struct Argument {
    pub label: ArgumentLabel,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ForLoop {
    pub attributes: Vec<Attribute>,
    pub index: Pattern,
    pub from: Expr,
    pub to: Expr,
    pub downward: bool,
    pub body: Expr,
}

/// What follows `fun`, or the name in a binding: `parameters : result @ result_modes = body`.
#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    /// Empty only in a binding of a value. It may hold nothing but `(type a)`.
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
    pub result_modes: Modes,
    pub body: Expr,
}

impl Function {
    /// The body, if it takes further parameters of this function: no annotation of a result comes between.
    pub fn continuation(&self) -> Option<&ExprKind> {
        let is_annotated = self.result.is_some() || !self.result_modes.is_empty();
        Some(&self.body.kind)
            .filter(|it| !is_annotated && matches!(it, ExprKind::Fun(_) | ExprKind::Function(_)))
    }

    /// Its parameters with those of each `fun` that continues it, and the last of these functions.
    pub fn merged(&self) -> (Vec<&Parameter>, &Function) {
        let (mut parameters, mut last) = (Vec::from_iter(&self.parameters), self);
        while let Some(ExprKind::Fun(inner)) = last.continuation() {
            parameters.extend(&inner.parameters);
            last = inner;
        }
        (parameters, last)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub kind: ParameterKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ParameterKind {
    Value(Box<ValueParameter>),
    /// `(type a)`; `(type a b)` gives two parameters.
    Type(TypeBinder),
}

/// `?label:(pattern : annotation @ modes = default)`. The outermost annotation and modes are
/// taken off the pattern. A pun `~x` is given as `~x:x`.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueParameter {
    pub label: ArgumentLabel,
    pub pattern: Pattern,
    pub annotation: Option<Type>,
    pub modes: Modes,
    pub default: Option<Expr>,
}

/// `let [rec] … and …`
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings {
    pub recursive: bool,
    pub bindings: Vec<Binding>,
}

/// `let (pattern @ modes) parameters : result @ result_modes = body [@@attributes]`
///
/// With no parameters, `function.result` is the type of the value, however it was written
/// (`let x : t = …`, `let (x : t) = …`), and all the modes are in `modes`.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// A variable, if there are parameters.
    pub pattern: Pattern,
    pub modes: Modes,
    pub function: Function,
    /// Those after the keyword, then those after the body.
    pub attributes: Vec<Attribute>,
    /// From `let` or `and` to the last attribute.
    pub span: Span,
}
