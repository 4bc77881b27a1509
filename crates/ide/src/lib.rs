//! What an editor asks about a place in a program. Answers are spans and plain data.

mod call;
mod completion;
mod declaration;
mod docs;
mod errors;
mod goal;
mod hover;
mod inferred;
mod labels;
mod matching;
mod navigation;
mod raises;
mod reader;
mod references;
mod rename;
mod semantic_tokens;
mod signature_help;
mod symbols;
pub mod tree;
mod value_type;

use refrain_diagnostics::{FileId, Span};

pub use completion::{Completion, Completions, completions};
pub use declaration::arrows;
pub use errors::Refusal;
pub use goal::{Goal, HOLE, definition_at, goal};
pub use hover::{Hover, hover};
pub use navigation::{declaration, definition};
pub use raises::Inference;
pub use reader::Reader;
pub use references::{Reference, highlights, references};
pub use rename::{Edit, apply, prepare_rename, rename};
pub use semantic_tokens::{SemanticToken, semantic_tokens};
pub use signature_help::{Signature, signature_help};
pub use symbols::{Symbol, document_symbols, workspace_symbols};
pub use value_type::{Parameter, ValueType, value_type};

/// Where the cursor is: before the byte at `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: FileId,
    pub offset: u32,
}

impl Place {
    pub fn new(file: FileId, offset: u32) -> Place {
        Place { file, offset }
    }

    fn span(self) -> Span {
        Span { file: self.file, start: self.offset, end: self.offset }
    }
}

/// What a symbol, a completion or a token is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Function,
    Variable,
    Parameter,
    Constructor,
    Field,
    Label,
    Type,
    TypeVariable,
    Module,
    ModuleType,
    Keyword,
    Attribute,
    Operator,
    Number,
    String,
}
