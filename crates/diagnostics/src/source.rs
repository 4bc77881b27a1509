//! Source files and places in them.

use std::ops::{Index, Range};
use std::sync::OnceLock;

use line_index::{LineIndex, TextSize, WideEncoding};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, bytes: Range<usize>) -> Span {
        Span { file, start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The smallest span that covers both.
    pub fn to(self, other: Span) -> Span {
        Span { file: self.file, start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn contains(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.start && other.end <= self.end
    }

    /// Whether they overlap or meet.
    pub fn touches(self, other: Span) -> bool {
        self.file == other.file && self.start <= other.end && other.start <= self.end
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column in characters, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
    lines: OnceLock<LineIndex>,
}

impl SourceFile {
    /// As in an editor, a lone `\r` ends a line too.
    fn lines(&self) -> &LineIndex {
        let with_line_feeds = || self.text.replace("\r\n", " \n").replace('\r', "\n");
        self.lines.get_or_init(|| LineIndex::new(&with_line_feeds()))
    }

    /// The number of the line that holds `offset`, and its bytes less the line ending.
    pub(crate) fn line_at(&self, offset: usize) -> (u32, Range<usize>) {
        let line = self.lines().line_col(TextSize::new(offset as u32)).line;
        let bytes = self.lines().line(line).map_or(offset..offset, Range::from);
        let length = self.text[bytes.clone()].trim_end_matches(['\r', '\n']).len();
        (line + 1, bytes.start..bytes.start + length)
    }

    pub fn position(&self, offset: u32) -> Position {
        let lines = self.lines();
        let bytes = lines.line_col(TextSize::new(offset));
        let column = lines.to_wide(WideEncoding::Utf32, bytes).map_or(bytes.col, |wide| wide.col);
        Position { line: bytes.line + 1, column: column + 1 }
    }
}

/// Every file of one run.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    /// Adds a file, less its byte order mark, so that columns are as an editor shows them.
    pub fn add(&mut self, name: impl Into<String>, text: &str) -> FileId {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text).to_owned();
        self.files.push(SourceFile { name: name.into(), text, lines: OnceLock::new() });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn text(&self, span: Span) -> &str {
        &self[span.file].text[span.range()]
    }

    /// The text of a span on one line, for quoting in a message.
    pub fn quote(&self, span: Span) -> String {
        self.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn start(&self, span: Span) -> Position {
        self[span.file].position(span.start)
    }

    pub fn end(&self, span: Span) -> Position {
        self[span.file].position(span.end)
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, file: FileId) -> &SourceFile {
        &self.files[file.0 as usize]
    }
}
