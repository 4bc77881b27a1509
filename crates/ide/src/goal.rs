//! The facts that are known at a place, and what is still to be shown there.

use std::cmp::Ordering;

use refrain_diagnostics::{FileId, Span};
use refrain_driver::Analysis;
use refrain_ir::DefId;
use refrain_syntax::ast::{Expr, ExprKind};
use refrain_verify::{Outlook, outlook};

use crate::tree::{Node, ancestors, walk};
use crate::{Edit, apply};

/// What stands for code that is still to be written. Where it must not be reached, it is an error.
pub const HOLE: &str = "assert false";

/// Facts and goals are in source syntax, in the order that the code meets them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub definition: String,
    pub facts: Vec<String>,
    pub goals: Vec<String>,
}

/// It takes other definitions at their word, and never asks the solver.
pub fn goal(analysis: &Analysis, file: FileId, offset: u32) -> Option<Goal> {
    let cursor = Span { file, start: offset, end: offset };
    let filled = with_holes_filled(analysis, cursor);
    let (analysis, cursor) =
        filled.as_ref().map_or((analysis, cursor), |(it, cursor)| (it, *cursor));
    let (program, id) = (&analysis.program, definition_at(analysis, cursor)?);
    let Outlook { facts, goals } =
        outlook(program, analysis.modes(), &analysis.sources, id, cursor)?;
    Some(Goal { definition: program[id].name_at(cursor).unwrap_or("_").into(), facts, goals })
}

/// The innermost definition of values that the user wrote around the start of a span.
pub fn definition_at(analysis: &Analysis, span: Span) -> Option<DefId> {
    let start = Span { end: span.start, ..span };
    let around = analysis.program.definitions().filter(|(_, it)| {
        it.span.contains(start)
            && it.original.is_none()
            && !it.is_inclusion
            && !it.bindings().is_empty()
    });
    around.min_by_key(|(_, it)| it.span.range().len()).map(|(id, _)| id)
}

/// A definition with a syntax error loses its body, so this writes code where it lacks some.
fn with_holes_filled(analysis: &Analysis, cursor: Span) -> Option<(Analysis, Span)> {
    let item =
        ancestors(analysis.items(cursor.file), cursor).into_iter().find_map(|node| match node {
            Node::Item(item) if item.broken => Some(item),
            _ => None,
        })?;
    let filler = |node| match node {
        Node::Expr(Expr { kind: ExprKind::Error, span }) => {
            let start = if span.contains(cursor) { cursor.start } else { span.start };
            Some(Edit { span: Span { start, end: start, ..cursor }, text: format!(" ({HOLE}) ") })
        }
        _ => None,
    };
    let mut edits: Vec<_> = walk(std::slice::from_ref(item)).filter_map(filler).collect();
    edits.sort();
    edits.first()?;
    let shift = |edit: &Edit| match edit.span.start.cmp(&cursor.start) {
        Ordering::Less => edit.text.len() as u32,
        Ordering::Equal => " (".len() as u32,
        Ordering::Greater => 0,
    };
    let offset = cursor.start + edits.iter().map(shift).sum::<u32>();
    let filled = analysis.edited(&apply(analysis, &edits));
    let file = filled.file(analysis.path(cursor.file)?)?;
    Some((filled, Span { file, start: offset, end: offset }))
}
