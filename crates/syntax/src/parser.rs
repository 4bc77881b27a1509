//! One run of the grammar over some tokens, and the actions that it calls.

use std::mem;

use refrain_diagnostics::{Diagnostic, Span};
use refrain_grammar::{Actions, AttributePlace, Context, Lexeme, Mistake, Stuck, Token, Tokens};

use crate::ast::{Attribute, Expr, Item, ItemKind, Literal, Name, Pattern, RaisesCase};
use crate::lexer::Source;
use crate::{MAX_DEPTH, attributes, errors, literal, operators};

/// Items that fit the grammar. They may still hold errors, such as a number out of range.
#[derive(Default)]
pub struct Parsed {
    pub items: Vec<Item>,
    pub errors: Vec<Diagnostic>,
    pub depth: usize,
}

impl Parsed {
    pub fn append(&mut self, more: Parsed) {
        self.items.extend(more.items);
        self.errors.extend(more.errors);
        self.depth = self.depth.max(more.depth);
    }
}

/// What the [`Token::Items`] that starts at byte `start` stands for.
pub struct Block {
    pub start: u32,
    pub parsed: Parsed,
}

/// Takes the contents of `blocks`, which are in source order, as it meets their tokens.
pub fn parse(
    source: Source,
    context: Context,
    lexemes: &[Lexeme],
    blocks: &mut [Block],
) -> Result<Parsed, Stuck> {
    let mut parser = Parser {
        source,
        lexemes,
        blocks,
        errors: Vec::new(),
        unclaimed_errors: Vec::new(),
        furthest_error: None,
        depths: Vec::new(),
        too_deep: false,
    };
    let items = refrain_grammar::parse(context, lexemes, &mut parser)?;
    let depth = parser.depths.iter().map(|&(_, depth)| depth).max().unwrap_or(0);
    Ok(Parsed { items, errors: parser.errors, depth })
}

struct Parser<'a> {
    source: Source<'a>,
    lexemes: &'a [Lexeme],
    blocks: &'a mut [Block],
    errors: Vec<Diagnostic>,
    /// Where the errors start that have not yet broken an item.
    unclaimed_errors: Vec<u32>,
    furthest_error: Option<u32>,
    /// The first token and the depth of each node that has no parent yet, in source order.
    depths: Vec<(usize, usize)>,
    /// Whether the depth limit has been reported since the last item that it broke.
    too_deep: bool,
}

impl Parser<'_> {
    fn report(&mut self, error: Diagnostic) {
        self.unclaimed_errors.push(error.span.start);
        self.furthest_error = self.furthest_error.max(Some(error.span.start));
        self.errors.push(error);
    }

    fn or_report<T>(&mut self, result: Result<T, Box<Diagnostic>>) -> Option<T> {
        result.map_err(|error| self.report(*error)).ok()
    }
}

impl Actions for Parser<'_> {
    fn span(&self, tokens: Tokens) -> Span {
        let (first, last) = (self.lexemes[tokens.start], self.lexemes[tokens.end - 1]);
        Span { file: self.source.file, start: first.start, end: last.end }
    }

    fn name(&self, token: usize) -> Name {
        let lexeme = self.lexemes[token];
        let (mut name, span) = (self.source.text_of(lexeme), self.source.span(lexeme));
        match lexeme.token {
            Token::TypeVariable => name = &name[1..],
            Token::Label | Token::OptionalLabel => name = &name[1..name.len() - 1],
            _ => {}
        }
        Name { text: name.into(), span }
    }

    fn literal(&mut self, token: usize) -> Option<Literal> {
        let lexeme = self.lexemes[token];
        let (text, span) = (self.source.text_of(lexeme), self.source.span(lexeme));
        if text.is_empty() {
            return None; // A repair made it up.
        }
        self.or_report(literal::decode(lexeme.token, text, span))
    }

    fn nest(&mut self, tokens: Tokens, levels: usize) -> bool {
        let mut depth = levels;
        while let Some((_, child)) = self.depths.pop_if(|(start, _)| *start >= tokens.start) {
            depth = depth.max(child + levels);
        }
        let fits = depth <= MAX_DEPTH;
        self.depths.push((tokens.start, if fits { depth } else { 1 }));
        if !fits && !mem::replace(&mut self.too_deep, true) {
            self.report(errors::too_deep(self.span(tokens.start..tokens.start + 1)));
        }
        let span = self.span(tokens);
        fits && span.start < span.end
    }

    fn associate(&mut self, operands: Vec<(Expr, Name)>, last: Expr) -> Expr {
        operators::associate(operands, last)
    }

    fn associate_patterns(&mut self, first: Pattern, rest: Vec<(Name, Pattern)>) -> Pattern {
        let mut last = first;
        let shift = |(operator, next)| (mem::replace(&mut last, next), operator);
        let chain: Vec<_> = rest.into_iter().map(shift).collect();
        operators::associate(chain, last)
    }

    fn attribute(&mut self, name: Name, payload: Option<Expr>, span: Span) -> Option<Attribute> {
        self.or_report(attributes::read(&name, payload, span))
    }

    fn raises(&mut self, cases: Vec<RaisesCase>, span: Span) -> Option<Attribute> {
        self.or_report(attributes::read_raises(cases, span))
    }

    fn place(&mut self, mut attributes: Vec<Attribute>, place: AttributePlace) -> Vec<Attribute> {
        attributes::check_place(&mut attributes, place, |error| self.report(error));
        attributes
    }

    fn mistake(&mut self, mistake: Mistake, span: Span) {
        self.report(errors::mistake(mistake, span));
    }

    fn item(&mut self, kind: ItemKind, tokens: Tokens) -> Item {
        let span = self.span(tokens);
        // A value is broken even by an error that an item of a local module has claimed.
        let mut broken = matches!(kind, ItemKind::Let(_) | ItemKind::Expr(_))
            && self.furthest_error >= Some(span.start);
        while self.unclaimed_errors.pop_if(|start| *start >= span.start).is_some() {
            broken = true;
            self.too_deep = false;
        }
        Item { kind, span, broken }
    }

    fn parsed_items(&mut self, token: usize) -> Vec<Item> {
        let start = self.lexemes[token].start;
        let Ok(index) = self.blocks.binary_search_by_key(&start, |block| block.start) else {
            return Vec::new();
        };
        let Parsed { items, errors, depth } = mem::take(&mut self.blocks[index].parsed);
        if !errors.is_empty() {
            self.furthest_error = Some(start);
        }
        self.errors.extend(errors);
        self.depths.push((token, depth));
        items
    }
}
