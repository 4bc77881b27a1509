//! The syntax tree, the tokens and the grammar, apart so that the parser is rarely regenerated.

mod actions;
pub mod ast;
mod build;
mod token;

pub use actions::{Actions, AttributePlace, Mistake, Tokens};
pub use token::{Lexeme, Token};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar
);

/// Whether items are those of a structure or of a signature.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Structure,
    Signature,
}

/// Where the parser stopped.
#[derive(Debug)]
pub struct Stuck {
    /// The index of the first token that does not fit; one past the last if they ran out.
    pub at: usize,
    /// The terminals that would fit, by their names in the grammar.
    pub expected: Vec<String>,
}

impl Stuck {
    pub fn wants(&self, terminal: &str) -> bool {
        self.expected.iter().any(|expected| expected == terminal)
    }

    pub fn wants_type(&self) -> bool {
        self.wants("'a") && self.wants("{")
    }
}

/// Parses all of `lexemes`, or stops at the first that does not fit.
pub fn parse(
    context: Context,
    lexemes: &[Lexeme],
    actions: &mut dyn Actions,
) -> Result<Vec<ast::Item>, Stuck> {
    use lalrpop_util::ParseError::{UnrecognizedEof, UnrecognizedToken};

    let start = match context {
        Context::Structure => Token::StartStructure,
        Context::Signature => Token::StartSignature,
    };
    // Locations are token indices, so that an empty last part adds no white space to a span.
    let located = lexemes.iter().enumerate().map(|(at, lexeme)| (at, lexeme.token, at + 1));
    let tokens = std::iter::once((0, start, 0)).chain(located);
    grammar::FileParser::new().parse(actions, tokens).map_err(|error| {
        let (at, expected) = match error {
            UnrecognizedToken { token: (at, ..), expected } => (at, expected),
            UnrecognizedEof { expected, .. } => (lexemes.len(), expected),
            lalrpop_util::ParseError::ExtraToken { token: (at, ..) } => (at, Vec::new()),
            _ => unreachable!("neither the tokens nor the actions can fail"),
        };
        Stuck { at, expected: expected.iter().map(|name| name.trim_matches('"').into()).collect() }
    })
}
