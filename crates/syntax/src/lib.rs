//! Text to syntax tree. Parsing never fails: it gives a tree and diagnostics.

mod attributes;
mod errors;
mod lexer;
mod literal;
mod operators;
mod parser;
mod recovery;

pub use attributes::attribute_examples;
pub use operators::Level as OperatorLevel;
pub use refrain_grammar::{Lexeme, Token, ast};

use ast::Item;
use lexer::{Quotes, Source};
use parser::Parsed;
use refrain_diagnostics::{Diagnostic, FileId, Span};
use refrain_grammar::Context;

/// How deep a tree may be. Each bracket, `let … in`, `else if` and operator in a chain is a level;
/// the elements of a list, tuple or sequence are not.
pub const MAX_DEPTH: usize = 10_000;
/// The longest file, in bytes.
pub const MAX_FILE_SIZE: usize = 16 << 20;
/// The longest numeric literal, in characters. Reading a `Bigint.t` takes quadratic time.
pub const MAX_NUMBER_LENGTH: usize = 10_000;
/// How many syntax errors of one file are reported.
pub const MAX_ERRORS: usize = 100;

/// Parses an `.ml` file.
pub fn parse_implementation(file: FileId, text: &str) -> (Vec<Item>, Vec<Diagnostic>) {
    parse(Source { file, text }, Context::Structure)
}

/// Parses an `.mli` file.
pub fn parse_interface(file: FileId, text: &str) -> (Vec<Item>, Vec<Diagnostic>) {
    parse(Source { file, text }, Context::Signature)
}

/// Every token as it was written, comments and the attributes of other tools included.
pub fn tokens(text: &str) -> Vec<Lexeme> {
    let trusted = lexer::scan(text, Quotes::Trusted);
    match lexer::has_unclosed_text(text, &trusted) {
        true => lexer::scan(text, Quotes::Doubted),
        false => trusted,
    }
}

fn parse(source: Source, context: Context) -> (Vec<Item>, Vec<Diagnostic>) {
    if source.text.len() > MAX_FILE_SIZE {
        return (Vec::new(), vec![errors::file_too_large(Span::new(source.file, 0..0))]);
    }
    let lexemes = lexer::lex(source, Quotes::Trusted);
    let Parsed { items, mut errors, .. } = with_stack_for(lexemes.len(), || {
        parser::parse(source, context, &lexemes, &mut [])
            .unwrap_or_else(|stuck| recovery::recover(source, context, &lexemes, &stuck))
    });
    errors.sort_by_key(|error| error.span.start);
    if let Some(first_unreported) = errors.get(MAX_ERRORS).map(|error| error.span) {
        errors.truncate(MAX_ERRORS);
        errors.push(errors::too_many_errors(first_unreported));
    }
    (items, errors)
}

/// Dropping a tree recurses with no chance to grow the stack, so this makes room beforehand for
/// the deepest that so many tokens can give.
fn with_stack_for<T>(tokens: usize, parse: impl FnOnce() -> T) -> T {
    let room = 256 * 1024 + tokens.min(MAX_DEPTH) * 1024;
    stacker::maybe_grow(room, 2 * room, parse)
}
