//! The call that is being written. It is read from tokens, since its tree may be unfinished.

use refrain_syntax::{Lexeme, Token};
use refrain_typing::{Namespace, Occurrence};

use crate::Place;
use crate::reader::{Reader, span_of};
use crate::value_type::{Binders, ValueType};

pub struct Call<'a> {
    pub callee: &'a Occurrence,
    pub ty: ValueType,
    /// The label of each argument so far, if it has one. The last is that of the cursor.
    pub arguments: Vec<Option<&'a str>>,
}

impl<'a> Reader<'a> {
    /// The tokens of the item at a place that start before it, without comments.
    pub fn code_before(&self, at: Place) -> Vec<Lexeme> {
        let items = self.analysis.items(at.file);
        let item = items[..items.partition_point(|it| it.span.start < at.offset)].last();
        let start = item.map_or(0, |item| item.span.start);
        let tokens = self.tokens(at.file);
        let tokens = &tokens[..tokens.partition_point(|it| it.start < at.offset)];
        let tokens = &tokens[tokens.partition_point(|it| it.start < start)..];
        tokens.iter().copied().filter(|it| it.token != Token::Comment).collect()
    }

    /// The innermost call that has the cursor among its arguments.
    pub fn call_at(&self, at: Place) -> Option<Call<'a>> {
        let mut code = &self.code_before(at)[..];
        let last = code.last()?;
        let mut is_begun = last.end >= at.offset || is_label(last.token);
        loop {
            let mut operands = Vec::new();
            let mut rest = code;
            while let Some(start) = operand_start(rest, rest.len() == code.len()) {
                operands.push(&rest[start..]);
                rest = &rest[..start];
            }
            if let Some(call) = self.call_of(operands, is_begun, at) {
                return Some(call);
            }
            (code, is_begun) = (&code[..=opening(rest)?], true);
        }
    }

    /// `operands` run from the last argument back to the function.
    fn call_of(&self, mut operands: Vec<&[Lexeme]>, is_begun: bool, at: Place) -> Option<Call<'a>> {
        let name = span_of(at.file, *operands.pop()?.last()?);
        let callee = self.name_with_span(name, Namespace::Value)?;
        if callee.declaration == Some(name) || (is_begun && operands.is_empty()) {
            return None;
        }
        let ty =
            self.type_of_name(self.text(name), callee.declaration, callee.shape, Binders::All)?;
        let label = |operand: &&[Lexeme]| {
            let word = match operand[0].token {
                Token::Label | Token::OptionalLabel => operand.first(),
                Token::Tilde | Token::Question => {
                    operand.iter().find(|it| it.token == Token::Lower)
                }
                _ => return None,
            };
            let word = word.map_or("", |&word| self.text(span_of(at.file, word)));
            Some(word.trim_matches(['~', '?', ':']))
        };
        let mut arguments: Vec<_> = operands.iter().rev().map(label).collect();
        arguments.extend((!is_begun).then_some(None));
        (!ty.parameters.is_empty()).then_some(Call { callee, ty, arguments })
    }
}

/// Where the operand that ends some code starts. The last one may be a bare label or bracket.
fn operand_start(code: &[Lexeme], is_last: bool) -> Option<usize> {
    use Token::*;
    let token_before = |at: usize| at.checked_sub(1).map(|it| code[it].token);
    let mut start = code.len();
    loop {
        start = match token_before(start)? {
            Lower | Upper | Int | Bigint | Float | Char | String | Bool | UnclosedString => {
                start - 1
            }
            token if nesting(token) < 0 => opening(&code[..start - 1])?,
            token if is_last && start == code.len() && is_label(token) => return Some(start - 1),
            token if is_last && start == code.len() && (nesting(token) > 0 || token == Dot) => {
                if token == Dot {
                    start
                } else {
                    start - 1
                }
            }
            _ => return None,
        };
        if !matches!(token_before(start), Some(Dot | DotColon)) {
            break;
        }
        start -= 1;
    }
    start -= usize::from(matches!(token_before(start), Some(Bang | Prefix)));
    Some(start - usize::from(token_before(start).is_some_and(is_label)))
}

/// The last bracket of some code that is not closed in it.
pub fn opening(code: &[Lexeme]) -> Option<usize> {
    let mut depth = 0;
    code.iter().rposition(|lexeme| {
        depth += nesting(lexeme.token);
        depth > 0
    })
}

fn nesting(token: Token) -> i32 {
    use Token::*;
    match token {
        LeftParen
        | LeftBrace
        | LeftBracket
        | LeftArray
        | LeftIarray
        | LeftAttribute
        | LeftItemAttribute
        | LeftFloatingAttribute
        | LeftExtension
        | Begin
        | Struct
        | Sig => 1,
        RightParen | RightBrace | RightBracket | RightArray | RightIarray | End => -1,
        _ => 0,
    }
}

fn is_label(token: Token) -> bool {
    matches!(token, Token::Label | Token::OptionalLabel | Token::Tilde | Token::Question)
}
