//! What every feature needs of an analysis: its tokens, its names, and the nodes at a place.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use refrain_diagnostics::{FileId, Span};
use refrain_driver::Analysis;
use refrain_ir::{Shape, ShapeId};
use refrain_syntax::Lexeme;
use refrain_typing::{Meaning, Namespace, Occurrence};

use crate::tree::{self, Node};
use crate::{Kind, Place};

/// An analysis, for the length of one question.
pub struct Reader<'a> {
    pub analysis: &'a Analysis,
    tokens: RefCell<BTreeMap<FileId, Rc<[Lexeme]>>>,
}

impl<'a> Reader<'a> {
    pub fn new(analysis: &'a Analysis) -> Reader<'a> {
        Reader { analysis, tokens: RefCell::default() }
    }

    pub fn file_text(&self, file: FileId) -> &'a str {
        &self.analysis.sources[file].text
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.analysis.sources.text(span)
    }

    pub fn quote(&self, span: Span) -> String {
        self.analysis.sources.quote(span)
    }

    /// The tokens of a file, with its comments.
    pub fn tokens(&self, file: FileId) -> Rc<[Lexeme]> {
        let lex = || refrain_syntax::tokens(self.file_text(file)).into();
        self.tokens.borrow_mut().entry(file).or_insert_with(lex).clone()
    }

    /// The nodes that hold a span, outermost first.
    pub fn ancestors(&self, span: Span) -> Vec<Node<'a>> {
        tree::ancestors(self.analysis.items(span.file), span)
    }

    /// The span of the innermost item that holds a span, which is the scope of a type variable.
    pub fn item_at(&self, span: Span) -> Option<Span> {
        self.ancestors(span).into_iter().rfind(|node| matches!(node, Node::Item(_))).map(Node::span)
    }

    /// The name under the cursor. A word wins over an operator that it touches, and the variable
    /// of a pun over its field.
    pub fn name_at(&self, at: Place) -> Option<&'a Occurrence> {
        let found = self.analysis.index.occurrences_at(at.file, at.offset);
        found.filter(|it| it.span.start < it.span.end).min_by_key(|it| {
            (
                !is_word(self.text(it.span)),
                it.span.end == at.offset,
                it.namespace != Namespace::Value,
            )
        })
    }

    /// The occurrence in a namespace that has just this span.
    pub fn name_with_span(&self, span: Span, namespace: Namespace) -> Option<&'a Occurrence> {
        let all = self.analysis.index.occurrences(span.file);
        let from_here = all[all.partition_point(|it| it.span < span)..].iter();
        from_here.take_while(|it| it.span == span).find(|it| it.namespace == namespace)
    }

    /// The shape of a name. The binder of a `let rec` is noted before its function is typed.
    pub fn shape(&self, name: &Occurrence) -> Option<ShapeId> {
        let program = &self.analysis.program;
        match name.meaning {
            Meaning::Value(var)
                if name.declaration == Some(name.span)
                    && matches!(program[program[var].shape], Shape::Arrow(..)) =>
            {
                Some(program[var].shape)
            }
            _ => name.shape,
        }
    }

    /// The shape of the value whose name has this span.
    pub fn value_shape(&self, name: Span) -> Option<ShapeId> {
        self.shape(self.name_with_span(name, Namespace::Value)?)
    }

    pub fn kind(&self, namespace: Namespace, shape: Option<ShapeId>) -> Kind {
        let is_arrow = |shape| matches!(self.analysis.program[shape], Shape::Arrow(..));
        match namespace {
            Namespace::Value if shape.is_some_and(is_arrow) => Kind::Function,
            Namespace::Value => Kind::Variable,
            Namespace::Constructor => Kind::Constructor,
            Namespace::Field => Kind::Field,
            Namespace::Type => Kind::Type,
            Namespace::TypeVariable => Kind::TypeVariable,
            Namespace::Module => Kind::Module,
            Namespace::ModuleType => Kind::ModuleType,
        }
    }

    /// The module that a file is, or is the interface of.
    pub fn module_name(&self, file: FileId) -> String {
        let path = std::path::Path::new(&self.analysis.sources[file].name);
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut letters = stem.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
    }
}

pub fn span_of(file: FileId, lexeme: Lexeme) -> Span {
    Span { file, start: lexeme.start, end: lexeme.end }
}

/// Whether a name is made of letters, as an operator's is not.
pub fn is_word(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
}
