//! From a name to its definition and its uses.

use lsp_types::{
    DocumentHighlight, DocumentHighlightKind, Location, ReferenceParams,
    TextDocumentPositionParams as At,
};
use refrain_diagnostics::{FileId, Span};
use refrain_ide::{self as ide, Reference};

use crate::view::View;

pub fn definition(view: &View, file: FileId, at: At) -> Vec<Location> {
    locations(view, ide::definition(view.analysis, view.place(file, at.position)))
}

pub fn declaration(view: &View, file: FileId, at: At) -> Vec<Location> {
    locations(view, ide::declaration(view.analysis, view.place(file, at.position)))
}

/// Unlike the definition, it does not lead from an `.ml` to its `.mli`.
pub fn implementation(view: &View, file: FileId, at: At) -> Vec<Location> {
    let found = ide::definition(view.analysis, view.place(file, at.position));
    let defined = |it: Span| ide::definition(view.analysis, ide::Place::new(it.file, it.start));
    let is_interface = |it: &Span| view.analysis.sources[it.file].name.ends_with(".mli");
    let spans =
        found.into_iter().flat_map(|it| if is_interface(&it) { defined(it) } else { vec![it] });
    locations(view, spans)
}

pub fn references(view: &View, file: FileId, params: ReferenceParams) -> Vec<Location> {
    let at = view.place(file, params.text_document_position.position);
    let is_wanted = |it: &Reference| params.context.include_declaration || !it.is_declaration;
    locations(
        view,
        ide::references(view.analysis, at).into_iter().filter(is_wanted).map(|it| it.span),
    )
}

pub fn highlights(view: &View, file: FileId, at: At) -> Vec<DocumentHighlight> {
    let highlight = |it: Reference| DocumentHighlight {
        range: view.range(it.span),
        kind: Some(match it.is_declaration {
            true => DocumentHighlightKind::WRITE,
            false => DocumentHighlightKind::READ,
        }),
    };
    ide::highlights(view.analysis, view.place(file, at.position))
        .into_iter()
        .map(highlight)
        .collect()
}

fn locations(view: &View, spans: impl IntoIterator<Item = Span>) -> Vec<Location> {
    spans.into_iter().filter_map(|span| view.location(span)).collect()
}
