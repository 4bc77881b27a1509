//! The few lines of a file on which labels start or end, clipped and safe to print.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::{Label, SourceFile};

/// A line of more bytes than this is clipped.
const MAX_LINE: usize = 200;
/// How many characters of a clipped line are kept on each side of a label's ends.
const CONTEXT: usize = 30;

/// Starts each row, and takes no room. Ariadne would draw a label that starts on the very first
/// character of a row as though it began on the row before.
pub const PADDING: &str = "\u{200b}";

#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// For each row of the text, the line of the file. An empty row stands for lines left out.
    pub line_numbers: Vec<u32>,
    /// For each label, its characters in the text. None is empty.
    pub ranges: Vec<Range<usize>>,
    row_starts: Vec<usize>,
    characters: usize,
}

impl Excerpt {
    pub fn new(file: &SourceFile, labels: &[Label]) -> Excerpt {
        let ends: Vec<_> = labels.iter().map(|label| ends(file, label.span.range())).collect();
        let mut lines: BTreeMap<u32, (Range<usize>, Vec<usize>)> = BTreeMap::new();
        for &anchor in ends.iter().flatten() {
            let (number, bytes) = file.line_at(anchor);
            lines.entry(number).or_insert((bytes, Vec::new())).1.push(anchor);
        }

        let mut excerpt = Excerpt::default();
        let mut characters = BTreeMap::new();
        for (number, (line, mut anchors)) in lines {
            if excerpt.line_numbers.last().is_some_and(|previous| previous + 1 < number) {
                excerpt.start_row(number - 1);
                excerpt.push("\n");
            }
            excerpt.start_row(number);
            anchors.sort_unstable();
            let is_long = line.len() > MAX_LINE;
            let mut from = line.start;
            for anchor in anchors {
                let to = anchor.min(line.end);
                let kept_first = if from == line.start { 0 } else { CONTEXT };
                excerpt.push_source(&file.text[from..to], is_long.then_some((kept_first, CONTEXT)));
                characters.insert(anchor, excerpt.characters);
                from = to;
            }
            excerpt.push_source(&file.text[from..line.end], is_long.then_some((CONTEXT, 0)));
            // The space is there to be pointed at, by a label at the end of the line.
            excerpt.push(" \n");
        }
        excerpt.ranges = ends.iter().map(|[a, z]| characters[a]..characters[z] + 1).collect();
        excerpt
    }

    pub fn row_of(&self, character: usize) -> usize {
        self.row_starts.partition_point(|&start| start <= character)
    }

    fn start_row(&mut self, line_number: u32) {
        self.line_numbers.push(line_number);
        self.row_starts.push(self.characters);
        self.push(PADDING);
    }

    fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.characters += text.chars().count();
    }

    /// With `keep`, only so many characters at the start and at the end.
    fn push_source(&mut self, text: &str, keep: Option<(usize, usize)>) {
        let clipped = keep.and_then(|(first, last)| {
            let (head, _) = text.char_indices().nth(first)?;
            let tail = text.char_indices().rev().take(last).last().map_or(text.len(), |(at, _)| at);
            (head + 1 < tail).then(|| format!("{}…{}", &text[..head], &text[tail..]))
        });
        self.push(&clipped.as_deref().unwrap_or(text).chars().map(printable).collect::<String>());
    }
}

/// The offsets of the first and the last character of a span; of an empty one, where it is.
fn ends(file: &SourceFile, span: Range<usize>) -> [usize; 2] {
    // There is nothing to show after the last newline, so point at that newline.
    let limit = file.text.strip_suffix(['\n', '\r']).unwrap_or(&file.text).len();
    let last = file.text[span.clone()].char_indices().next_back().map_or(0, |(at, _)| at);
    [span.start.min(limit), (span.start + last).min(limit)]
}

/// Keeps a file from breaking rows or sending commands to the terminal.
fn printable(character: char) -> char {
    match character {
        '\t' => '\t',
        _ if character.is_whitespace() => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}
