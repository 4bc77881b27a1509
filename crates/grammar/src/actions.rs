//! What the grammar leaves to its caller: everything that reads text or can go wrong.

use std::ops::Range;

use refrain_diagnostics::Span;

use crate::ast::{Attribute, Expr, Item, ItemKind, Literal, Name, Pattern, RaisesCase};

/// Indices into the lexemes being parsed.
pub type Tokens = Range<usize>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributePlace {
    Let,
    LetRec,
    Val,
    External,
    Variant,
    /// Any other type declaration.
    Type,
    While,
    For,
}

/// Something that the grammar reads only so that it can be explained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    CurriedConstructor,
    NotAssignable,
    ParametersAfterPattern,
    MutablePattern,
    BigintPattern,
    RangeOfNonCharacters,
    SignedNonNumber,
    MisplacedSubstitution,
    ReservedOperator,
}

pub trait Actions {
    fn span(&self, tokens: Tokens) -> Span;

    /// The text of a token, less the punctuation of a label or a type variable.
    fn name(&self, token: usize) -> Name;

    /// Decodes a literal, or reports why it cannot.
    fn literal(&mut self, token: usize) -> Option<Literal>;

    /// Records that a node over `tokens` is `levels` above its deepest child.
    /// False if an `Error` node takes its place: the tree is too deep, or none of it was written.
    fn nest(&mut self, tokens: Tokens, levels: usize) -> bool;

    /// Groups `e op e op … last` by precedence.
    fn associate(&mut self, operands: Vec<(Expr, Name)>, last: Expr) -> Expr;

    /// Groups `first op p op p …` by precedence.
    fn associate_patterns(&mut self, first: Pattern, rest: Vec<(Name, Pattern)>) -> Pattern;

    fn attribute(&mut self, name: Name, payload: Option<Expr>, span: Span) -> Option<Attribute>;

    fn raises(&mut self, cases: Vec<RaisesCase>, span: Span) -> Option<Attribute>;

    /// Keeps the attributes that mean something at `place`, and reports the others.
    fn place(&mut self, attributes: Vec<Attribute>, place: AttributePlace) -> Vec<Attribute>;

    fn mistake(&mut self, mistake: Mistake, span: Span);

    /// Makes an item, broken if an error was reported in it.
    fn item(&mut self, kind: ItemKind, tokens: Tokens) -> Item;

    /// The items that a [`crate::Token::Items`] stands for.
    fn parsed_items(&mut self, token: usize) -> Vec<Item>;
}
