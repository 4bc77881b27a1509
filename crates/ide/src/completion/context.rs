//! What kind of word belongs at the cursor, judged by the tokens before it.

use refrain_diagnostics::Span;
use refrain_syntax::{Lexeme, Token};

use crate::Place;
use crate::call::opening;
use crate::reader::{Reader, is_word, span_of};
use crate::tree::Node;

pub struct Context<'a> {
    /// The part of the word that is already typed.
    pub typed: Span,
    /// The modules that qualify it.
    pub path: Vec<&'a str>,
    pub wanted: Wanted,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Expression,
    /// After `{` or `;` in a record: a field, or an expression before `with`.
    FieldOrExpression,
    /// A field of the expression that ends at this offset.
    FieldOf(u32),
    Pattern,
    Type,
    Module,
    Label,
    Attribute,
    /// The first word in `[@@raises …]`.
    Raised,
    /// After `@` or `@@`, which are operators too.
    ModeOrExpression,
    /// A new name, or one of the words that may follow `let`.
    Binder,
}

impl<'a> Reader<'a> {
    /// There is none inside a comment or a literal.
    pub fn context(&self, at: Place) -> Option<Context<'a>> {
        use Token::*;
        self.file_text(at.file).get(..at.offset as usize)?;
        let tokens = self.tokens(at.file);
        let mut typed = at.span();
        if let Some(&last) = tokens[..tokens.partition_point(|it| it.start < at.offset)].last()
            && last.end >= at.offset
        {
            match last.token {
                Label | OptionalLabel if at.offset < last.end => {
                    typed.start = last.start + 1;
                    return Some(Context { typed, path: Vec::new(), wanted: Wanted::Label });
                }
                Comment | String | Char if at.offset < last.end => return None,
                UnclosedComment | UnclosedString | Int | Bigint | Float | MalformedNumber
                | TypeVariable => return None,
                _ if is_word(self.text(span_of(at.file, last))) => typed.start = last.start,
                _ => {}
            }
        }
        let mut code = &self.code_before(Place { offset: typed.start, ..at })[..];
        let mut path = Vec::new();
        while let [before @ .., module @ Lexeme { token: Upper, .. }, Lexeme { token: Dot, .. }] =
            code
        {
            path.insert(0, self.text(span_of(at.file, *module)));
            code = before;
        }
        Some(Context { typed, path, wanted: self.wanted(code, typed) })
    }

    fn wanted(&self, code: &[Lexeme], typed: Span) -> Wanted {
        use Token::*;
        let [before @ .., last] = code else { return Wanted::Expression };
        let bracket = opening(code).map(|at| &code[at..]);
        let is_in_record = bracket.is_some_and(|inside| {
            inside[0].token == LeftBrace && inside.get(2).is_none_or(|it| it.token != Colon)
        });
        let is_attribute = |opening: Option<&Lexeme>| {
            opening.is_some_and(|it| matches!(it.token, LeftAttribute | LeftItemAttribute))
        };
        match last.token {
            Dot => Wanted::FieldOf(before.last().map_or(last.start, |it| it.end)),
            Tilde | Question => Wanted::Label,
            LeftAttribute | LeftItemAttribute => Wanted::Attribute,
            Lower
                if is_attribute(before.last())
                    && self.text(span_of(typed.file, *last)) == "raises" =>
            {
                Wanted::Raised
            }
            At | AtAt => Wanted::ModeOrExpression,
            Open | Include => Wanted::Module,
            Let | Rec | And | Fun | Val | Type | Module | External | As => Wanted::Binder,
            _ if is_module_position(code) => Wanted::Module,
            Colon | ColonGreater | Of => Wanted::Type,
            LeftBrace | Semicolon | LastSemicolon | With if is_in_record => {
                Wanted::FieldOrExpression
            }
            Bar if bracket.is_some_and(|inside| inside[0].token == LeftBrace) => Wanted::Expression,
            Bar | With | Function => Wanted::Pattern,
            Lower | TypeVariable | Arrow | Star | LeftParen | RightParen | Comma | Equal
                if self.continues_type(*last, typed) =>
            {
                Wanted::Type
            }
            _ => Wanted::Expression,
        }
    }

    /// Whether a word after `last` on its line is part of a type.
    fn continues_type(&self, last: Lexeme, typed: Span) -> bool {
        let gap = Span { start: last.end.min(typed.start), end: typed.start, ..typed };
        let is_type =
            |node: Option<&Node>| matches!(node, Some(Node::Type(_) | Node::TypeDeclaration(_)));
        (typed.start < typed.end && is_type(self.ancestors(typed).last()))
            || (!self.text(gap).contains('\n')
                && is_type(self.ancestors(span_of(typed.file, last)).last()))
    }
}

/// Whether code ends in `module M =`, `module M :` or `module type S =`.
fn is_module_position(code: &[Lexeme]) -> bool {
    use Token::*;
    let last: Vec<Token> = code.iter().rev().take(3).map(|it| it.token).collect();
    matches!(last[..], [Equal | Colon, Upper, Module | Type | LeftParen])
}
