//! What checking found: diagnostics, the values on a failing path, and statuses.

use lsp_types::{
    CodeLens, CodeLensParams, Command, DiagnosticRelatedInformation, DiagnosticSeverity, InlayHint,
    InlayHintLabel, InlayHintParams, NumberOrString, Range,
};
use refrain_diagnostics::{Diagnostic, FileId, Label, Severity};
use serde::Serialize;
use serde_json::json;

use crate::view::View;

/// Many editors show only a message's first line, so a counterexample this short goes there.
const SHORT_INPUT: usize = 60;

/// An item of `refrain/status`.
#[derive(PartialEq, Serialize)]
pub struct Definition {
    name: String,
    range: Range,
    status: String,
}

pub fn diagnostic(view: &View, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let (mut lines, mut related) = (vec![headline(diagnostic)], Vec::new());
    let can_relate = view.editor.abilities.related_information;
    for Label { span, message } in diagnostic.labels.iter().cloned() {
        if span == diagnostic.span {
            lines.push(message);
        } else if let Some(location) = can_relate.then(|| view.location(span)).flatten() {
            related.push(DiagnosticRelatedInformation { location, message });
        } else {
            let (name, line) =
                (&view.analysis.sources[span.file].name, view.range(span).start.line);
            lines.push(format!("{name}:{}: {message}", line + 1));
        }
    }
    lines.extend(diagnostic.notes.iter().cloned());
    lines.extend(diagnostic.help.iter().map(|advice| format!("Help: {advice}")));
    lines.push(refrain_teach::pointer_to(diagnostic.code));
    lsp_types::Diagnostic {
        range: view.range(diagnostic.span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(diagnostic.code.to_string())),
        related_information: Some(related).filter(|it| !it.is_empty()),
        ..fault(lines.join("\n"))
    }
}

/// An error that has no place, and is shown at the start of a file.
pub fn fault(message: String) -> lsp_types::Diagnostic {
    lsp_types::Diagnostic {
        severity: Some(DiagnosticSeverity::ERROR),
        source: Some("refrain".into()),
        message,
        ..Default::default()
    }
}

fn headline(diagnostic: &Diagnostic) -> String {
    let values = diagnostic.counterexample.iter().flatten();
    let input = Vec::from_iter(values.map(|(name, it)| format!("{name} = {it}"))).join(", ");
    match input.is_empty() || input.len() > SHORT_INPUT || input.contains('\n') {
        true => diagnostic.message.clone(),
        false => format!("{} (for {input})", diagnostic.message),
    }
}

pub fn trace<'a>(view: &View<'a>, file: FileId) -> impl Iterator<Item = &'a Label> + use<'a> {
    let all = view.findings.diagnostics.iter().flat_map(|it| &it.trace);
    all.filter(move |it| it.span.file == file)
}

pub fn hints(view: &View, file: FileId, params: InlayHintParams) -> Vec<InlayHint> {
    let shown = view.span(file, params.range);
    let mut values: Vec<&Label> = trace(view, file).collect();
    values.retain(|it| (shown.start..=shown.end).contains(&it.span.end));
    values.sort_by_key(|it| it.span.end);
    values.dedup();
    let hint = |value: &Label| InlayHint {
        position: view.range(value.span).end,
        label: InlayHintLabel::String(value.message.clone()),
        kind: None,
        text_edits: None,
        tooltip: None,
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    values.into_iter().map(hint).collect()
}

pub fn definitions(view: &View, file: FileId) -> Vec<Definition> {
    let definitions = view.findings.statuses(file).map(|(name, span, status)| {
        let status = json!(status).as_str().unwrap_or("checking").to_owned();
        Definition { name: name.into(), range: view.range(span), status }
    });
    definitions.collect()
}

pub fn lenses(view: &View, file: FileId, _: CodeLensParams) -> Vec<CodeLens> {
    let lens = |Definition { range, status, .. }| CodeLens {
        range,
        command: Some(Command::new(status, String::new(), None)),
        data: None,
    };
    let is_wanted = view.editor.abilities.status_lenses;
    definitions(view, file).into_iter().filter(|_| is_wanted).map(lens).collect()
}
