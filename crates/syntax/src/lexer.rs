//! Text to tokens. Comments, and attributes that are not ours, end here.

use logos::Logos;
use refrain_diagnostics::{FileId, Span};
use refrain_grammar::{Lexeme, Token};

use crate::attributes;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub file: FileId,
    pub text: &'a str,
}

impl<'a> Source<'a> {
    pub fn span(self, lexeme: Lexeme) -> Span {
        Span { file: self.file, start: lexeme.start, end: lexeme.end }
    }

    pub fn text_of(self, lexeme: Lexeme) -> &'a str {
        &self.text[lexeme.start as usize..lexeme.end as usize]
    }
}

/// What to make of a string that spans lines.
#[derive(Clone, Copy, PartialEq)]
pub enum Quotes {
    /// As in OCaml. Whatever is not closed takes the rest of the file.
    Trusted,
    /// Something is known not to be closed, so a string that seems to hold code is not either.
    Doubted,
}

/// Each search for a missing end reads the rest of the file, so only this many are made.
const MAX_UNCLOSED: usize = 20;

/// The tokens that the grammar reads.
pub fn lex(source: Source, quotes: Quotes) -> Vec<Lexeme> {
    let mut lexemes = scan(source.text, quotes);
    lexemes.retain(|lexeme| lexeme.token != Token::Comment);
    attributes::drop_foreign(source, &mut lexemes);
    mark_last_semicolons(&mut lexemes);
    mark_variances(source, &mut lexemes);
    lexemes
}

/// The tokens as they were written.
pub fn scan(text: &str, quotes: Quotes) -> Vec<Lexeme> {
    let mut lexemes = Vec::with_capacity(text.len() / 4);
    let mut lexer = Token::lexer(text);
    let mut second_chances = if quotes == Quotes::Doubted { MAX_UNCLOSED } else { 0 };
    while let Some(token) = lexer.next() {
        let mut token = token.unwrap_or(Token::Illegal);
        if let Token::String | Token::Comment = token {
            let rest = lexer.remainder();
            let length = match token {
                Token::Comment => comment_length(rest, quotes),
                _ => string_length(lexer.slice(), rest, quotes),
            };
            let length = length.unwrap_or_else(|| {
                let is_comment = token == Token::Comment;
                token = if is_comment { Token::UnclosedComment } else { Token::UnclosedString };
                second_chances = second_chances.saturating_sub(1);
                let resume = if is_comment { next_item(rest) } else { rest.find('\n') };
                resume.filter(|_| second_chances > 0).unwrap_or(rest.len())
            });
            lexer.bump(length);
        }
        let bytes = lexer.span();
        lexemes.push(Lexeme { token, start: bytes.start as u32, end: bytes.end as u32 });
    }
    lexemes
}

/// The length of a string after its `opening`, up to and including its end.
fn string_length(opening: &str, rest: &str, quotes: Quotes) -> Option<usize> {
    if opening != "\"" {
        let closing = format!("|{}}}", &opening[1..opening.len() - 1]);
        return Some(rest.find(&closing)? + closing.len());
    }
    let mut bytes = rest.bytes().enumerate();
    let length = loop {
        match bytes.next()? {
            (at, b'"') => break at + 1,
            (_, b'\\') => drop(bytes.next()),
            _ => {}
        }
    };
    let (body, after) = rest.split_at(length);
    let doubted = quotes == Quotes::Doubted
        && body.contains('\n')
        && (next_item(body).is_some() || looks_like_text(after));
    (!doubted).then_some(length)
}

/// Whether what directly follows a closing quote suggests that it was meant to open a string.
fn looks_like_text(after: &str) -> bool {
    after.starts_with(|first: char| first.is_alphanumeric() || matches!(first, '%' | '\\'))
}

/// Whether a quote or the end of a comment seems to be missing.
pub fn has_unclosed_text(text: &str, lexemes: &[Lexeme]) -> bool {
    lexemes.iter().any(|lexeme| match lexeme.token {
        Token::String => looks_like_text(&text[lexeme.end as usize..]),
        token => matches!(token, Token::UnclosedString | Token::UnclosedComment),
    })
}

/// The length of a comment after its opening. Comments nest, and a string in one hides `*)`.
fn comment_length(rest: &str, quotes: Quotes) -> Option<usize> {
    let (mut at, mut depth) = (0, 1);
    while depth > 0 {
        at += match &rest.as_bytes()[at..] {
            [] => return None,
            [b'(', b'*', ..] => {
                depth += 1;
                2
            }
            [b'*', b')', ..] => {
                depth -= 1;
                2
            }
            [b'\'', b'"', b'\'', ..] => 3,
            [b'\'', b'\\', b'"', b'\'', ..] => 4,
            [b'\\', b'"', ..] if quotes == Quotes::Doubted => 2,
            [b'"', ..] => {
                let after = &rest[at + 1..];
                let length = string_length("\"", after, quotes);
                1 + match quotes {
                    Quotes::Trusted => length?,
                    Quotes::Doubted => length.filter(|&n| !after[..n].contains('\n')).unwrap_or(0),
                }
            }
            _ => 1,
        };
    }
    Some(at)
}

/// Where the next line that looks like a definition begins, the first line aside.
fn next_item(text: &str) -> Option<usize> {
    const OPENINGS: [&str; 6] = ["let ", "type ", "val ", "module ", "exception ", "external "];
    text.match_indices('\n').map(|(at, _)| at).find(|&at| {
        let line = text[at + 1..].trim_start_matches([' ', '\t']);
        OPENINGS.iter().any(|opening| line.starts_with(opening))
    })
}

/// Before a type parameter, `+!` and `-!` are a variance with the mark of injectivity, which is ignored.
fn mark_variances(source: Source, lexemes: &mut [Lexeme]) {
    for at in 1..lexemes.len() {
        if let Token::TypeVariable | Token::Underscore = lexemes[at].token {
            let sign = &mut lexemes[at - 1];
            match source.text_of(*sign) {
                "+!" => sign.token = Token::Plus,
                "-!" => sign.token = Token::Minus,
                _ => {}
            }
        }
    }
}

/// Tells a trailing `;` from a separator, which one token of lookahead is too little to do.
fn mark_last_semicolons(lexemes: &mut [Lexeme]) {
    use Token::*;
    let mut next = DoubleSemicolon;
    for lexeme in lexemes.iter_mut().rev() {
        #[rustfmt::skip]
        let ends_sequence = matches!(
            next,
            RightParen | RightBracket | RightArray | RightIarray | RightBrace | End | Done | In
                | And | Bar | With | Then | Else | Do | To | Downto | Arrow | Colon | ColonGreater
                | DoubleSemicolon | LeftItemAttribute | Type | Val | Module | Open | Include
                | Exception | External
        );
        if ends_sequence && lexeme.token == Semicolon {
            lexeme.token = LastSemicolon;
        }
        next = lexeme.token;
    }
}
