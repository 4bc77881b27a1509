//! An analysis as the editor sees it: in URIs, lines and columns.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use lsp_types::{Location, Position, Range, Uri};
use refrain_diagnostics::{FileId, Span};
use refrain_driver::Analysis;
use refrain_ide::Place;

use crate::check::Findings;
use crate::editor::Editor;
use crate::lines::{BYTE_ORDER_MARK, Lines};

pub struct View<'a> {
    pub editor: &'a Editor,
    pub analysis: &'a Analysis,
    pub findings: &'a Findings,
    lines: RefCell<BTreeMap<FileId, Rc<Lines<'a>>>>,
    uris: RefCell<BTreeMap<FileId, Option<Uri>>>,
}

impl<'a> View<'a> {
    pub fn new(editor: &'a Editor, analysis: &'a Analysis, findings: &'a Findings) -> Self {
        View { editor, analysis, findings, lines: RefCell::default(), uris: RefCell::default() }
    }

    pub fn place(&self, file: FileId, position: Position) -> Place {
        Place::new(file, self.lines(file).offset(position) as u32)
    }

    pub fn span(&self, file: FileId, range: Range) -> Span {
        let lines = self.lines(file);
        let (start, end) = (lines.offset(range.start), lines.offset(range.end));
        Span::new(file, start.min(end)..start.max(end))
    }

    pub fn range(&self, span: Span) -> Range {
        let lines = self.lines(span.file);
        Range::new(lines.position(span.start as usize), lines.position(span.end as usize))
    }

    pub fn location(&self, span: Span) -> Option<Location> {
        Some(Location::new(self.uri(span.file)?, self.range(span)))
    }

    pub fn uri(&self, file: FileId) -> Option<Uri> {
        let find = || match self.analysis.path(file) {
            Some(path) => self.editor.uri(path),
            None => self.editor.uri(&self.editor.library.copy(&self.analysis.sources[file])?),
        };
        self.uris.borrow_mut().entry(file).or_insert_with(find).clone()
    }

    /// `None` if the file is not open.
    pub fn version(&self, file: FileId) -> Option<i32> {
        Some(self.editor.document_at(self.analysis.path(file)?)?.version)
    }

    fn lines(&self, file: FileId) -> Rc<Lines<'a>> {
        let index = || {
            let text = &self.analysis.sources[file].text;
            let lines = Lines::new(text, self.editor.abilities.encoding);
            let document = self.analysis.path(file).and_then(|it| self.editor.document_at(it));
            let is_marked = document.is_some_and(|it| it.text.starts_with(BYTE_ORDER_MARK));
            Rc::new(if is_marked { lines.after_byte_order_mark() } else { lines })
        };
        self.lines.borrow_mut().entry(file).or_insert_with(index).clone()
    }
}
