//! Semantic tokens, in the protocol's packed form.

use lsp_types::{Position, Range, SemanticToken, SemanticTokens, SemanticTokensParams};
use refrain_diagnostics::FileId;
use refrain_ide::{self as ide, Kind};
use serde_json::{Value, json};

use crate::view::View;

const TYPES: [(Kind, &str); 15] = [
    (Kind::Function, "function"),
    (Kind::Variable, "variable"),
    (Kind::Parameter, "parameter"),
    (Kind::Constructor, "enumMember"),
    (Kind::Field, "property"),
    (Kind::Label, "label"),
    (Kind::Type, "type"),
    (Kind::TypeVariable, "typeParameter"),
    (Kind::Module, "namespace"),
    (Kind::ModuleType, "interface"),
    (Kind::Keyword, "keyword"),
    (Kind::Attribute, "decorator"),
    (Kind::Operator, "operator"),
    (Kind::Number, "number"),
    (Kind::String, "string"),
];
/// From the lowest bit.
const MODIFIERS: [&str; 3] = ["declaration", "ghost", "defaultLibrary"];

pub fn legend() -> Value {
    json!({ "tokenTypes": TYPES.map(|it| it.1), "tokenModifiers": MODIFIERS })
}

pub fn tokens(view: &View, file: FileId, _: SemanticTokensParams) -> SemanticTokens {
    let mut last = Position::default();
    let pack = |token: ide::SemanticToken| {
        let Range { start, end } = view.range(token.span);
        // A string may hold a lone `\r`, and then has two lines for the editor.
        let token_type =
            TYPES.iter().position(|it| it.0 == token.kind && start.line == end.line)?;
        let previous = std::mem::replace(&mut last, start);
        let margin = if start.line == previous.line { previous.character } else { 0 };
        Some(SemanticToken {
            delta_line: start.line - previous.line,
            delta_start: start.character - margin,
            length: end.character - start.character,
            token_type: token_type as u32,
            token_modifiers_bitset: u32::from(token.is_declaration)
                | u32::from(token.is_ghost) << 1
                | u32::from(token.is_library) << 2,
        })
    };
    let data = ide::semantic_tokens(view.analysis, file).into_iter().filter_map(pack).collect();
    SemanticTokens { result_id: None, data }
}
