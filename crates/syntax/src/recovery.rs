//! What to do when a file does not parse.
//!
//! The grammar notices an unfinished definition only inside the next one. So the tokens are cut
//! into pieces where the layout suggests that an item starts, and each piece is parsed alone, the
//! insides of its modules first. A piece that still fails gets one error, and is repaired
//! so that it keeps a tree.

mod broken;
mod explain;
mod outline;
mod repair;
mod unsupported;

use refrain_diagnostics::{Diagnostic, Kind, Span};
use refrain_grammar::{Context, Lexeme, Stuck, Token, Tokens};

use crate::ast::{Item, ItemKind};
use crate::lexer::{self, Quotes, Source};
use crate::parser::{self, Block, Parsed};
use crate::{MAX_DEPTH, MAX_ERRORS, errors, with_stack_for};
use outline::Outline;

/// How many pieces that look like no definition are reported. More would say nothing new.
const MAX_NOISE: usize = 5;
/// After this many failed pieces, reported or not, the rest of the file is left unread.
const MAX_FAILURES: usize = 10 * MAX_ERRORS;
/// How many modules with no `end` are looked into, since each is read to the end of its piece.
const MAX_UNCLOSED_BLOCKS: usize = 8;

pub fn recover(source: Source, context: Context, lexemes: &[Lexeme], stuck: &Stuck) -> Parsed {
    if let Some(error) = nested_modules_past_limit(source, lexemes) {
        let item = Item { kind: ItemKind::Error, span: error.span, broken: true };
        return Parsed { items: vec![item], errors: vec![error], depth: 0 };
    }
    let relexed =
        lexer::has_unclosed_text(source.text, lexemes).then(|| lexer::lex(source, Quotes::Doubted));
    let outline = Outline::new(source, relexed.as_deref().unwrap_or(lexemes));
    let fuel = repair::fuel_for(lexemes.len());
    let mut recovery =
        Recovery { outline: &outline, failures: 0, noise: 0, unclosed_blocks: 0, fuel };
    let mut parsed = recovery.items(context, 0..outline.lexemes.len());
    if parsed.errors.is_empty() {
        // Each piece is right by itself, but the file is not.
        let error = explain::explain(&Outline::new(source, lexemes), context, lexemes, stuck);
        for item in &mut parsed.items {
            item.broken |= item.span.contains(error.span);
        }
        parsed.errors.push(error);
    }
    parsed
}

/// Such modules would otherwise each get an error of their own.
fn nested_modules_past_limit(source: Source, lexemes: &[Lexeme]) -> Option<Diagnostic> {
    let mut depth = 0usize;
    let deepest = lexemes.iter().find(|lexeme| {
        match lexeme.token {
            Token::Struct | Token::Sig => depth += 1,
            Token::End => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_DEPTH
    })?;
    Some(errors::too_deep(source.span(*deepest)))
}

struct Recovery<'a> {
    outline: &'a Outline<'a>,
    failures: usize,
    noise: usize,
    unclosed_blocks: usize,
    /// How many more tokens repairs may read.
    fuel: usize,
}

