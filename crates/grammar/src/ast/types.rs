//! Types, kinds, and the declarations of types.

use super::{ArgumentLabel, Attribute, Expr, Modes, Name, Path};
use refrain_diagnostics::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    Error,
    /// `_`
    Wildcard,
    Variable(Name),
    /// `int`, `'a list`, `('k, 'v) M.t`
    Named(Path, Vec<Type>),
    /// Two or more.
    Tuple(Vec<Type>),
    Arrow(Box<Arrow>),
    /// `{binder : payload | predicate}`
    Refined {
        binder: Name,
        payload: Box<Type>,
        predicate: Box<Expr>,
    },
    /// `'a 'b. t`
    Forall(Vec<TypeBinder>, Box<Type>),
    /// `type a b. t`
    LocallyAbstract(Vec<TypeBinder>, Box<Type>),
    /// `('a : kind)` and `(_ : kind)`
    Kinded(Box<Type>, Kind),
    /// `t as 'a`
    Alias(Box<Type>, Name),
}

/// `label:(binder : domain) @ domain_modes -> codomain @ codomain_modes`
#[derive(Clone, Debug, PartialEq)]
pub struct Arrow {
    pub label: ArgumentLabel,
    pub binder: Option<Name>,
    pub domain: Type,
    pub domain_modes: Modes,
    pub codomain: Type,
    pub codomain_modes: Modes,
}

/// `'a` or `('a : kind)`; after `type`, `a` or `(a : kind)`.
#[derive(Clone, Debug, PartialEq)]
pub struct TypeBinder {
    pub name: Name,
    pub kind: Option<Kind>,
}

/// `factor & factor & …`; nearly always one.
#[derive(Clone, Debug, PartialEq)]
pub struct Kind {
    pub factors: Vec<KindFactor>,
    pub span: Span,
}

/// `name mod modifiers with t @@ modalities with …`
#[derive(Clone, Debug, PartialEq)]
pub struct KindFactor {
    pub name: Name,
    pub modifiers: Modes,
    pub with: Vec<(Type, Modes)>,
}

/// `type parameters name : kind = manifest = private representation [@@attributes]`
#[derive(Clone, Debug, PartialEq)]
pub struct TypeDeclaration {
    pub name: Name,
    pub parameters: Vec<TypeParameter>,
    pub kind: Option<Kind>,
    pub manifest: Option<Type>,
    pub private: bool,
    pub representation: Representation,
    pub attributes: Vec<Attribute>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TypeParameter {
    /// None is `_`.
    pub name: Option<Name>,
    pub variance: Option<Variance>,
    pub kind: Option<Kind>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    Covariant,
    Contravariant,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Representation {
    /// An abstract type, or an abbreviation if there is a manifest.
    Abstract,
    Variant(Vec<ConstructorDeclaration>),
    Record(Vec<FieldDeclaration>),
}

/// `C of arguments` or `C : arguments -> result`
#[derive(Clone, Debug, PartialEq)]
pub struct ConstructorDeclaration {
    pub name: Name,
    pub arguments: ConstructorArguments,
    pub result: Option<Type>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ConstructorArguments {
    /// Each with its modalities. Empty for a constant constructor.
    Tuple(Vec<(Type, Modes)>),
    Record(Vec<FieldDeclaration>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct FieldDeclaration {
    pub name: Name,
    pub mutable: bool,
    pub annotation: Type,
    pub modalities: Modes,
    pub span: Span,
}
