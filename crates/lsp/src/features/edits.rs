//! Changes to the text: renaming, and quick fixes.

use std::collections::BTreeMap;

use lsp_types::{
    CodeActionParams, CodeActionTriggerKind, Range, RenameParams, TextDocumentPositionParams as At,
    TextEdit,
};
use refrain_diagnostics::{Cancel, FileId, Span};
use refrain_fix::{Fix, NewFile};
use refrain_ide as ide;
use serde_json::{Map, Value, json};

use super::{DESCRIBE_GOAL, describe_goal, diagnostic};
use crate::errors::{self, Answer};
use crate::view::View;

const QUICK_FIX: &str = "quickfix";
const REWRITE: &str = "refactor.rewrite";
const SOURCE: &str = "source";
pub const ACTION_KINDS: [&str; 3] = [QUICK_FIX, REWRITE, SOURCE];

pub fn prepare_rename(view: &View, file: FileId, at: At) -> Answer<Range> {
    let name = ide::prepare_rename(view.analysis, view.place(file, at.position));
    Ok(view.range(name.map_err(errors::refused)?))
}

pub fn rename(view: &View, file: FileId, params: RenameParams) -> Answer<Option<Value>> {
    let at = view.place(file, params.text_document_position.position);
    let edits = ide::rename(view.analysis, at, &params.new_name).map_err(errors::refused)?;
    Ok(workspace_edit(view, edits.into_iter().map(|it| (it.span, it.text)), None))
}

pub fn actions(view: &View, file: FileId, params: CodeActionParams, cancel: &Cancel) -> Vec<Value> {
    let is_wanted = |kind: &str| {
        let only = params.context.only.as_ref();
        only.is_none_or(|kinds| kinds.iter().any(|it| is_within(kind, it.as_str())))
    };
    let has_literals = view.editor.abilities.action_literals;
    let mut actions = Vec::new();
    if has_literals
        && !view.analysis.is_library(file)
        && (is_wanted(QUICK_FIX) || is_wanted(REWRITE))
    {
        let at = view.span(file, params.range);
        let mut fixes = refrain_fix::fixes(view.analysis, &view.findings.diagnostics, at, cancel);
        fixes.retain(|it| is_wanted(kind(it)));
        actions.extend(fixes.into_iter().filter_map(|it| action(view, it)));
    }
    let is_invited = params.context.trigger_kind != Some(CodeActionTriggerKind::AUTOMATIC);
    let at = At::new(params.text_document.clone(), params.range.start);
    if view.editor.abilities.goal_action
        && is_invited
        && is_wanted(SOURCE)
        && describe_goal(view, file, at.clone()).is_some()
    {
        let title = "Show what is known here";
        let command = json!({ "title": title, "command": DESCRIBE_GOAL, "arguments": [at] });
        actions.push(match has_literals {
            true => json!({ "title": title, "kind": SOURCE, "command": command }),
            false => command,
        });
    }
    actions
}

/// Kinds form a tree, with dots between its levels and the empty kind at its root.
fn is_within(kind: &str, base: &str) -> bool {
    base.is_empty()
        || kind.strip_prefix(base).is_some_and(|it| it.is_empty() || it.starts_with('.'))
}

fn kind(fix: &Fix) -> &'static str {
    if fix.solves.is_some() { QUICK_FIX } else { REWRITE }
}

/// `None` if the editor cannot carry it out.
fn action(view: &View, fix: Fix) -> Option<Value> {
    let solved = fix.solves.map(|it| diagnostic(view, &view.findings.diagnostics[it]));
    Some(json!({
        "title": fix.title,
        "kind": kind(&fix),
        "diagnostics": Vec::from_iter(solved),
        "edit": workspace_edit(view, fix.edits.into_iter().map(|it| (it.span, it.text)), fix.new_file)?,
    }))
}

fn workspace_edit(
    view: &View,
    edits: impl Iterator<Item = (Span, String)>,
    new_file: Option<NewFile>,
) -> Option<Value> {
    let abilities = view.editor.abilities;
    let mut by_file: BTreeMap<FileId, Vec<TextEdit>> = BTreeMap::new();
    for (span, text) in edits {
        by_file.entry(span.file).or_default().push(TextEdit::new(view.range(span), text));
    }
    let (mut steps, mut unversioned) = (Vec::new(), Map::new());
    if let Some(NewFile { path, text }) = new_file {
        let uri = view.editor.uri(&path).filter(|_| abilities.creates_files)?;
        path.parent().filter(|folder| folder.exists())?;
        steps.push(json!({ "kind": "create", "uri": uri }));
        let edits = [TextEdit::new(Range::default(), text)];
        steps.push(json!({ "textDocument": { "uri": uri, "version": null }, "edits": edits }));
    }
    for (file, edits) in by_file {
        let (uri, version) = (view.uri(file)?, view.version(file));
        steps.push(json!({ "textDocument": { "uri": uri, "version": version }, "edits": edits }));
        unversioned.insert(uri.as_str().into(), json!(edits));
    }
    Some(match abilities.versioned_edits {
        true => json!({ "documentChanges": steps }),
        false => json!({ "changes": unversioned }),
    })
}
