//! What is at the cursor, and which code is ghost.

use itertools::Itertools;
use refrain_diagnostics::Span;
use refrain_driver::Analysis;
use refrain_ide::{self as ide, Place};
use serde_json::{Value, json};

use super::range;

/// Someone who is typing a definition is often a space past its end.
pub fn facts(analysis: &Analysis, Place { file, offset }: Place) -> Option<Value> {
    let before = analysis.sources[file].text[..offset as usize].trim_end_matches(' ');
    let mut offsets = [offset, before.len() as u32].into_iter().dedup();
    let ide::Goal { definition, facts, goals } =
        offsets.find_map(|it| ide::goal(analysis, file, it))?;
    Some(json!({ "definition": definition, "facts": facts, "goals": goals }))
}

pub fn hover(analysis: &Analysis, at: Place) -> Option<Value> {
    let ide::Hover { span, code, doc } = ide::hover(analysis, at)?;
    Some(json!({ "at": range(&analysis.sources, span), "code": code, "doc": doc }))
}

pub fn completions(analysis: &Analysis, at: Place) -> Value {
    let ide::Completions { replace, items, .. } = ide::completions(analysis, at);
    let item = |it: &ide::Completion| json!({ "label": it.label, "detail": it.detail });
    json!({ "start": replace.start, "items": Vec::from_iter(items.iter().map(item)) })
}

/// The stretches of each file that are erased before the program runs.
pub fn ghost_code(analysis: &Analysis) -> Vec<Value> {
    let sources = &analysis.sources;
    let tokens = analysis.files.iter().flat_map(|&(file, _)| ide::semantic_tokens(analysis, file));
    let join = |a: Span, b: Span| {
        let gap = Span { start: a.end, end: b.start, ..a };
        let is_blank = a.file == b.file && a.end <= b.start && sources.text(gap).trim().is_empty();
        if is_blank { Ok(a.to(b)) } else { Err((a, b)) }
    };
    let ghosts = tokens.filter(|it| it.is_ghost).map(|it| it.span);
    ghosts.coalesce(join).map(|it| range(sources, it)).collect()
}
