//! Whether each line of a file is specification, code or proof. `docs/spec.md` gives the rules.

use refrain_diagnostics::{FileId, Span};
use refrain_driver::Analysis;
use refrain_ide::tree::{self, Node};
use refrain_syntax::Token;
use refrain_syntax::ast::{AttributeKind, ExprKind, Keyword, ModuleTypeKind, Name};

use super::Lines;

/// A line that holds several counts as the last of them, so that no proof hides beside code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Code,
    Spec,
    Proof,
}

/// The role of each line of a file, from the first. A blank line or a comment has none.
pub struct Roles(Vec<Option<Role>>);

impl Roles {
    /// `proofs` are the spans in this file that are known to be proof only once it is typed.
    pub fn of(
        analysis: &Analysis,
        file: FileId,
        is_interface: bool,
        mut proofs: Vec<Span>,
    ) -> Roles {
        let mut signatures = Vec::new();
        for node in tree::walk(analysis.items(file)) {
            if matches!(node, Node::ModuleType(it) if matches!(it.kind, ModuleTypeKind::Signature(_)))
            {
                signatures.push(node.span());
            } else if is_marked_as_proof(node) {
                proofs.push(node.span());
            }
        }
        let (mut signatures, mut proofs) = (Cover::new(signatures), Cover::new(proofs));

        let text = &analysis.sources[file].text;
        let mut roles = vec![None; text.split('\n').count()];
        let (mut line, mut counted, mut role) = (0, 0, Role::Code);
        for lexeme in refrain_syntax::tokens(text) {
            let (start, end) = (lexeme.start as usize, lexeme.end as usize);
            line += text[counted..start].matches('\n').count();
            counted = start;
            role = match lexeme.token {
                Token::Comment | Token::UnclosedComment => continue,
                _ if is_interface || signatures.holds(lexeme.start) => Role::Spec,
                _ if proofs.holds(lexeme.start) => Role::Proof,
                // These end what came before them.
                Token::In | Token::Semicolon | Token::LastSemicolon | Token::DoubleSemicolon => {
                    role
                }
                _ => Role::Code,
            };
            for (part, known) in text[start..end].split('\n').zip(&mut roles[line..]) {
                *known = (*known).max(Some(role).filter(|_| !part.trim().is_empty()));
            }
        }
        Roles(roles)
    }

    pub fn count(&self) -> Lines {
        let count = |role| self.0.iter().filter(|&&it| it == Some(role)).count();
        Lines { spec: count(Role::Spec), code: count(Role::Code), proof: count(Role::Proof) }
    }

    /// How many lines of code or proof there are from `first` to `last`, which start at 1.
    pub fn count_between(&self, first: u32, last: u32) -> usize {
        let roles = self.0.get(first as usize - 1..last as usize).unwrap_or_default();
        roles.iter().filter(|role| matches!(role, Some(Role::Code | Role::Proof))).count()
    }
}

fn is_marked_as_proof(node: Node) -> bool {
    let is_ghost = |modes: &[Name]| modes.iter().any(|mode| mode.text == "ghost");
    match node {
        Node::Expr(expr) => {
            matches!(expr.kind, ExprKind::Keyword(Keyword::Ghost | Keyword::Prove, _))
        }
        Node::Attribute(attribute) => {
            matches!(attribute.kind, AttributeKind::Invariant(_) | AttributeKind::Decreases(_))
        }
        Node::Field(field) => is_ghost(&field.modalities),
        Node::Parameter(parameter, _) => is_ghost(&parameter.modes),
        _ => false,
    }
}

/// Spans, to be asked about offsets that only increase.
struct Cover {
    /// Those that are not reached yet, the nearest last.
    ahead: Vec<Span>,
    end: u32,
}

impl Cover {
    fn new(mut spans: Vec<Span>) -> Cover {
        spans.sort_by(|a, b| b.cmp(a));
        Cover { ahead: spans, end: 0 }
    }

    fn holds(&mut self, offset: u32) -> bool {
        while let Some(span) = self.ahead.pop_if(|span| span.start <= offset) {
            self.end = self.end.max(span.end);
        }
        offset < self.end
    }
}
