//! Edits the tokens of a broken piece until the grammar accepts them.
//!
//! Wherever the grammar is stuck, a few edits are tried, and the one that lets it read furthest
//! is kept. The grammar itself says what is missing, by the terminals that it expects.

use refrain_grammar::Token::{self, *};
use refrain_grammar::{Context, Lexeme, Stuck, Tokens};

use super::outline::{self, Outline};
use crate::parser;

/// What one run of the grammar costs apart from its tokens, in tokens.
const RUN_COST: usize = 100;
/// How many tokens of a piece are kept when there is no fuel to repair all of it.
const HEADER_LENGTH: usize = 12;
/// Enough to finish that many tokens.
const HEADER_FUEL: usize = 20 * RUN_COST;

/// How many tokens the repairs of a file of this many may read in all.
pub fn fuel_for(tokens: usize) -> usize {
    (50_000 + 16 * tokens).min(2_000_000)
}

/// Tokens that the grammar accepts, as near to `piece` as `fuel` allows. Those that are made up
/// hold no text but blanks.
pub fn repair(
    outline: &Outline,
    context: Context,
    piece: &[Lexeme],
    fuel: &mut usize,
) -> Option<Vec<Lexeme>> {
    Repair { outline, context, fuel }.whole(piece).or_else(|| {
        let header = &piece[..piece.len().min(HEADER_LENGTH)];
        Repair { outline, context, fuel: &mut { HEADER_FUEL } }.until_stuck(header)
    })
}

/// Every method gives `None` once the fuel has run out.
struct Repair<'a> {
    outline: &'a Outline<'a>,
    context: Context,
    fuel: &'a mut usize,
}

struct Edit {
    removed: Tokens,
    inserted: Vec<Token>,
}

fn insert(at: usize, tokens: &[Token]) -> Edit {
    Edit { removed: at..at, inserted: tokens.to_vec() }
}