impl Recovery<'_> {
    fn items(&mut self, context: Context, tokens: Tokens) -> Parsed {
        let mut all = Parsed::default();
        let mut after_separator = true;
        for piece in self.outline.pieces(tokens) {
            if self.failures >= MAX_FAILURES {
                self.give_up(piece, &mut all);
                break;
            }
            let last = self.outline.lexemes[piece.end - 1];
            self.piece(context, piece, after_separator, &mut all);
            after_separator = last.token == Token::DoubleSemicolon;
        }
        all
    }

    fn give_up(&mut self, piece: Tokens, all: &mut Parsed) {
        let span = self.outline.span(piece.start..piece.start + 1);
        all.items.push(Item { kind: ItemKind::Error, span, broken: true });
        if self.failures == MAX_FAILURES {
            self.failures += 1;
            all.errors.push(errors::too_many_errors(span));
        }
    }

    fn piece(&mut self, context: Context, tokens: Tokens, after_separator: bool, all: &mut Parsed) {
        let outline = self.outline;
        let may_be_unclosed = self.unclosed_blocks < MAX_UNCLOSED_BLOCKS;
        let (lexemes, insides) = outline.fold_blocks(tokens.clone(), may_be_unclosed);

        // A first try with the modules empty says whether the piece itself is at fault.
        let stuck = match try_piece(outline.source, context, &lexemes, after_separator) {
            Ok(parsed) if insides.is_empty() => return all.append(parsed),
            Ok(_) => match self.with_blocks(context, &lexemes, &insides) {
                Ok(parsed) => return all.append(parsed),
                Err(stuck) => stuck,
            },
            Err(stuck) => stuck,
        };

        // What follows a whole definition, at its margin, is not that definition's fault.
        if let Some(cut) = outline.stray_line(tokens.clone())
            && lexemes.get(stuck.at).is_none_or(|found| found.start >= outline.lexemes[cut].start)
            && let (before, _) = outline.fold_blocks(tokens.start..cut, false)
            && try_piece(outline.source, context, &before, after_separator).is_ok()
        {
            self.piece(context, tokens.start..cut, after_separator, all);
            return self.piece(context, cut..tokens.end, false, all);
        }

        self.failures += 1;
        let error = explain::explain(outline, context, &lexemes, &stuck);
        if !self.is_surplus_noise(&lexemes, &error) {
            all.errors.push(error);
        }
        all.append(self.repaired(context, &lexemes, &insides, outline.span(tokens)));
    }

    /// The broken items of a piece that has had its error. Any other would follow from that one.
    fn repaired(
        &mut self,
        context: Context,
        piece: &[Lexeme],
        insides: &[Tokens],
        span: Span,
    ) -> Parsed {
        let prepared = broken::prepare(context, piece);
        let repaired =
            repair::repair(self.outline, context, &prepared, &mut self.fuel).unwrap_or_default();
        let mut parsed = self.with_blocks(context, &repaired, insides).unwrap_or_default();
        parsed.errors.clear();
        broken::mark(&mut parsed.items, piece, &repaired, span);
        parsed
    }

    /// Parses folded tokens, with the items of their modules put back.
    fn with_blocks(
        &mut self,
        context: Context,
        lexemes: &[Lexeme],
        insides: &[Tokens],
    ) -> Result<Parsed, Stuck> {
        let mut blocks: Vec<_> = insides.iter().map(|inside| self.block(inside.clone())).collect();
        parser::parse(self.outline.source, context, lexemes, &mut blocks)
    }

    /// Recovers the items between a `struct` or `sig` and its `end`.
    fn block(&mut self, inside: Tokens) -> Block {
        let outline = self.outline;
        let opener = outline.lexemes[inside.start - 1];
        let (context, keyword) = match opener.token {
            Token::Sig => (Context::Signature, "sig"),
            _ => (Context::Structure, "struct"),
        };
        let is_closed = outline.end_of(inside.start - 1).is_some();
        self.unclosed_blocks += usize::from(!is_closed);
        let mut parsed = with_stack_for(inside.len(), || self.items(context, inside.clone()));
        if !is_closed && parsed.errors.is_empty() {
            let last = outline.span(inside.end - 1..inside.end);
            parsed.errors.push(errors::unclosed(outline.source.span(opener), keyword, "end", last));
        }
        Block { start: opener.start, parsed }
    }

    fn is_surplus_noise(&mut self, piece: &[Lexeme], error: &Diagnostic) -> bool {
        let looks_like_definition = outline::is_item_keyword(piece[0].token)
            && piece.iter().take(4).any(|word| matches!(word.token, Token::Lower | Token::Upper))
            && piece.iter().any(|sign| matches!(sign.token, Token::Equal | Token::Colon))
            && !piece.iter().take(4).any(|word| word.token == Token::Illegal);
        if looks_like_definition || error.kind() == Kind::Limit {
            return false;
        }
        self.noise += 1;
        self.noise > MAX_NOISE
    }
}

/// Parses a piece, which may be a bare expression only after `;;` or at the very start.
fn try_piece(
    source: Source,
    context: Context,
    lexemes: &[Lexeme],
    after_separator: bool,
) -> Result<Parsed, Stuck> {
    let parsed = parser::parse(source, context, lexemes, &mut [])?;
    if !after_separator
        && matches!(parsed.items.first(), Some(Item { kind: ItemKind::Expr(_), .. }))
    {
        return Err(Stuck { at: outline::own_in(lexemes).unwrap_or(0), expected: Vec::new() });
    }
    Ok(parsed)
}
