//! The outline of a file, and the search for a name in every open project.

use std::collections::BTreeSet;

use lsp_types::{DocumentSymbolParams, SymbolKind};
use refrain_diagnostics::{FileId, deep};
use refrain_ide::{self as ide, Kind, Symbol};
use serde_json::{Value, json};

use crate::view::View;

pub fn symbols(view: &View, file: FileId, _: DocumentSymbolParams) -> Vec<Value> {
    let symbols = ide::document_symbols(view.analysis, file);
    if view.editor.abilities.nested_symbols {
        return symbols.iter().map(|it| nested(view, it)).collect();
    }
    let mut unvisited: Vec<(&str, &Symbol)> = symbols.iter().rev().map(|it| ("", it)).collect();
    let mut listed = Vec::new();
    while let Some((container, symbol)) = unvisited.pop() {
        listed.extend(flat(view, container, symbol));
        unvisited.extend(symbol.children.iter().rev().map(|it| (symbol.name.as_str(), it)));
    }
    listed
}

pub fn all_symbols<'a>(projects: impl Iterator<Item = View<'a>>, query: &str) -> Vec<Value> {
    let mut listed = Vec::new();
    let mut seen = BTreeSet::new();
    for view in projects {
        for (container, symbol) in ide::workspace_symbols(view.analysis, query) {
            // Two projects may share a dependency.
            let Symbol { name_span: at, .. } = symbol;
            if seen.insert((view.analysis.path(at.file), at.start)) {
                listed.extend(flat(&view, &container, &symbol));
            }
        }
    }
    listed
}

fn nested(view: &View, symbol: &Symbol) -> Value {
    let children: Vec<Value> = symbol.children.iter().map(|it| deep(|| nested(view, it))).collect();
    json!({
        "name": symbol.name,
        "detail": symbol.detail.as_deref().unwrap_or_default(),
        "kind": symbol_kind(symbol.kind),
        "range": view.range(symbol.span.to(symbol.name_span)),
        "selectionRange": view.range(symbol.name_span),
        "children": children,
    })
}

fn flat(view: &View, container: &str, symbol: &Symbol) -> Option<Value> {
    Some(json!({
        "name": symbol.name,
        "kind": symbol_kind(symbol.kind),
        "location": view.location(symbol.name_span)?,
        "containerName": container,
    }))
}

fn symbol_kind(kind: Kind) -> SymbolKind {
    match kind {
        Kind::Function | Kind::Operator => SymbolKind::FUNCTION,
        Kind::Constructor => SymbolKind::CONSTRUCTOR,
        Kind::Field | Kind::Label => SymbolKind::FIELD,
        Kind::Type | Kind::TypeVariable => SymbolKind::CLASS,
        Kind::Module => SymbolKind::MODULE,
        Kind::ModuleType => SymbolKind::INTERFACE,
        _ => SymbolKind::VARIABLE,
    }
}
