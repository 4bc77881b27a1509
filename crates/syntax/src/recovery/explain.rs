//! Chooses the error for a piece that does not parse.

use refrain_diagnostics::{Diagnostic, Span};
use refrain_grammar::Token::{self, *};
use refrain_grammar::{Context, Lexeme, Stuck};

use super::outline::{self, Outline};
use super::unsupported;
use crate::lexer::Source;
use crate::{MAX_DEPTH, attributes, errors};

pub fn explain(outline: &Outline, context: Context, piece: &[Lexeme], stuck: &Stuck) -> Diagnostic {
    let open = open_constructs(&piece[..stuck.at]);
    let failure = Failure { outline, context, piece, stuck, open };
    (failure.too_deep())
        .or_else(|| failure.bad_text())
        .or_else(|| unsupported::recognise(&failure))
        .or_else(|| failure.misplaced_attribute())
        .or_else(|| failure.common_slip())
        .or_else(|| failure.unbalanced())
        .unwrap_or_else(|| failure.unexpected())
}

pub struct Failure<'a> {
    outline: &'a Outline<'a>,
    context: Context,
    pub piece: &'a [Lexeme],
    pub stuck: &'a Stuck,
    /// What still waits to be closed, the innermost last.
    open: Vec<Unclosed>,
}

#[derive(Clone, Copy)]
struct Unclosed {
    at: usize,
    closer: Token,
    closer_text: &'static str,
}

fn closer_of(token: Token) -> Option<(Token, &'static str)> {
    Some(match token {
        LeftParen => (RightParen, ")"),
        LeftBrace => (RightBrace, "}"),
        LeftBracket | LeftAttribute | LeftItemAttribute => (RightBracket, "]"),
        LeftArray => (RightArray, "|]"),
        LeftIarray => (RightIarray, ":]"),
        Begin | Struct | Sig => (End, "end"),
        While | For => (Do, "do"),
        Do => (Done, "done"),
        If => (Then, "then"),
        Match | Try => (With, "with"),
        Let => (In, "in"),
        _ => return None,
    })
}

/// The grammar has accepted these tokens so far, so they nest properly.
fn open_constructs(accepted: &[Lexeme]) -> Vec<Unclosed> {
    let mut open: Vec<Unclosed> = Vec::new();
    let mut previous = DoubleSemicolon;
    for (at, &Lexeme { token, .. }) in accepted.iter().enumerate() {
        open.pop_if(|innermost| innermost.closer == token);
        let is_item = token == Let && outline::may_end_item(previous);
        if let Some((closer, closer_text)) = closer_of(token).filter(|_| !is_item) {
            open.push(Unclosed { at, closer, closer_text });
        }
        previous = token;
    }
    open
}

