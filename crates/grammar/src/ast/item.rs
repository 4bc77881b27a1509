//! Items and the module language. Structures and signatures hold the same kind of item.

use super::{
    Attribute, Bindings, ConstructorDeclaration, Expr, Modes, Name, Path, Type, TypeDeclaration,
};
use refrain_diagnostics::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub kind: ItemKind,
    pub span: Span,
    /// An error has been reported in it. Its tree is a guess, kept for the names that it binds and
    /// for an editor. Only the header of a `let` is as it was written; any other part may be an
    /// `Error` node or missing, a constructor's arguments and a type's parameters too.
    /// A module is not broken just because one of its items is.
    pub broken: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemKind {
    /// Nothing could be saved.
    Error,
    Let(Bindings),
    /// Only in a structure.
    Expr(Expr),
    /// Only in a signature.
    Val(ValueDeclaration),
    /// The declaration, and the first string after `=` with its place.
    External(ValueDeclaration, Name),
    /// It is recursive unless it says `nonrec`.
    Type {
        recursive: bool,
        declarations: Vec<TypeDeclaration>,
    },
    /// `type t := …`, only in a signature.
    TypeSubstitution(Vec<TypeDeclaration>),
    Exception(ConstructorDeclaration),
    /// `exception E = M.F`
    ExceptionAlias(Name, Path),
    /// `module M = …`, with parameters and a signature moved into the module expression. No name
    /// is `module _`. In a signature it is an alias, so the expression is a path.
    Module(Option<Name>, ModuleExpr),
    /// `module M : S`, only in a signature. Parameters are moved into the module type.
    ModuleDeclaration(Name, ModuleType),
    /// `module M := N`, only in a signature.
    ModuleSubstitution(Name, Path),
    /// With no definition it is abstract.
    ModuleType(Name, Option<ModuleType>),
    Open(ModuleExpr),
    /// Only in a structure.
    Include(ModuleExpr),
    /// `include S @@ modalities`, only in a signature.
    IncludeSignature(ModuleType, Modes),
    /// `@@ modalities`, only as the first item of a signature: the default for its values.
    DefaultModalities(Modes),
}

/// `name : annotation @@ modalities [@@attributes]`
#[derive(Clone, Debug, PartialEq)]
pub struct ValueDeclaration {
    pub name: Name,
    pub annotation: Type,
    pub modalities: Modes,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModuleExpr {
    pub kind: ModuleExprKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ModuleExprKind {
    Error,
    Path(Path),
    Structure(Vec<Item>),
    Functor(Box<FunctorParameter>, Box<ModuleExpr>),
    /// No argument is `F ()`.
    Apply(Box<ModuleExpr>, Option<Box<ModuleExpr>>),
    Ascribe(Box<ModuleExpr>, Box<ModuleType>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum FunctorParameter {
    /// `()`, of a generative functor.
    Unit,
    /// No name is `(_ : S)`, or `S -> …`.
    Module(Option<Name>, ModuleType),
}

#[derive(Clone, Debug, PartialEq)]
pub struct ModuleType {
    pub kind: ModuleTypeKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ModuleTypeKind {
    Error,
    Path(Path),
    Signature(Vec<Item>),
    Functor(Box<FunctorParameter>, Box<ModuleType>),
    With(Box<ModuleType>, Vec<Constraint>),
    TypeOf(Box<ModuleExpr>),
}

/// `type path = …` or `module path = …`, after `with`. It is destructive if written with `:=`.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    pub path: Path,
    pub kind: ConstraintKind,
    pub destructive: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ConstraintKind {
    /// It has a manifest, and its name is the last of the path.
    Type(Box<TypeDeclaration>),
    Module(Path),
    ModuleType(ModuleType),
}
