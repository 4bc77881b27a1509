//! The syntax tree, the tokens and the grammar, apart so that the parser is rarely regenerated.

pub mod ast;