impl Failure<'_> {
    pub fn source(&self) -> Source<'_> {
        self.outline.source
    }

    /// Offsets count from the token that did not fit.
    pub fn lexeme(&self, offset: isize) -> Option<Lexeme> {
        self.piece.get(self.stuck.at.checked_add_signed(offset)?).copied()
    }

    pub fn token(&self, offset: isize) -> Option<Token> {
        self.lexeme(offset).map(|lexeme| lexeme.token)
    }

    pub fn text(&self, offset: isize) -> &str {
        self.lexeme(offset).map_or("", |lexeme| self.source().text_of(lexeme))
    }

    pub fn is_keyword(&self, offset: isize) -> bool {
        self.text(offset).starts_with(|first: char| first.is_ascii_lowercase())
            && self.token(offset) != Some(Lower)
    }

    fn span_at(&self, at: usize) -> Span {
        self.source().span(self.piece[at.min(self.piece.len() - 1)])
    }

    /// The token that did not fit, or the last if they ran out.
    fn span(&self) -> Span {
        self.span_at(self.stuck.at)
    }

    fn too_deep(&self) -> Option<Diagnostic> {
        self.open.get(MAX_DEPTH).map(|deepest| errors::too_deep(self.span_at(deepest.at)))
    }

    fn bad_text(&self) -> Option<Diagnostic> {
        // With a quote missing, the words of the string are often what does not fit.
        let is_unclosed = |lexeme: &&Lexeme| lexeme.token == UnclosedString;
        let culprit = self.piece.iter().find(is_unclosed).copied().or(self.lexeme(0))?;
        let (span, text) = (self.source().span(culprit), self.source().text_of(culprit));
        Some(match culprit.token {
            UnclosedString => errors::unclosed_string(Span { end: span.start + 1, ..span }),
            UnclosedComment => errors::unclosed_comment(Span { end: span.start + 2, ..span }),
            Illegal => errors::illegal_character(span, text),
            MalformedNumber => errors::malformed_number(span, text),
            _ => return None,
        })
    }

    fn misplaced_attribute(&self) -> Option<Diagnostic> {
        let (LeftAttribute | LeftItemAttribute | LeftFloatingAttribute) = self.token(0)? else {
            return None;
        };
        let (name, span) = (self.text(1), self.span().to(self.span_at(self.stuck.at + 1)));
        Some(match attributes::nearest_rule(name)? {
            rule if rule.name == name => errors::misplaced_attribute(span, rule),
            rule => errors::misspelt_attribute(span, name, Some(rule)),
        })
    }

    fn common_slip(&self) -> Option<Diagnostic> {
        let span = self.span();
        let after_expression = self.stuck.wants("infix");
        let in_place_of_name = self.is_keyword(0)
            && self.stuck.wants("lower")
            && !self.stuck.wants("if")
            && !after_expression
            && matches!(self.token(1), Some(Equal | Colon | Lower | RightParen | Arrow));
        let after_keyword_argument = after_expression
            && matches!(self.token(-2), Some(Assert | Assume | Borrow | Ghost | Prove | Refine));
        let awaits_in = self.open.iter().any(|open| open.closer == In);
        Some(match (self.token(-1), self.token(0)) {
            _ if in_place_of_name => errors::reserved_word(span, self.text(0)),
            (None, Some(Val)) if self.context == Context::Structure => {
                errors::val_in_structure(span)
            }
            (_, Some(In)) if !awaits_in && (after_expression || self.stuck.expected.is_empty()) => {
                errors::dangling_in(span)
            }
            (Some(In), None) if outline::own_in(self.piece) == Some(self.stuck.at - 1) => {
                errors::dangling_in(span)
            }
            (Some(Semicolon), None) if self.open.is_empty() => errors::dangling_semicolon(span),
            (previous, Some(Else))
                if !self.stuck.wants("then")
                    && (after_expression || previous == Some(LastSemicolon)) =>
            {
                errors::dangling_else(span)
            }
            (_, Some(Lower | Upper | Int | LeftParen)) if after_keyword_argument => {
                errors::keyword_argument(self.span_at(self.stuck.at - 2).to(span), self.text(-2))
            }
            _ => return None,
        })
    }

    fn unbalanced(&self) -> Option<Diagnostic> {
        if let Some(found) = self.lexeme(0) {
            let closes_something = self.open.iter().any(|open| open.closer == found.token);
            if outline::closes(found.token) && !closes_something && self.open.is_empty() {
                return Some(errors::unopened(self.span(), self.text(0)));
            }
            // In the middle of a line, the token itself is more likely to be the mistake.
            if !closes_something && !self.outline.place(found).starts_line {
                return None;
            }
        }
        let innermost = self.open.last().filter(|open| self.stuck.wants(open.closer_text))?;
        let opener = self.piece[innermost.at];
        let opening = self.source().span(opener);
        if opener.token != Let {
            let (text, last) = (self.source().text_of(opener), self.span_at(self.stuck.at - 1));
            return Some(errors::unclosed(opening, text, innermost.closer_text, last));
        }
        // The body most likely starts on the first line that is indented no more than the `let`.
        let margin = self.outline.place(opener).indentation;
        let body = (innermost.at + 1..self.stuck.at).find(|&at| {
            let place = self.outline.place(self.piece[at]);
            place.starts_line && place.indentation <= margin && self.piece[at].token != And
        });
        Some(errors::missing_in(self.span_at(body.unwrap_or(self.stuck.at) - 1), opening))
    }

    fn unexpected(&self) -> Diagnostic {
        let expected = self.describe_expected();
        let Some(found) = self.token(0) else {
            return errors::unfinished(self.span(), self.text(-1), expected.as_deref());
        };
        let error = errors::unexpected(self.span(), self.text(0), expected.as_deref());
        match self.open.last() {
            _ if self.stuck.wants("int") && matches!(found, If | Fun | Function | Match | Try) => {
                error.help(errors::PARENTHESISE_ARGUMENT)
            }
            Some(open) if self.stuck.wants(open.closer_text) => {
                errors::still_open(error, self.span_at(open.at))
            }
            _ => error,
        }
    }

    fn describe_expected(&self) -> Option<std::string::String> {
        const PUNCTUATION: [&str; 16] = [
            ")", "]", "|]", ":]", "}", "end", "in", "then", "with", "to", "do", "done", "=", "->",
            ":", "|",
        ];
        let could_stop = self.stuck.wants(";;");
        let phrase = match () {
            _ if self.stuck.at == 0 => "a definition",
            _ if self.stuck.wants("if") => "an expression",
            _ if self.stuck.wants_type() => "a type",
            _ if self.stuck.wants("struct") => "a module",
            _ if self.stuck.wants("sig") => "a module type",
            _ if could_stop => return None,
            _ if self.stuck.wants("infix") => {
                return self.open.last().map(|open| errors::quote(open.closer_text));
            }
            _ => {
                let signs = PUNCTUATION.iter().filter(|sign| self.stuck.wants(sign));
                let signs: Vec<_> = signs.map(|sign| errors::quote(sign)).take(3).collect();
                match () {
                    _ if !signs.is_empty() && signs != ["`|`"] => {
                        return Some(errors::one_of(&signs));
                    }
                    _ if self.stuck.wants("int") => "a pattern",
                    _ if self.stuck.wants("lower") => "a name",
                    _ if self.stuck.wants("Upper") => "a capitalised name",
                    _ if self.stuck.wants("string") => "a string",
                    _ => return (!signs.is_empty()).then(|| errors::one_of(&signs)),
                }
            }
        };
        Some(phrase.into())
    }
}
