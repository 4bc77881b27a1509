//! The shape of a file as its layout and its brackets suggest, with no help from the grammar.

use refrain_diagnostics::Span;
use refrain_grammar::Token::{self, *};
use refrain_grammar::{Lexeme, Tokens};

use crate::lexer::Source;

/// Where a token stands in the layout.
#[derive(Clone, Copy, Default)]
pub struct Place {
    /// That of the token's line.
    pub indentation: u32,
    pub starts_line: bool,
}

pub struct Outline<'a> {
    pub source: Source<'a>,
    pub lexemes: &'a [Lexeme],
    places: Vec<Place>,
    /// For each token, the index of its `end` or its `in`.
    partners: Vec<Option<u32>>,
}

pub fn is_item_keyword(token: Token) -> bool {
    matches!(token, Let | Type | Val | Module | Open | Include | Exception | External | Class)
}

#[rustfmt::skip]
fn opens(token: Token) -> bool {
    matches!(
        token,
        LeftParen | LeftBrace | LeftBracket | LeftArray | LeftIarray | LeftAttribute
            | LeftItemAttribute | LeftFloatingAttribute | LeftExtension | Begin | Struct | Sig
            | Object | Do
    )
}

pub fn closes(token: Token) -> bool {
    matches!(token, RightParen | RightBrace | RightBracket | RightArray | RightIarray | End | Done)
}

/// Whether a definition could stop at this token.
#[rustfmt::skip]
pub fn may_end_item(token: Token) -> bool {
    closes(token) || matches!(
        token,
        Lower | Upper | TypeVariable | Int | Bigint | Float | SizedInt | MalformedNumber | Char
            | String | Bool | Underscore | DoubleSemicolon | UnclosedString | UnclosedComment
    )
}

/// Counts the brackets and the `let`s that are open, token by token.
#[derive(Default)]
struct Nesting {
    brackets: usize,
    lets: usize,
}

impl Nesting {
    fn step(&mut self, token: Token) {
        match token {
            Let | BindingOperator => self.lets += 1,
            In => self.lets = self.lets.saturating_sub(1),
            _ if opens(token) => self.brackets += 1,
            _ if closes(token) => self.brackets = self.brackets.saturating_sub(1),
            _ => {}
        }
    }

    fn is_outermost(&self) -> bool {
        self.brackets == 0 && self.lets == 0
    }
}

/// The `in` of the `let` that a piece starts with.
pub fn own_in(piece: &[Lexeme]) -> Option<usize> {
    let mut nesting = Nesting::default();
    let outermost = (1..piece.len()).find(|&at| {
        let found = piece[at].token == In && nesting.is_outermost();
        nesting.step(piece[at].token);
        found
    });
    outermost.filter(|_| piece[0].token == Let)
}

