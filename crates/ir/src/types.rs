//! Types: the shapes that inference finds, the refined types that users write, and declarations.

use la_arena::Idx;
use refrain_diagnostics::Span;
use smol_str::SmolStr;

use crate::{DefId, ExprId, VarId};

pub type ShapeId = Idx<Shape>;
pub type TypeId = Idx<Type>;
pub type TypeVarId = Idx<TypeVar>;
pub type DeclId = Idx<Decl>;
pub type ConstructorId = Idx<Constructor>;

/// A Hindley-Milner type: no refinement, no mode and no abbreviation.
///
/// Shapes form an acyclic graph with sharing. Equal shapes need not have equal ids.
#[derive(Clone, Debug)]
pub enum Shape {
    Var(TypeVarId),
    Scalar(Scalar),
    /// The declaration is never an alias.
    Named(DeclId, Vec<ShapeId>),
    Tuple(Vec<ShapeId>),
    /// An optional parameter has an `option` shape.
    Arrow(Label, ShapeId, ShapeId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Unit,
    Bool,
    Int,
    Bigint,
    Char,
    Float,
    String,
}

#[derive(Clone, Debug)]
pub struct TypeVar {
    pub name: SmolStr,
}

/// Kept only to print types and calls; arguments are already in the order of the parameters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Label {
    #[default]
    None,
    Named(SmolStr),
    Optional(SmolStr),
}

/// A type as it is written, with refinements and modes.
#[derive(Clone, Debug)]
pub enum Type {
    /// Written with no refinement or mode of its own: a scalar, a type variable, `_`.
    Plain(ShapeId),
    /// The type of a parameter or result that has no annotation. The context may refine it.
    Inferred(ShapeId),
    /// The declaration may be an alias.
    Named(DeclId, Vec<TypeId>),
    Tuple(Vec<TypeId>),
    Arrow(Arrow),
    Refined(Refinement),
    /// `body`, with a dependent parameter fixed to a variable or a constant.
    Applied {
        parameter: VarId,
        argument: ExprId,
        body: TypeId,
    },
}

/// `{binder : base | predicate}`.
#[derive(Clone, Copy, Debug)]
pub struct Refinement {
    pub binder: VarId,
    pub base: TypeId,
    pub predicate: ExprId,
}

#[derive(Clone, Debug)]
pub struct Arrow {
    pub label: Label,
    /// In scope in `result`.
    pub binder: Option<VarId>,
    pub parameter: TypeId,
    pub parameter_modes: Modes,
    pub result: TypeId,
    pub result_modes: Modes,
}

/// The modes that were written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Modes {
    pub total: bool,
    pub ghost: bool,
    pub ownership: crate::Ownership,
    /// An annotation that says only this is `borrow_`.
    pub borrowed: bool,
}

impl Modes {
    /// A number that no other modes have.
    pub fn code(self) -> usize {
        let flags = [self.total, self.ghost, self.borrowed];
        flags.into_iter().fold(self.ownership.code(), |code, flag| 2 * code + usize::from(flag))
    }
}

#[derive(Clone, Debug)]
pub struct Decl {
    /// As a user's file would write it: `tree`, `Ghost.t`.
    pub name: SmolStr,
    pub span: Span,
    pub parameters: Vec<(TypeVarId, Variance)>,
    pub kind: DeclKind,
    /// Whether it is a solver datatype, which total code may look inside: its values are finite
    /// trees that end at their mutable fields, it has at least one, and it recurs only with its
    /// own parameters.
    pub logical: bool,
    /// Absent for built-in types.
    pub definition: Option<DefId>,
}

#[derive(Clone, Debug)]
pub enum DeclKind {
    Alias(TypeId),
    Variant(Vec<ConstructorId>),
    Record(ConstructorId),
    Iarray,
    Array,
    Exception,
    /// Nothing is known of its values: a channel, `type t` alone, or a declaration with an error.
    Abstract,
    /// A signature hides what it is.
    Sealed(Promise),
}

/// What the kind of an abstract type says of its values, apart from those of its arguments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Promise {
    pub no_function: bool,
    pub immutable: bool,
    pub logical: bool,
    pub immediate: bool,
    /// It holds nothing like a token, to which `read` and `immutable` matter.
    pub no_resource: bool,
}

/// Which way a refinement of a type's argument may change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    Unused,
    Covariant,
    Contravariant,
    Invariant,
}

impl Variance {
    /// The variance of a position that lies at `inner` within a position at `self`.
    pub fn compose(self, inner: Variance) -> Variance {
        use Variance::*;
        match (self, inner) {
            (Unused, _) | (_, Unused) => Unused,
            (Invariant, _) | (_, Invariant) => Invariant,
            _ if self == inner => Covariant,
            _ => Contravariant,
        }
    }

    /// The variance of a variable that occurs at both.
    pub fn join(self, other: Variance) -> Variance {
        match (self, other) {
            (Variance::Unused, only) | (only, Variance::Unused) => only,
            _ if self == other => self,
            _ => Variance::Invariant,
        }
    }
}

/// A case of a variant, an exception, or the one way to build a record.
#[derive(Clone, Debug)]
pub struct Constructor {
    /// As a user's file would write it: `Node`, `::`, `Option.Some`. Empty for a record.
    pub name: SmolStr,
    pub span: Span,
    pub owner: DeclId,
    /// Its position among the constructors of a variant, and 0 otherwise.
    pub tag: usize,
    pub fields: Vec<Field>,
    /// The top-level definition that declares it, if any.
    pub definition: Option<DefId>,
    /// If a signature declares it: the implementation's constructor, which it is when the program runs.
    pub behind: Option<ConstructorId>,
    /// It is written in a signature, so an exception may be another one under a new name.
    pub is_promised: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// In a record or an inline record: its name, by which later fields' types mention it.
    pub binder: Option<VarId>,
    /// Over the owner's parameters.
    pub ty: TypeId,
    pub shape: ShapeId,
    pub mutable: bool,
    pub modes: Modes,
}

impl Constructor {
    pub fn has_mutable_field(&self) -> bool {
        self.fields.iter().any(|field| field.mutable)
    }
}

impl Decl {
    /// Whether total code can get at what its values hold.
    pub fn is_transparent(&self) -> bool {
        self.logical || matches!(self.kind, DeclKind::Iarray)
    }

    /// Whether total code, here or behind a signature, may get at what its values hold.
    pub fn is_reachable(&self) -> bool {
        self.is_transparent() || matches!(self.kind, DeclKind::Sealed(_))
    }

    pub fn is_empty_variant(&self) -> bool {
        matches!(&self.kind, DeclKind::Variant(constructors) if constructors.is_empty())
    }

    pub fn constructors(&self) -> &[ConstructorId] {
        match &self.kind {
            DeclKind::Variant(constructors) => constructors,
            DeclKind::Record(constructor) => std::slice::from_ref(constructor),
            DeclKind::Alias(_)
            | DeclKind::Iarray
            | DeclKind::Array
            | DeclKind::Exception
            | DeclKind::Abstract
            | DeclKind::Sealed(_) => &[],
        }
    }
}
