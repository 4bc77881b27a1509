//! What the server knows of the editor: what it can do, and the documents that it has open.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem, Uri};
use refrain_diagnostics::FileId;
use refrain_driver::{Analysis, real_path};

use crate::capabilities::Abilities;
use crate::library::Library;
use crate::lines::{BYTE_ORDER_MARK, Encoding, Lines};
use crate::uri;

/// It is cheap to clone, for a request that is answered on another thread.
#[derive(Clone)]
pub struct Editor {
    pub abilities: Abilities,
    pub library: Library,
    /// By URI.
    pub documents: BTreeMap<String, Document>,
}

#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    /// As the driver knows it.
    pub path: PathBuf,
    pub version: i32,
    pub text: Arc<str>,
    /// For a copy of a library file, which is read and never checked.
    pub library: Option<(Arc<Analysis>, FileId)>,
}

impl Editor {
    pub fn new(abilities: Abilities) -> Editor {
        Editor { abilities, library: Library::new(), documents: BTreeMap::new() }
    }

    pub fn open(&mut self, item: TextDocumentItem) -> &Document {
        let TextDocumentItem { uri, version, text, .. } = item;
        let path = real_path(&uri::to_path(&uri).unwrap_or_else(|| uri::imaginary_path(&uri)));
        let library = self.library.analyze(&path).map(|(it, file)| (Arc::new(it), file));
        let key = uri.as_str().to_owned();
        let document = Document { uri, path, version, text: text.into(), library };
        self.documents.entry(key).insert_entry(document).into_mut()
    }

    pub fn document_at(&self, path: &Path) -> Option<&Document> {
        self.documents.values().find(|it| it.path == path)
    }

    /// If the editor came to a project through a link, it is told of other files through that link.
    pub fn uri(&self, path: &Path) -> Option<Uri> {
        if let Some(document) = self.document_at(path) {
            return Some(document.uri.clone());
        }
        let alias = self.documents.values().find_map(|document| {
            let opened = uri::to_path(&document.uri).filter(|it| *it != document.path)?;
            let mut folders = document.path.ancestors().zip(opened.ancestors());
            let alias = folders.find_map(|(real, it)| Some(it.join(path.strip_prefix(real).ok()?)));
            alias.filter(|alias| real_path(alias) == path)
        });
        uri::from_path(alias.as_deref().unwrap_or(path))
    }
}

impl Document {
    /// The text as the checker has it, which is what offsets refer to.
    pub fn source(&self) -> &str {
        self.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&self.text)
    }

    /// Which file of an analysis this is, if that was made from this very text.
    pub fn file_in(&self, analysis: &Analysis) -> Option<FileId> {
        let file = self.library.as_ref().map(|it| it.1).or_else(|| analysis.file(&self.path))?;
        (analysis.sources[file].text == self.source()).then_some(file)
    }

    /// Gives the part of the new source that differs from the old.
    pub fn edit(
        &mut self,
        changes: Vec<TextDocumentContentChangeEvent>,
        encoding: Encoding,
    ) -> Range<usize> {
        let mut text = self.text.to_string();
        for change in changes {
            let replaced = change.range.map_or(0..text.len(), |range| {
                let lines = Lines::new(&text, encoding);
                let (start, end) = (lines.offset(range.start), lines.offset(range.end));
                start.min(end)..start.max(end)
            });
            text.replace_range(replaced, &change.text);
        }
        let old = self.clone();
        self.text = text.into();
        difference(old.source().as_bytes(), self.source().as_bytes())
    }
}

fn difference(old: &[u8], new: &[u8]) -> Range<usize> {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tails = old[start..].iter().rev().zip(new[start..].iter().rev());
    start..new.len() - tails.take_while(|(a, b)| a == b).count()
}
