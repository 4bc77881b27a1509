//! Every place where one thing is named.

use std::collections::BTreeSet;

use refrain_diagnostics::Span;
use refrain_driver::Analysis;
use refrain_typing::{Namespace, Occurrence};

use crate::Place;
use crate::reader::Reader;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub span: Span,
    pub is_declaration: bool,
}

/// The references in the project, and in the file of the cursor, in order.
pub fn references(analysis: &Analysis, at: Place) -> Vec<Reference> {
    let reader = Reader::new(analysis);
    let is_wanted = |it: &Reference| it.span.file == at.file || !analysis.is_library(it.span.file);
    let mut found = match (reader.name_at(at), reader.label_at(at)) {
        (Some(name), _) => reader.name_references(name),
        (None, Some(label)) => reader.label_references(label, &reader.family(label.function)),
        (None, None) => Vec::new(),
    };
    found.retain(is_wanted);
    found
}

/// The references in the file of the cursor.
pub fn highlights(analysis: &Analysis, at: Place) -> Vec<Reference> {
    references(analysis, at).into_iter().filter(|it| it.span.file == at.file).collect()
}

impl Reader<'_> {
    pub fn name_references(&self, name: &Occurrence) -> Vec<Reference> {
        let family = name.declaration.map(|it| self.family(it));
        let extent = self.item_at(name.span).filter(|_| name.namespace == Namespace::TypeVariable);
        let side = |span: Span| self.analysis.is_library(span.file);
        let is_same = |other: &&Occurrence| match (name.declaration, &family, other.declaration) {
            (Some(own), Some(family), Some(it)) => side(it) == side(own) && family.contains(&it),
            (None, _, None) => {
                other.namespace == name.namespace
                    && self.text(other.span) == self.text(name.span)
                    && extent.is_none_or(|item| item.contains(other.span))
            }
            _ => false,
        };
        let all = self.analysis.index.all_occurrences();
        let found = all.filter(is_same).filter(|it| it.span.start < it.span.end);
        let found = found
            .map(|it| Reference { span: it.span, is_declaration: it.declaration == Some(it.span) });
        found.collect::<BTreeSet<_>>().into_iter().collect()
    }
}