impl<'a> Outline<'a> {
    pub fn new(source: Source<'a>, lexemes: &'a [Lexeme]) -> Outline<'a> {
        let places = places(source, lexemes);
        let partners = vec![None; lexemes.len()];
        let mut outline = Outline { source, lexemes, places, partners };
        outline.pair_keywords();
        outline
    }

    pub fn span(&self, tokens: Tokens) -> Span {
        let (first, last) = (self.lexemes[tokens.start], self.lexemes[tokens.end - 1]);
        self.source.span(first).to(self.source.span(last))
    }

    pub fn place(&self, lexeme: Lexeme) -> Place {
        let found = self.lexemes.binary_search_by_key(&lexeme.start, |other| other.start);
        found
            .ok()
            .filter(|&at| self.lexemes[at] == lexeme)
            .map_or_else(Place::default, |at| self.places[at])
    }

    /// The `end` of a `struct`, `sig` or `object`.
    pub fn end_of(&self, at: usize) -> Option<usize> {
        let is_block = matches!(self.lexemes[at].token, Struct | Sig | Object);
        self.partners[at].filter(|_| is_block).map(|end| end as usize)
    }

    /// Pairs each `end` and `in` with the nearest keyword that wants one. If the file has too
    /// many `end`s or too few, indentation says which are left over.
    fn pair_keywords(&mut self) {
        let mut missing_ends: isize = (self.lexemes.iter())
            .map(|lexeme| match lexeme.token {
                Begin | Struct | Sig | Object => 1,
                End => -1,
                _ => 0,
            })
            .sum();
        // Each block with the number of `let`s that were waiting before it.
        let mut blocks: Vec<(usize, usize)> = Vec::new();
        let mut lets = Vec::new();
        for (at, lexeme) in self.lexemes.iter().enumerate() {
            let opener = match lexeme.token {
                Begin | Struct | Sig | Object => {
                    blocks.push((at, lets.len()));
                    continue;
                }
                Let | BindingOperator if self.source.text_of(*lexeme).starts_with("let") => {
                    lets.push(at);
                    continue;
                }
                In => lets.pop(),
                End => {
                    self.close_block(at, &mut blocks, &mut missing_ends).map(|(opener, before)| {
                        lets.truncate(before);
                        opener
                    })
                }
                _ => continue,
            };
            if let Some(opener) = opener {
                self.partners[opener] = Some(at as u32);
            }
        }
    }

    fn close_block(
        &self,
        end: usize,
        blocks: &mut Vec<(usize, usize)>,
        missing_ends: &mut isize,
    ) -> Option<(usize, usize)> {
        let Place { indentation, starts_line } = self.places[end];
        while let [_, .., (opener, _)] = blocks[..]
            && *missing_ends > 0
            && starts_line
            && self.places[opener].indentation > indentation
        {
            blocks.pop();
            *missing_ends -= 1;
        }
        let is_stray = blocks.last().is_none_or(|&(opener, _)| {
            *missing_ends < 0
                && self.lexemes[opener].token != Begin
                && self.places[opener].indentation < indentation
        });
        *missing_ends += isize::from(is_stray);
        if is_stray { None } else { blocks.pop() }
    }

    /// The indices in `tokens`, less the insides of blocks.
    fn outside_blocks(&self, tokens: Tokens) -> impl Iterator<Item = usize> {
        let mut at = tokens.start;
        std::iter::from_fn(move || {
            let current = (at < tokens.end).then_some(at)?;
            at = self.end_of(current).unwrap_or(current + 1);
            Some(current)
        })
    }

    /// Cuts `tokens` where items seem to start.
    pub fn pieces(&self, tokens: Tokens) -> Vec<Tokens> {
        let mut pieces = Vec::new();
        let mut start = tokens.start;
        let mut nesting = Nesting::default();
        for at in self.outside_blocks(tokens.clone()).skip(1) {
            if self.starts_piece(at, start, &nesting) {
                pieces.push(start..at);
                (start, nesting) = (at, Nesting::default());
            } else {
                nesting.step(self.lexemes[at].token);
            }
        }
        pieces.extend((start < tokens.end).then_some(start..tokens.end));
        pieces
    }

    fn starts_piece(&self, at: usize, current: usize, nesting: &Nesting) -> bool {
        let (previous, token) = (self.lexemes[at - 1].token, self.lexemes[at].token);
        if previous == DoubleSemicolon {
            return nesting.brackets == 0 || self.places[at].starts_line;
        }
        let place = self.places[at];
        // Where one item starts in the middle of a line, as in a short `sig`, so may the next.
        let is_inline = !self.places[current].starts_line;
        if !is_item_keyword(token) || !(is_inline || place.starts_line) {
            return false;
        }
        let has_in = self.partners[at].is_some();
        let at_margin = place.starts_line && place.indentation <= self.places[current].indentation;
        let in_module_item = matches!(self.lexemes[current].token, Module | Include);
        let continues = match token {
            Let => has_in && !may_end_item(previous),
            Module if self.lexemes.get(at + 2).is_some_and(|word| word.token == Of) => true,
            Type | Module if matches!(previous, With | And) => in_module_item || !at_margin,
            _ => !at_margin && matches!(previous, With | Let | Module | Class | Bar | Function),
        };
        let after_whole_item = nesting.is_outermost() && may_end_item(previous) && !has_in;
        let is_never_local = is_inline && token != Let && !matches!(previous, LeftParen | Colon);
        !continues && (at_margin || after_whole_item || is_never_local)
    }

    /// The first line of a piece that is back at its margin, if no definition goes on like that.
    pub fn stray_line(&self, tokens: Tokens) -> Option<usize> {
        let margin = self.places[tokens.start].indentation;
        let is_item = is_item_keyword(self.lexemes[tokens.start].token);
        let mut nesting = Nesting::default();
        let line = self.outside_blocks(tokens).skip(1).find(|&at| {
            let (token, place) = (self.lexemes[at].token, self.places[at]);
            let continues = matches!(token, And | Bar | LeftItemAttribute)
                || (closes(token) && nesting.brackets > 0);
            nesting.step(token);
            place.starts_line && place.indentation <= margin && !continues
        })?;
        let token = self.lexemes[line].token;
        #[rustfmt::skip]
        let is_stray = closes(token) || matches!(
            token,
            Lower | Upper | Rec | Illegal | UnclosedComment | Hash | LeftExtension
                | LeftFloatingAttribute
        );
        (is_item && is_stray).then_some(line)
    }

    /// The tokens with the inside of each `struct` and `sig` folded to one, and those insides.
    /// With `even_unclosed`, a block that has no `end` runs to the last token and is given one.
    pub fn fold_blocks(&self, tokens: Tokens, even_unclosed: bool) -> (Vec<Lexeme>, Vec<Tokens>) {
        let (mut lexemes, mut insides) = (Vec::new(), Vec::new());
        for at in self.outside_blocks(tokens.clone()) {
            let lexeme = self.lexemes[at];
            lexemes.push(lexeme);
            let end = self.end_of(at);
            if matches!(lexeme.token, Struct | Sig) && (end.is_some() || even_unclosed) {
                lexemes.push(Lexeme { token: Items, ..lexeme });
                insides.push(at + 1..end.unwrap_or(tokens.end));
                if end.is_none() {
                    lexemes.push(Lexeme { token: End, ..self.lexemes[tokens.end - 1] });
                    break;
                }
            }
        }
        (lexemes, insides)
    }
}

fn places(source: Source, lexemes: &[Lexeme]) -> Vec<Place> {
    let (mut previous_end, mut indentation) = (0, 0);
    let place = |lexeme: &Lexeme| {
        let gap = &source.text[previous_end..lexeme.start as usize];
        let line =
            gap.rsplit_once('\n').map(|(_, line)| line).or((previous_end == 0).then_some(gap));
        if let Some(line) = line {
            let blanks = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
            indentation = blanks.map(|blank| if blank == b'\t' { 8 } else { 1 }).sum();
        }
        previous_end = lexeme.end as usize;
        Place { indentation, starts_line: line.is_some() }
    };
    lexemes.iter().map(place).collect()
}
