//! Between the protocol's lines and columns, and offsets in bytes.

use lsp_types::Position;

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// The unit that columns count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn width(self, character: char) -> usize {
        match self {
            Encoding::Utf8 => character.len_utf8(),
            Encoding::Utf16 => character.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }

    pub fn length(self, text: &str) -> usize {
        text.chars().map(|it| self.width(it)).sum()
    }
}

/// A lone `\r` ends a line too.
pub struct Lines<'a> {
    text: &'a str,
    encoding: Encoding,
    /// The columns of a byte order mark that the editor has and `text` lacks.
    margin: usize,
    starts: Vec<usize>,
    /// The end of each character beyond ASCII, and how many more bytes than units lie before that.
    surpluses: Vec<(usize, usize)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, encoding: Encoding) -> Self {
        let (mut starts, mut surpluses, mut surplus) = (vec![0], Vec::new(), 0);
        for (at, character) in text.char_indices() {
            let end = at + character.len_utf8();
            if character == '\n' || character == '\r' && !text[end..].starts_with('\n') {
                starts.push(end);
            } else if !character.is_ascii() {
                surplus += character.len_utf8() - encoding.width(character);
                surpluses.push((end, surplus));
            }
        }
        Lines { text, encoding, margin: 0, starts, surpluses }
    }

    pub fn after_byte_order_mark(self) -> Self {
        Lines { margin: self.encoding.width(BYTE_ORDER_MARK), ..self }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub fn offset(&self, position: Position) -> usize {
        let line = position.line as usize;
        let Some(&start) = self.starts.get(line) else { return self.text.len() };
        let mut column = self.first_column(line);
        let is_passed = |it: char| {
            column += self.encoding.width(it);
            it == '\r' || it == '\n' || column > position.character as usize
        };
        self.text[start..].find(is_passed).map_or(self.text.len(), |length| start + length)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let start = self.starts[line];
        // No position lies between `\r` and `\n`.
        let end = start + self.text[start..offset].trim_end_matches('\r').len();
        let column = self.first_column(line) + self.units_before(end) - self.units_before(start);
        Position::new(line as u32, column as u32)
    }

    fn first_column(&self, line: usize) -> usize {
        if line == 0 { self.margin } else { 0 }
    }

    fn units_before(&self, offset: usize) -> usize {
        let before = &self.surpluses[..self.surpluses.partition_point(|it| it.0 <= offset)];
        offset - before.last().map_or(0, |it| it.1)
    }
}
