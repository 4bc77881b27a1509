//! Making new text fit the text around it.

use refrain_diagnostics::Span;
use refrain_syntax::{Token, tokens};

use crate::{Context, Edit};

pub fn start_of(span: Span) -> Span {
    Span { end: span.start, ..span }
}

pub fn end_of(span: Span) -> Span {
    Span { start: span.end, ..span }
}

/// The text, with `margin` in front of each line but the first and the blank ones.
pub fn hanging(text: &str, margin: &str) -> String {
    let indented = |(at, line): (usize, &str)| match at == 0 || line == "\n" {
        true => line.to_owned(),
        false => format!("{margin}{line}"),
    };
    text.split_inclusive('\n').enumerate().map(indented).collect()
}

pub fn is_word(code: &str) -> bool {
    code.chars().all(|it| it.is_alphanumeric() || "_'.".contains(it))
}

/// Whether its first bracket closes at its end.
pub fn is_enclosed(code: &str) -> bool {
    let mut depth = 0;
    let closing = code.find(|next| {
        depth += i32::from("([{".contains(next)) - i32::from(")]}".contains(next));
        depth == 0
    });
    code.len() > 1 && closing == Some(code.len() - 1)
}

impl<'a> Context<'a> {
    pub(crate) fn text(self, span: Span) -> &'a str {
        self.analysis.sources.text(span)
    }

    /// An edit whose lines end as those of its file do.
    pub(crate) fn edit(self, span: Span, text: impl Into<String>) -> Edit {
        Edit { span, text: self.with_line_ends_of(span, text.into()) }
    }

    pub(crate) fn with_line_ends_of(self, place: Span, text: String) -> String {
        match self.analysis.sources[place.file].text.contains("\r\n") {
            true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => text,
        }
    }

    /// What stands before a span on its line.
    fn lead(self, span: Span) -> &'a str {
        self.text(Span { start: 0, end: span.start, ..span })
            .rsplit('\n')
            .next()
            .unwrap_or_default()
    }

    /// The indentation of the line on which a span starts.
    pub(crate) fn margin(self, span: Span) -> &'a str {
        let lead = self.lead(span);
        &lead[..lead.len() - lead.trim_start().len()]
    }

    pub(crate) fn starts_line(self, span: Span) -> bool {
        self.lead(span).trim().is_empty()
    }

    /// The start of an item, or of the comment on the lines just above it.
    pub(crate) fn above_comment(self, item: Span) -> Span {
        let before = self.text(Span { start: 0, end: item.start, ..item });
        let is_adjacent = before[before.trim_end().len()..].matches('\n').count() == 1;
        let comment = tokens(before).pop().filter(|it| is_adjacent && it.token == Token::Comment);
        let opening = comment.map(|it| Span { start: it.start, end: it.start, ..item });
        opening.filter(|&it| self.starts_line(it)).unwrap_or(start_of(item))
    }

    /// The end of some code, or of the comment that follows it on its line.
    pub(crate) fn after_comment(self, code: Span) -> Span {
        let rest = &self.analysis.sources[code.file].text[code.end as usize..];
        let is_on_line = |start: u32| !rest[..start as usize].contains('\n');
        let next = tokens(rest).into_iter().next();
        let comment = next.filter(|it| it.token == Token::Comment && is_on_line(it.start));
        end_of(Span { end: code.end + comment.map_or(0, |it| it.end), ..code })
    }

    /// Whether the last word or sign before a span is one of these.
    pub(crate) fn follows(self, span: Span, tokens: &[&str]) -> bool {
        let before = self.text(Span { start: 0, end: span.start, ..span }).trim_end();
        let is_last = |token: &&str| {
            let rest = before.strip_suffix(token);
            rest.is_some_and(|rest| {
                !is_word(token) || !rest.ends_with(|it: char| is_word(&it.to_string()))
            })
        };
        tokens.iter().any(is_last)
    }
}
