//! The two ends of a repair: making tokens fit for one, and marking what comes of it.

use std::mem;

use refrain_diagnostics::Span;
use refrain_grammar::{Context, Lexeme, Token};

use super::outline;
use crate::ast::*;

/// The piece with a keyword that the grammar knows, and without tokens that it has no use for.
pub fn prepare(context: Context, piece: &[Lexeme]) -> Vec<Lexeme> {
    use Token::*;
    let mut tokens: Vec<Lexeme> = Vec::with_capacity(piece.len() + 1);
    let mut previous = DoubleSemicolon;
    for &lexeme in piece {
        let token = match (mem::replace(&mut previous, lexeme.token), lexeme.token) {
            // The brackets of a polymorphic variant type would be read as the constructor `[]`.
            (LeftBracket, Backquote) => {
                tokens.pop();
                continue;
            }
            (_, Illegal | UnclosedComment | Backquote) => continue,
            (_, UnclosedString | SizedInt | MalformedNumber) | (Backquote, Upper) => Hole,
            (LeftParen, BindingOperator) => Infix,
            (_, BindingOperator | Class) => Let,
            (DoubleSemicolon, Val) if context == Context::Structure => Let,
            (_, ClassWord | Constraint | New) => Lower,
            (_, token) => token,
        };
        tokens.push(Lexeme { token, ..lexeme });
    }

    let (keyword, sign) = match context {
        Context::Structure => (Let, Equal),
        Context::Signature => (Val, Colon),
    };
    let header = tokens.iter().position(|lexeme| lexeme.token == sign).map(|end| &tokens[..end]);
    match header {
        // Most likely a definition that has lost its keyword.
        Some(&[first @ Lexeme { token: Lower | Rec | LeftParen, .. }, ..]) => {
            tokens.insert(0, Lexeme { token: keyword, end: first.start, ..first });
        }
        // An attribute with no `]` would take the whole definition for its payload.
        Some([_, Lexeme { token: LeftAttribute, .. }, _, rest @ ..])
            if rest.iter().all(|lexeme| lexeme.token != RightBracket) =>
        {
            tokens.drain(1..3);
        }
        _ => {}
    }
    tokens
}

/// Marks as broken the `items` that came of reading `written` as `repaired`, and makes them
/// cover `span`.
pub fn mark(items: &mut Vec<Item>, written: &[Lexeme], repaired: &[Lexeme], span: Span) {
    if items.is_empty() {
        items.push(Item { kind: ItemKind::Error, span, broken: true });
    }
    if outline::is_item_keyword(written[0].token) {
        take_as_definition(&mut items[0].kind);
    }
    let last = items.len() - 1;
    items[0].span.start = span.start;
    items[last].span.end = items[last].span.end.max(span.end);
    for item in items {
        item.broken = true;
        if let ItemKind::Let(group) = &mut item.kind {
            let is_guessed = |binding: &&mut Binding| !has_sound_header(binding, written, repaired);
            group.bindings.iter_mut().filter(is_guessed).for_each(hide_header);
        }
    }
}

/// `let f x = a in b` was meant to define `f`, and `b` to be part of it.
fn take_as_definition(kind: &mut ItemKind) {
    *kind = match mem::replace(kind, ItemKind::Error) {
        ItemKind::Expr(Expr { kind: ExprKind::Let(mut group, rest), .. }) => {
            if let Some(last) = group.bindings.last_mut() {
                last.span = last.span.to(rest.span);
                let body = &mut last.function.body;
                *body = followed_by(mem::replace(body, hole(body.span)), *rest);
            }
            ItemKind::Let(group)
        }
        other => other,
    };
}

fn has_sound_header(binding: &Binding, written: &[Lexeme], repaired: &[Lexeme]) -> bool {
    let body = binding.function.body.span.start;
    let header = |tokens: &[Lexeme]| {
        let start = tokens
            .partition_point(|lexeme| lexeme.start < body && lexeme.end <= binding.span.start);
        start..tokens.partition_point(|lexeme| lexeme.start < body)
    };
    let mut at_body = repaired[header(repaired).end..].iter().take_while(|next| next.end == body);
    written[header(written)] == repaired[header(repaired)]
        && at_body.all(|made_up| made_up.token != Token::Equal)
}

/// Turns `f x : t = e` into `f = (fun x : t -> e); _`. The parts keep their scopes, but no caller
/// is held to a header that is partly a guess.
fn hide_header(binding: &mut Binding) {
    let span = binding.span;
    let (parameters, result_modes) = (Vec::new(), Vec::new());
    let unknown = Function { parameters, result: None, result_modes, body: hole(span) };
    let function = mem::replace(&mut binding.function, unknown);
    let kind = match function {
        Function { ref parameters, .. } if !parameters.is_empty() => ExprKind::Fun(function.into()),
        Function { body, result: None, .. } => body.kind,
        Function { body, result, .. } => {
            ExprKind::Annotated(body.into(), result.map(Box::new), Vec::new())
        }
    };
    let value = Expr { kind, span: Span { start: binding.pattern.span.end, ..span } };
    binding.function.body = followed_by(value, hole(Span { start: span.end, ..span }));
}

fn hole(span: Span) -> Expr {
    Expr { kind: ExprKind::Error, span }
}

fn followed_by(first: Expr, second: Expr) -> Expr {
    Expr { span: first.span.to(second.span), kind: ExprKind::Sequence(vec![first, second]) }
}
