//! Doc comments: which one belongs to a declaration, and its text as Markdown.

use refrain_diagnostics::{FileId, Span};
use refrain_syntax::{Lexeme, Token};

use crate::reader::{Reader, span_of};

impl Reader<'_> {
    /// The doc comment of a name, or else that of the same name in a signature or behind one.
    pub fn doc(&self, name: Span) -> Option<String> {
        self.own_doc(name).or_else(|| {
            let mut others = self.interfaces(name).into_iter().chain(self.implementations(name));
            others.find_map(|other| self.own_doc(other))
        })
    }

    /// The comment beside the declaration of a name. An empty span stands for its file.
    pub fn own_doc(&self, name: Span) -> Option<String> {
        let code = if name.end == 0 { name } else { self.declaration(name)?.documented_span()? };
        self.comment(code).map(|text| to_markdown(&text))
    }

    /// The plain text of the doc comment beside some code. An empty span stands for its file.
    pub fn comment(&self, code: Span) -> Option<String> {
        let comments = Comments { reader: self, file: code.file, tokens: &self.tokens(code.file) };
        if code.end == 0 {
            return comments.prose(0).filter(|_| !comments.leads(0));
        }
        comments.of(code)
    }
}

struct Comments<'a> {
    reader: &'a Reader<'a>,
    file: FileId,
    tokens: &'a [Lexeme],
}

impl Comments<'_> {
    fn of(&self, code: Span) -> Option<String> {
        let (before, after) =
            self.tokens.split_at(self.tokens.partition_point(|it| it.start < code.start));
        let opens =
            |it: &Lexeme| matches!(it.token, Token::Exception | Token::Type | Token::Nonrec);
        let leading = before.iter().rposition(|it| !opens(it)).filter(|&at| self.leads(at));
        let trailing = after.iter().position(|it| {
            it.start >= code.end && !matches!(it.token, Token::Semicolon | Token::LastSemicolon)
        });
        let trailing = trailing.map(|at| before.len() + at).filter(|&at| self.trails(at));
        leading.into_iter().chain(trailing).find_map(|at| self.prose(at))
    }

    /// How many line breaks come between a token and the next.
    fn breaks_after(&self, at: usize) -> Option<usize> {
        let gap = self.tokens[at].end as usize..self.tokens.get(at + 1)?.start as usize;
        Some(self.reader.file_text(self.file)[gap].matches('\n').count())
    }

    fn breaks_before(&self, at: usize) -> Option<usize> {
        self.breaks_after(at.checked_sub(1)?)
    }

    /// Whether a comment is about the code after it. One between two lines of code is.
    fn leads(&self, at: usize) -> bool {
        let ends_line = self.breaks_before(at) == Some(0) && self.breaks_after(at) != Some(0);
        !ends_line
            && self.breaks_after(at).is_some_and(|breaks| breaks <= 1)
            && !matches!(self.tokens[at + 1].token, Token::Bar | Token::RightBrace | Token::End)
    }

    fn trails(&self, at: usize) -> bool {
        self.breaks_before(at).is_some_and(|breaks| breaks <= 1) && !self.leads(at)
    }

    /// The text of a token, if it is a doc comment and no heading.
    fn prose(&self, at: usize) -> Option<String> {
        let comment = self.reader.text(span_of(self.file, *self.tokens.get(at)?));
        let text = comment.strip_prefix("(**")?.strip_suffix("*)")?;
        let is_prose = !text.starts_with('*') && !text.trim_start().starts_with("{1 ");
        Some(to_margin(text)).filter(|text| is_prose && !text.is_empty())
    }
}

fn to_margin(comment: &str) -> String {
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later_lines = comment.lines().skip(1).filter(|line| !line.trim().is_empty());
    let indent = later_lines.map(indent_of).min().unwrap_or(0);
    let lines: Vec<&str> = comment.lines().map(|it| &it[indent.min(indent_of(it))..]).collect();
    lines.join("\n").trim().to_owned()
}

/// Turns `[code]` and `{[ blocks ]}` into Markdown's, and keeps all else as plain text.
fn to_markdown(text: &str) -> String {
    let (mut markdown, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        if let Some((block, after)) = rest.strip_prefix("{[").and_then(|it| it.split_once("]}")) {
            let fence = fence(block, 3);
            let block = block.trim_start_matches('\n').trim_end();
            markdown += &format!("\n{fence}refrain\n{block}\n{fence}\n");
            rest = after;
        } else if let Some((code, after)) = bracketed(rest) {
            let fence = fence(code, 1);
            let padding = if fence.len() > 1 { " " } else { "" };
            markdown.extend([&fence, padding, code, padding, &fence]);
            rest = after;
        } else {
            markdown.extend(matches!(first, '<' | '&' | '[' | '*' | '\\').then_some('\\'));
            markdown.push(first);
            rest = &rest[first.len_utf8()..];
        }
    }
    markdown.trim().to_owned()
}

/// What is inside the square brackets that a text starts with, and what follows them.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('[')?;
    let mut depth = 1;
    let end = inner.bytes().position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    })?;
    (end > 0).then(|| (&inner[..end], &inner[end + 1..]))
}

/// More backquotes than the code has in a row.
fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
