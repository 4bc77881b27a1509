//! The comments between items, and contracts as doc comments.

use refrain_diagnostics::{FileId, Sources, Span};
use refrain_syntax::{Lexeme, Token};
use rustc_hash::FxHashMap;

use crate::code::{Doc, docs, lines};

pub struct Comments<'a> {
    sources: &'a Sources,
    tokens: FxHashMap<FileId, Vec<Lexeme>>,
}

/// The tokens of one file.
struct Text<'t> {
    text: &'t str,
    tokens: &'t [Lexeme],
}

impl<'a> Comments<'a> {
    pub fn new(sources: &'a Sources) -> Comments<'a> {
        Comments { sources, tokens: FxHashMap::default() }
    }

    fn text(&mut self, file: FileId) -> Text<'_> {
        let text = &self.sources[file].text;
        Text {
            text,
            tokens: self.tokens.entry(file).or_insert_with(|| refrain_syntax::tokens(text)),
        }
    }

    /// The comments before an item that belong to no item, such as headings.
    pub fn floating(&mut self, item: Span) -> Vec<Doc> {
        let text = self.text(item.file);
        let (floating, _) = text.before(item);
        floating.into_iter().map(|at| lines(&text.comment(at))).collect()
    }

    /// `code` below the comments of `item`. The spans of its contract join its doc comment.
    pub fn around(&mut self, item: Span, contract: &[Span], code: Doc) -> Doc {
        let text = self.text(item.file);
        let own = text.before(item).1.into_iter().chain(text.after(item));
        let (mut prose, mut comments) = (Vec::new(), Vec::new());
        for comment in own.map(|at| text.comment(at)) {
            match doc_text(&comment) {
                Some(inside) => prose.push(inside.to_owned()),
                None => comments.push(comment),
            }
        }
        if !contract.is_empty() {
            let parts: Vec<_> = contract.iter().map(|&part| text.quote(part)).collect();
            let code = parts.join("\n").replace('\n', "\n      ");
            prose.push(format!("{{[\n      {code}\n    ]}}"));
        }
        comments.extend((!prose.is_empty()).then(|| format!("(** {} *)", prose.join("\n\n    "))));
        docs![Doc::concat(comments.iter().map(|it| docs![lines(it), Doc::hardline()])), code]
    }

    /// The doc comment on the line of a constructor or a field.
    pub fn of_member(&mut self, member: Span) -> Option<Doc> {
        let text = self.text(member.file);
        let next = text.tokens.partition_point(|it| it.start < member.end);
        let is_mark =
            |at: &usize| matches!(text.token(*at), Some(Token::Semicolon | Token::LastSemicolon));
        let at = (next..).find(|at| !is_mark(at))?;
        let is_own = text.token(at) == Some(Token::Comment) && text.breaks_before(at) == 0;
        let comment = is_own.then(|| text.comment(at)).filter(|it| doc_text(it).is_some())?;
        Some(docs!["  ", lines(&comment), Doc::nil().flat_alt(Doc::fail())])
    }
}

fn doc_text(comment: &str) -> Option<&str> {
    let inside = comment.strip_prefix("(**")?.strip_suffix("*)")?;
    (!inside.starts_with('*')).then(|| inside.trim())
}

impl Text<'_> {
    fn token(&self, at: usize) -> Option<Token> {
        self.tokens.get(at).map(|it| it.token)
    }

    /// The line breaks before a token. The ends of the file count as a blank line.
    fn breaks_before(&self, at: usize) -> usize {
        match (at.checked_sub(1).and_then(|it| self.tokens.get(it)), self.tokens.get(at)) {
            (Some(left), Some(right)) => {
                self.text[left.end as usize..right.start as usize].matches('\n').count()
            }
            _ => 2,
        }
    }

    /// Whether a comment is about the item before it.
    fn trails(&self, at: usize) -> bool {
        let previous = at.checked_sub(1).and_then(|it| self.token(it));
        let is_last = self.breaks_before(at + 1) > 1 || self.token(at + 1) == Some(Token::End);
        self.token(at) == Some(Token::Comment)
            && !matches!(previous, None | Some(Token::Comment | Token::Struct | Token::Sig))
            && (self.breaks_before(at) == 0 || self.breaks_before(at) == 1 && is_last)
    }

    /// The comments before an item: those that stand apart, and those that are its own.
    fn before(&self, item: Span) -> (Vec<usize>, Vec<usize>) {
        let start = self.tokens.partition_point(|it| it.start < item.start);
        let is_free = |&at: &usize| self.token(at) == Some(Token::Comment) && !self.trails(at);
        let first = (0..start).rev().take_while(is_free).last().unwrap_or(start);
        let own = (first..start).rev().take_while(|at| self.breaks_before(at + 1) <= 1).last();
        let own = own.unwrap_or(start);
        ((first..own).collect(), (own..start).collect())
    }

    fn after(&self, item: Span) -> Option<usize> {
        Some(self.tokens.partition_point(|it| it.start < item.end)).filter(|&at| self.trails(at))
    }

    fn comment(&self, at: usize) -> String {
        let Lexeme { start, end, .. } = self.tokens[at];
        self.at_margin(start, &self.text[start as usize..end as usize])
    }

    /// Text from `start` on, whose later lines lose the indentation of its first.
    fn at_margin(&self, start: u32, text: &str) -> String {
        let line = self.text[..start as usize].rsplit('\n').next().unwrap_or_default();
        let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let margin = indent(line);
        text.lines().map(|it| &it[margin.min(indent(it))..]).collect::<Vec<_>>().join("\n")
    }

    /// Code that can stand in a comment. OCaml reads the literals there as it does anywhere, so
    /// only the operators that would open or close a comment need a space.
    fn quote(&self, code: Span) -> String {
        let first = self.tokens.partition_point(|it| it.start < code.start);
        let inside = self.tokens[first..].iter().take_while(|it| it.end <= code.end);
        let (mut quoted, mut end) = (String::new(), code.start);
        for token in inside {
            quoted += &self.text[end as usize..token.start as usize];
            let word = &self.text[token.start as usize..token.end as usize];
            if quoted.ends_with('*') && word.starts_with(')')
                || quoted.ends_with('\'') && word.starts_with('"')
            {
                quoted.push(' ');
            }
            quoted += if token.token == Token::Comment { "" } else { word };
            end = token.end;
        }
        self.at_margin(code.start, quoted.trim_end().trim_end_matches('=').trim_end())
    }
}