impl Repair<'_> {
    fn whole(&mut self, piece: &[Lexeme]) -> Option<Vec<Lexeme>> {
        let mut tokens = piece.to_vec();
        let mut stuck = self.run(&tokens)?.err();
        while let Some(Stuck { at, .. }) = stuck {
            (tokens, stuck) = self.best_edit(&tokens, at)?;
        }
        Some(tokens)
    }

    /// Drops everything from the first token that does not fit, and finishes the rest.
    fn until_stuck(&mut self, piece: &[Lexeme]) -> Option<Vec<Lexeme>> {
        let accepted = &piece[..self.run(piece)?.err().map_or(piece.len(), |stuck| stuck.at)];
        let ending = self.ending(accepted)?;
        Some(self.apply(accepted, &insert(accepted.len(), &ending)))
    }

    fn run(&mut self, tokens: &[Lexeme]) -> Option<Result<(), Stuck>> {
        *self.fuel = self.fuel.checked_sub(tokens.len() + RUN_COST)?;
        Some(parser::parse(self.outline.source, self.context, tokens, &mut []).map(drop))
    }

    /// The tokens after the edit that leaves the fewest unread, and where they are stuck next.
    fn best_edit(&mut self, tokens: &[Lexeme], at: usize) -> Option<(Vec<Lexeme>, Option<Stuck>)> {
        let ending = self.ending(&tokens[..at])?;
        let unread = tokens.len() - at;
        if ending.contains(&In)
            && let Some(line) = self.line_after_unclosed_let(&tokens[..at])
            && let closing = self.ending(&tokens[..line])?
            && let Some(last) = closing.iter().position(|&token| token == In)
            && let edited = self.apply(tokens, &insert(line, &closing[..=last]))
            && let stuck = self.run(&edited)?.err()
            && stuck.as_ref().is_none_or(|stuck| edited.len() - stuck.at <= unread)
        {
            return Some((edited, stuck));
        }

        let (mut best, mut fewest_unread) = (None, unread);
        for edit in self.edits(tokens, at, &ending) {
            let edited = self.apply(tokens, &edit);
            let Err(stuck) = self.run(&edited)? else { return Some((edited, None)) };
            if edited.len() - stuck.at < fewest_unread {
                fewest_unread = edited.len() - stuck.at;
                best = Some((edited, Some(stuck)));
            }
        }
        best
    }

    /// The edits worth a try when the token `at` does not fit, the likeliest first.
    fn edits(&self, tokens: &[Lexeme], at: usize, ending: &[Token]) -> Vec<Edit> {
        let Some(found) = tokens.get(at) else { return vec![insert(at, ending)] };
        // By the layout no item starts here, so a keyword that can be local is.
        let may_be_local = matches!(found.token, Let | Module | Open | Exception);
        let longest = ending.len().saturating_sub(may_be_local.into());
        let mut edits: Vec<_> = (1..=longest).map(|n| insert(at, &ending[..n])).collect();

        // A line may lack what separates it from the one before, which may be unfinished too.
        let starts_line = |at: &usize| self.outline.place(tokens[*at]).starts_line;
        let line = (1..=at).rfind(starts_line);
        for place in line.into_iter().chain((at > 1).then(|| at - 1)) {
            edits.extend([Semicolon, Bar].map(|separator| insert(place, &[separator])));
        }
        for n in 1..=ending.len().min(3) {
            edits.push(insert(at, &[&ending[..n], &[Semicolon]].concat()));
        }

        // A stray sign is dropped, but a word more likely lacks the sign before it.
        let replace = |by: &[Token]| Edit { removed: at..at + 1, inserted: by.to_vec() };
        match found.token {
            In => edits.push(replace(&[Semicolon])),
            Lower | Upper => {
                edits.extend([Of, Colon, ColonColon, Dot].map(|sign| insert(at, &[sign])))
            }
            _ => edits.push(replace(&[])),
        }
        edits.extend([Semicolon, Bar, Equal].map(|sign| insert(at, &[sign])));
        edits.extend(matches!(found.token, In | Lower | Upper).then(|| replace(&[])));
        edits
    }

    fn apply(&self, tokens: &[Lexeme], edit: &Edit) -> Vec<Lexeme> {
        let (before, after) = (&tokens[..edit.removed.start], &tokens[edit.removed.end..]);
        let mut end = before.last().map(|last| last.end).or(after.first().map(|next| next.start));
        let made_up = edit.inserted.iter().map(|&token| {
            let start = end.unwrap_or_default();
            // A hole takes the blanks where it would be typed, so that the cursor is inside it.
            let rest = &self.outline.source.text[start as usize..];
            let blanks = if token == Hole { rest.len() - rest.trim_ascii_start().len() } else { 0 };
            let limit = after.first().map_or(u32::MAX, |next| next.start.max(start));
            Lexeme { token, start, end: *end.insert(limit.min(start + blanks as u32)) }
        });
        before.iter().copied().chain(made_up).chain(after.iter().copied()).collect()
    }

    /// The tokens that finish the item that `accepted` stops in.
    fn ending(&mut self, accepted: &[Lexeme]) -> Option<Vec<Token>> {
        let mut ending = Vec::new();
        loop {
            // No state has an action on `Illegal`, so the grammar lists all that could come there.
            let probe = insert(accepted.len(), &[&ending[..], &[Illegal]].concat());
            let stuck = self.run(&self.apply(accepted, &probe))?.err()?;
            if stuck.wants(";;") {
                return Some(ending);
            }
            ending.push(towards_end(&stuck)?);
        }
    }

    /// The first line that, by its indentation, is past a local `let` that has had no `in`.
    fn line_after_unclosed_let(&self, accepted: &[Lexeme]) -> Option<usize> {
        let mut margins: Vec<u32> = Vec::new();
        (1..accepted.len()).find(|&at| {
            let (token, place) = (accepted[at].token, self.outline.place(accepted[at]));
            let continues = matches!(token, And | Bar) || outline::closes(token);
            let is_past = |&margin: &u32| place.indentation + u32::from(continues) <= margin;
            let found = token != In && place.starts_line && margins.last().is_some_and(is_past);
            match token {
                Let if !outline::may_end_item(accepted[at - 1].token) => {
                    margins.push(place.indentation);
                }
                In => drop(margins.pop()),
                _ => {}
            }
            found
        })
    }
}

/// Of the tokens that could come next, one that brings the end of the item nearer.
fn towards_end(stuck: &Stuck) -> Option<Token> {
    #[rustfmt::skip]
    const CLOSERS: [(&str, Token); 10] = [
        (")", RightParen), ("]", RightBracket), ("|]", RightArray), (":]", RightIarray),
        ("}", RightBrace), ("end", End), ("done", Done), ("in", In), ("then", Then), ("do", Do),
    ];
    // After an expression, `=` and the like would only make it longer.
    const AFTER_EXPRESSION: [(&str, Token); 3] = [("to", To), ("with", With), ("->", Arrow)];
    #[rustfmt::skip]
    const ELSEWHERE: [(&str, Token); 9] = [
        ("=", Equal), ("->", Arrow), (":", Colon), (".", Dot), ("lower", Lower),
        ("Upper", Upper), ("string", String), ("with", With), ("(", LeftParen),
    ];
    let first_of = |choices: &[(&str, Token)]| {
        choices.iter().find(|(name, _)| stuck.wants(name)).map(|&(_, token)| token)
    };
    let after_type = stuck.wants("as") && stuck.wants("*");
    match () {
        _ if stuck.wants("if") => Some(Hole),
        _ if stuck.wants_type() => Some(Lower),
        _ => first_of(&CLOSERS).or_else(|| match () {
            _ if stuck.wants("infix") && stuck.wants(",") => first_of(&AFTER_EXPRESSION),
            _ if after_type && stuck.wants("|") => Some(Bar),
            _ => first_of(&ELSEWHERE),
        }),
    }
}
