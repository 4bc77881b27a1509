//! The outline of a file, and the search of all outlines by name.

use refrain_diagnostics::{FileId, Span, deep};
use refrain_driver::Analysis;
use refrain_syntax::ast::{ItemKind, Name, PatternKind};
use refrain_typing::{Namespace, show_shape};

use crate::Kind;
use crate::matching::closeness;
use crate::reader::Reader;
use crate::tree::Node;

/// How many symbols a search gives.
const MAX_FOUND: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub kind: Kind,
    /// The shape of a value.
    pub detail: Option<String>,
    /// The whole declaration, which holds `name_span`.
    pub span: Span,
    pub name_span: Span,
    pub children: Vec<Symbol>,
}

pub fn document_symbols(analysis: &Analysis, file: FileId) -> Vec<Symbol> {
    Reader::new(analysis).symbols(analysis.items(file).iter().map(Node::Item))
}

/// The project's symbols that match a query, best first, each with the path of what holds it.
pub fn workspace_symbols(analysis: &Analysis, query: &str) -> Vec<(String, Symbol)> {
    let reader = Reader::new(analysis);
    let mut found = Vec::new();
    for &(file, _) in &analysis.files {
        let mut pending = vec![(reader.module_name(file), document_symbols(analysis, file))];
        while let Some((container, symbols)) = pending.pop() {
            for mut symbol in symbols {
                let path = format!("{container}.{}", symbol.name);
                let rank = closeness(query, if query.contains('.') { &path } else { &symbol.name });
                pending.push((path, std::mem::take(&mut symbol.children)));
                found.extend(rank.map(|rank| (rank, container.clone(), symbol)));
            }
        }
    }
    found.sort_by_key(|(rank, _, symbol)| (*rank, symbol.name_span));
    found.into_iter().take(MAX_FOUND).map(|(_, container, symbol)| (container, symbol)).collect()
}

impl<'a> Reader<'a> {
    fn symbols(&self, nodes: impl IntoIterator<Item = Node<'a>>) -> Vec<Symbol> {
        nodes.into_iter().flat_map(|node| deep(|| self.symbols_of(node))).collect()
    }

    fn symbols_of(&self, node: Node<'a>) -> Vec<Symbol> {
        let (name, namespace): (&Name, _) = match node {
            Node::Item(item) => match &item.kind {
                ItemKind::Val(value) | ItemKind::External(value, _) => {
                    (&value.name, Namespace::Value)
                }
                ItemKind::Module(Some(name), _) | ItemKind::ModuleDeclaration(name, _) => {
                    (name, Namespace::Module)
                }
                ItemKind::ModuleType(name, _) => (name, Namespace::ModuleType),
                ItemKind::ExceptionAlias(name, _) => (name, Namespace::Constructor),
                _ => return self.symbols(node.children()),
            },
            Node::Binding(binding) => {
                let mut symbols = self.symbols([Node::Pattern(&binding.pattern)]);
                symbols.iter_mut().for_each(|symbol| symbol.span = symbol.span.to(binding.span));
                return symbols;
            }
            Node::Pattern(pattern) => match &pattern.kind {
                PatternKind::Variable(name) => (name, Namespace::Value),
                _ => return self.symbols(node.children()),
            },
            Node::TypeDeclaration(it) => (&it.name, Namespace::Type),
            Node::Constructor(it) => (&it.name, Namespace::Constructor),
            Node::Field(it) => (&it.name, Namespace::Field),
            // A module's symbols are those of its body, and not of its signatures.
            Node::Module(_) => {
                let parts = node.children().into_iter();
                return self.symbols(parts.filter(|it| !matches!(it, Node::ModuleType(_))));
            }
            Node::ModuleType(_) => return self.symbols(node.children()),
            _ => return Vec::new(),
        };
        if name.text.is_empty() {
            return Vec::new();
        }
        let shape = self.value_shape(name.span);
        vec![Symbol {
            name: name.text.to_string(),
            kind: self.kind(namespace, shape),
            detail: shape.map(|shape| show_shape(&self.analysis.program, shape)),
            span: node.span().to(name.span),
            name_span: name.span,
            children: self.symbols(node.children()),
        }]
    }
}
