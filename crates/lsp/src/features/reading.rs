//! What is at the cursor: its type, what could be typed there, and the goal.

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, Documentation, Hover, HoverContents,
    MarkupContent, MarkupKind, ParameterInformation, ParameterLabel, SignatureInformation,
    TextDocumentPositionParams as At, TextEdit,
};
use refrain_diagnostics::FileId;
use refrain_ide::{self as ide, Kind};
use serde_json::{Value, json};

use crate::view::View;

/// The command that shows the goal in an editor with no plug-in.
pub const DESCRIBE_GOAL: &str = "refrain.describeGoal";

pub fn hover(view: &View, file: FileId, at: At) -> Option<Hover> {
    let ide::Hover { span, code, doc } = ide::hover(view.analysis, view.place(file, at.position))?;
    let is_markdown = view.editor.abilities.markdown_hovers;
    let code = if is_markdown { fenced(&code) } else { code };
    let parts: Vec<String> = [code].into_iter().chain(doc).collect();
    let contents = HoverContents::Markup(markup(parts.join("\n\n"), is_markdown));
    Some(Hover { contents, range: Some(view.range(span)) })
}

pub fn completions(view: &View, file: FileId, at: At) -> CompletionList {
    let found = ide::completions(view.analysis, view.place(file, at.position));
    let range = view.range(found.replace);
    let item = |(rank, it): (usize, ide::Completion)| CompletionItem {
        kind: Some(completion_kind(it.kind)),
        detail: it.detail,
        documentation: documentation(it.doc, view.editor.abilities.markdown_completions),
        sort_text: Some(format!("{rank:05}")),
        text_edit: Some(TextEdit::new(range, it.label.clone()).into()),
        label: it.label,
        ..CompletionItem::default()
    };
    let items = found.items.into_iter().enumerate().map(item).collect();
    CompletionList { is_incomplete: found.is_incomplete, items }
}

pub fn signature(view: &View, file: FileId, at: At) -> Option<Value> {
    let ide::Signature { label, parameters, active, doc } =
        ide::signature_help(view.analysis, view.place(file, at.position))?;
    let abilities = view.editor.abilities;
    let column = |offset: usize| abilities.encoding.length(&label[..offset]) as u32;
    let parameters = parameters.into_iter().map(|bytes| ParameterInformation {
        label: match abilities.parameter_offsets {
            true => ParameterLabel::LabelOffsets([bytes.start, bytes.end].map(column)),
            false => ParameterLabel::Simple(label[bytes].into()),
        },
        documentation: None,
    });
    let signature = SignatureInformation {
        parameters: Some(parameters.collect()),
        label,
        documentation: documentation(doc, abilities.markdown_signatures),
        active_parameter: None,
    };
    let mut help = json!({ "signatures": [signature], "activeSignature": 0 });
    // Leaving it out means the first parameter, and `null` means none.
    if active.is_some() || abilities.no_active_parameter {
        help["activeParameter"] = json!(active);
    }
    Some(help)
}

pub fn goal(view: &View, file: FileId, at: At) -> Option<Value> {
    let goal = ide::goal(view.analysis, file, view.place(file, at.position).offset)?;
    Some(json!({ "definition": goal.definition, "facts": goal.facts, "goals": goal.goals }))
}

pub fn describe_goal(view: &View, file: FileId, at: At) -> Option<String> {
    let goal = ide::goal(view.analysis, file, view.place(file, at.position).offset)?;
    let facts = goal.facts.iter().map(|it| format!("\nKnown: {it}"));
    let goals = goal.goals.iter().map(|it| format!("\nGoal: {it}"));
    Some(format!("In `{}`:{}", goal.definition, String::from_iter(facts.chain(goals))))
}

/// The fence is longer than any run of backticks in the code.
fn fenced(code: &str) -> String {
    let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}refrain\n{code}\n{fence}")
}

fn markup(value: String, is_markdown: bool) -> MarkupContent {
    let kind = if is_markdown { MarkupKind::Markdown } else { MarkupKind::PlainText };
    MarkupContent { kind, value }
}

fn documentation(text: Option<String>, is_markdown: bool) -> Option<Documentation> {
    Some(match is_markdown {
        true => Documentation::MarkupContent(markup(text?, true)),
        false => Documentation::String(text?),
    })
}

fn completion_kind(kind: Kind) -> CompletionItemKind {
    match kind {
        Kind::Function => CompletionItemKind::FUNCTION,
        Kind::Variable | Kind::Parameter => CompletionItemKind::VARIABLE,
        Kind::Constructor => CompletionItemKind::CONSTRUCTOR,
        Kind::Field => CompletionItemKind::FIELD,
        Kind::Label | Kind::Attribute => CompletionItemKind::PROPERTY,
        Kind::Type => CompletionItemKind::CLASS,
        Kind::TypeVariable => CompletionItemKind::TYPE_PARAMETER,
        Kind::Module => CompletionItemKind::MODULE,
        Kind::ModuleType => CompletionItemKind::INTERFACE,
        Kind::Keyword => CompletionItemKind::KEYWORD,
        Kind::Operator => CompletionItemKind::OPERATOR,
        Kind::Number | Kind::String => CompletionItemKind::VALUE,
    }
}
