//! What each name of a file is, and which tokens are erased before the program runs.

use std::collections::BTreeSet;

use refrain_diagnostics::{FileId, Span};
use refrain_driver::Analysis;
use refrain_syntax::Token;
use refrain_syntax::ast::{AttributeKind, Binding, Expr, ExprKind, Keyword, Name, Type, TypeKind};
use refrain_typing::{Meaning, Namespace, Occurrence};

use crate::Kind;
use crate::declaration::variable;
use crate::reader::{Reader, is_word, span_of};
use crate::tree::{self, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SemanticToken {
    /// Within one line.
    pub span: Span,
    pub kind: Kind,
    pub is_declaration: bool,
    pub is_ghost: bool,
    pub is_library: bool,
}

/// The names of a file, and every token of its ghost code, in order.
pub fn semantic_tokens(analysis: &Analysis, file: FileId) -> Vec<SemanticToken> {
    let reader = Reader::new(analysis);
    let mut roles = Roles::default();
    tree::walk(analysis.items(file)).for_each(|node| roles.note(node));
    roles.erased.sort();
    let (mut erased, mut erased_until) = (roles.erased.iter().peekable(), 0);
    let mut names = analysis.index.occurrences(file);

    let (mut found, mut previous) = (Vec::new(), Token::Comment);
    for &lexeme in reader.tokens(file).iter() {
        let span = span_of(file, lexeme);
        while let Some(code) = erased.next_if(|code| code.start <= span.start) {
            erased_until = erased_until.max(code.end);
        }
        let is_ghost = span.start < erased_until;
        names = &names[names.iter().take_while(|it| it.span.start < span.start).count()..];
        let here = names.iter().take_while(|it| it.span.start == span.start);
        let name =
            here.filter(|it| it.span == span).min_by_key(|it| it.namespace != Namespace::Value);
        let text = reader.text(span);
        let kind = lexical_kind(lexeme.token, previous, text);
        previous = lexeme.token;
        match (name, kind) {
            (Some(name), Some(Kind::Variable | Kind::Module | Kind::TypeVariable)) => {
                found.push(roles.token(&reader, name, is_ghost));
            }
            (_, Some(kind)) if is_ghost || kind == Kind::Label => {
                found.extend(lines(span, text).map(|span| SemanticToken {
                    span,
                    kind,
                    is_declaration: false,
                    is_ghost,
                    is_library: false,
                }));
            }
            _ => {}
        }
    }
    found
}

#[derive(Default)]
struct Roles {
    erased: Vec<Span>,
    /// The names of variables, where they are bound.
    ghosts: BTreeSet<Span>,
    parameters: BTreeSet<Span>,
}

impl Roles {
    fn note(&mut self, node: Node) {
        use AttributeKind::{Cost, Decreases, Invariant, Raises};
        match node {
            Node::Expr(expr) if is_erased(expr) => self.erased.push(expr.span),
            Node::Type(Type { kind: TypeKind::Refined { predicate, .. }, .. }) => {
                self.erased.push(predicate.span);
            }
            Node::Attribute(it)
                if matches!(it.kind, Cost(_) | Decreases(_) | Invariant(_) | Raises(_)) =>
            {
                self.erased.push(it.span);
            }
            Node::Field(field) if has(&field.modalities, "ghost") => self.erased.push(field.span),
            Node::Parameter(parameter, _) => {
                let name = variable(&parameter.pattern).map(|name| name.span);
                self.parameters.extend(name);
                self.ghosts.extend(name.filter(|_| has(&parameter.modes, "ghost")));
            }
            Node::Binding(Binding { pattern, modes, function, .. })
                if function.parameters.is_empty()
                    && (has(modes, "ghost") || is_erased(&function.body)) =>
            {
                self.ghosts.extend(variable(pattern).map(|name| name.span));
            }
            _ => {}
        }
    }

    fn token(&self, reader: &Reader, name: &Occurrence, in_ghost_code: bool) -> SemanticToken {
        let is_among =
            |names: &BTreeSet<Span>| name.declaration.is_some_and(|it| names.contains(&it));
        let is_ghost = match name.meaning {
            Meaning::Field(record, at) => {
                reader.analysis.program[record].fields.get(at).is_some_and(|it| it.modes.ghost)
            }
            _ => is_among(&self.ghosts),
        };
        let kind = reader.kind(name.namespace, reader.shape(name));
        SemanticToken {
            span: name.span,
            kind: if is_among(&self.parameters) { Kind::Parameter } else { kind },
            is_declaration: name.declaration == Some(name.span),
            is_ghost: in_ghost_code || is_ghost,
            is_library: name.declaration.is_none_or(|it| reader.analysis.is_library(it.file)),
        }
    }
}

fn has(modes: &[Name], mode: &str) -> bool {
    modes.iter().any(|it| it.text == mode)
}

fn is_erased(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Keyword(Keyword::Ghost | Keyword::Prove, _))
}

/// What a token is, as far as its spelling tells. Comments are left to the editor.
fn lexical_kind(token: Token, previous: Token, text: &str) -> Option<Kind> {
    use Token::*;
    Some(match (previous, token) {
        (_, Comment | UnclosedComment | Illegal) => return None,
        (LeftAttribute | LeftItemAttribute, _) | (_, LeftAttribute | LeftItemAttribute) => {
            Kind::Attribute
        }
        (_, Lower) => Kind::Variable,
        (_, Upper) => Kind::Module,
        (_, TypeVariable) => Kind::TypeVariable,
        (_, Label | OptionalLabel) => Kind::Label,
        (_, Int | Bigint | Float | SizedInt | MalformedNumber) => Kind::Number,
        (_, Char | String | UnclosedString) => Kind::String,
        _ if is_word(text) => Kind::Keyword,
        _ => Kind::Operator,
    })
}

/// The parts of a token on each of its lines.
fn lines(span: Span, text: &str) -> impl Iterator<Item = Span> {
    let mut start = span.start;
    text.split_inclusive('\n').filter_map(move |line| {
        let length = line.trim_end_matches(['\r', '\n']).len() as u32;
        let part = Span { start, end: start + length, ..span };
        start += line.len() as u32;
        (length > 0).then_some(part)
    })
}
