//! The facts that are known at a place, and what is still to be shown there.

use refrain_diagnostics::{FileId, Span};
use refrain_driver::Analysis;
use refrain_verify::{Outlook, outlook};

/// Facts and goals are in source syntax, in the order that the code meets them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    pub definition: String,
    pub facts: Vec<String>,
    pub goals: Vec<String>,
}

/// It takes other definitions at their word, and never asks the solver.
pub fn goal(analysis: &Analysis, file: FileId, offset: u32) -> Option<Goal> {
    let Analysis { program, sources, .. } = analysis;
    let cursor = Span { file, start: offset, end: offset };
    let around = program.definitions().filter(|(_, it)| {
        it.span.contains(cursor)
            && it.original.is_none()
            && !it.is_inclusion
            && !it.bindings().is_empty()
    });
    let (id, definition) = around.min_by_key(|(_, it)| it.span.range().len())?;
    let Outlook { facts, goals } = outlook(program, analysis.modes(), sources, id, cursor)?;
    let name = definition
        .names
        .iter()
        .rfind(|(_, span)| span.start <= offset)
        .or(definition.names.first());
    Some(Goal { definition: name.map_or("_".into(), |(name, _)| name.to_string()), facts, goals })
}
