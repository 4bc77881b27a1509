//! Text to syntax tree. Parsing never fails: it gives a tree and diagnostics.

pub use refrain_grammar::ast;
