//! Tests of the front end, through its public functions.

mod limits;
mod messages;
mod recovery;
mod repair;
mod shapes;

use refrain_diagnostics::{Diagnostic, FileId};
use refrain_syntax::ast::Item;

/// Uses every form of the language at least once.
const TOUR: &str = include_str!("tour.ml");

fn parse(text: &str) -> (Vec<Item>, Vec<Diagnostic>) {
    refrain_syntax::parse_implementation(FileId(0), text)
}

#[track_caller]
fn valid(text: &str) -> Vec<Item> {
    let (items, errors) = parse(text);
    assert!(errors.is_empty() && items.iter().all(|item| !item.broken), "{text}\n{errors:?}");
    items
}

/// The tree as text, without its spans.
fn shape(tree: &impl std::fmt::Debug) -> String {
    let text = format!("{tree:?}");
    let mut parts = text.split("Span { file: FileId(0), ");
    let first = parts.next().unwrap_or_default();
    parts.fold(first.into(), |all, part| all + part.split_once('}').expect("a span ends").1)
}
