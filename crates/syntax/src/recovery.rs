//! What to do when a file does not parse.

use refrain_diagnostics::{Diagnostic, Span};
use refrain_grammar::{Context, Lexeme, Stuck};

use crate::ast::Item;
use crate::errors;
use crate::lexer::Source;

pub fn recover(
    source: Source,
    _: Context,
    lexemes: &[Lexeme],
    stuck: &Stuck,
) -> (Vec<Item>, Vec<Diagnostic>) {
    let found = lexemes[stuck.at.min(lexemes.len() - 1)];
    let span: Span = source.span(found);
    (Vec::new(), vec![errors::unexpected(span, source.text_of(found), None)])
}
