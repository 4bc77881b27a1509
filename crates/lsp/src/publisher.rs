//! Tells the editor of diagnostics and statuses: only what has changed, and in batches.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use lsp_types::{Diagnostic, PublishDiagnosticsParams, Range, Uri};
use refrain_diagnostics::FileId;
use refrain_driver::Crash;
use serde::Serialize;
use serde_json::{Value, json};

use crate::check::{Check, Standing};
use crate::checker::Checker;
use crate::editor::{Document, Editor};
use crate::errors::internal_error;
use crate::features::{self, Definition};
use crate::output::Output;
use crate::view::View;

const BETWEEN_BATCHES: Duration = Duration::from_millis(50);
/// An error that is being checked again usually comes back. So that it does not blink, the news
/// that it has gone waits this long, and the editor keeps the list of the earlier version.
const PATIENCE: Duration = Duration::from_millis(150);

#[derive(Default)]
pub struct Publisher {
    /// By URI.
    sent: BTreeMap<String, Sent>,
    due: Option<Instant>,
}

#[derive(Default)]
struct Sent {
    diagnostics: Option<(Option<i32>, Vec<Problem>)>,
    withheld_since: Option<Instant>,
    statuses: Option<(i32, Vec<Definition>)>,
    hints: Vec<(Range, String)>,
}

#[derive(PartialEq)]
struct Problem {
    definition: Option<String>,
    diagnostic: Diagnostic,
}

/// What there is to say of one file. A part that is `None` is not known yet.
struct Picture<'a> {
    uri: Uri,
    version: Option<i32>,
    problems: Option<Vec<Problem>>,
    /// The names that are being checked.
    awaited: BTreeSet<&'a str>,
    statuses: Option<Vec<Definition>>,
    hints: Vec<(Range, String)>,
}

#[derive(Serialize)]
struct StatusParams<'a> {
    uri: &'a Uri,
    version: i32,
    definitions: &'a [Definition],
}

impl Publisher {
    /// An editor forgets what it was told of a document when it closes it.
    pub fn start_afresh(&mut self, uri: &str) {
        let Some(sent) = self.sent.get_mut(uri) else { return };
        sent.statuses = None;
        sent.hints.clear();
        sent.diagnostics.iter_mut().for_each(|(version, _)| *version = None);
    }

    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    pub fn publish_soon(&mut self) {
        self.publish_by(Instant::now() + BETWEEN_BATCHES);
    }

    pub fn publish_by(&mut self, time: Instant) {
        self.due = Some(self.due.map_or(time, |due| due.min(time)));
    }

    pub fn publish(&mut self, editor: &Editor, checker: &Checker, output: &mut Output) {
        self.due = None;
        let pictures = pictures(editor, checker);
        // This comes first, since the editor may take two of these URIs for one.
        for (uri, sent) in self.sent.extract_if(.., |uri, _| !pictures.contains_key(uri)) {
            if sent.diagnostics.is_some_and(|(_, problems)| !problems.is_empty()) {
                let params = json!({ "uri": uri, "diagnostics": [] });
                output.notify("textDocument/publishDiagnostics", params);
            }
        }
        let (mut has_new_hints, mut has_new_statuses) = (false, false);
        for (uri, mut picture) in pictures {
            let sent = self.sent.entry(uri).or_default();
            sent.publish_diagnostics(&mut picture, output);
            has_new_statuses |= sent.publish_statuses(&mut picture, output);
            has_new_hints |= sent.hints != picture.hints;
            sent.hints = picture.hints;
            if let Some(since) = sent.withheld_since {
                self.publish_by(since + PATIENCE);
            }
        }
        let abilities = editor.abilities;
        if has_new_hints && abilities.refreshes_hints {
            output.request("workspace/inlayHint/refresh", Value::Null);
        }
        if has_new_statuses && abilities.status_lenses && abilities.refreshes_lenses {
            output.request("workspace/codeLens/refresh", Value::Null);
        }
    }
}

impl Sent {
    fn publish_diagnostics(&mut self, picture: &mut Picture, output: &Output) {
        let since = self.withheld_since.take().unwrap_or_else(Instant::now);
        let (Some(problems), version) = (picture.problems.take(), picture.version) else { return };
        let (old_version, old) =
            self.diagnostics.as_ref().map_or((None, &[][..]), |it| (it.0, &it.1));
        if problems == old && (version == old_version || version.is_none() && old.is_empty()) {
            return;
        }
        if since.elapsed() < PATIENCE && lacks_only_awaited(&problems, old, &picture.awaited) {
            self.withheld_since = Some(since);
            return;
        }
        let diagnostics = problems.iter().map(|it| it.diagnostic.clone()).collect();
        let params = PublishDiagnosticsParams::new(picture.uri.clone(), diagnostics, version);
        output.notify("textDocument/publishDiagnostics", params);
        self.diagnostics = Some((version, problems));
    }

    /// Gives whether they have changed.
    fn publish_statuses(&mut self, picture: &mut Picture, output: &Output) -> bool {
        let statuses = picture.version.zip(picture.statuses.take());
        let Some((version, definitions)) = statuses.as_ref().filter(|_| statuses != self.statuses)
        else {
            return false;
        };
        output.notify(
            "refrain/status",
            StatusParams { uri: &picture.uri, version: *version, definitions },
        );
        self.statuses = statuses;
        true
    }
}

/// Whether the only news is that some problems are missing, all of definitions with no verdict yet.
fn lacks_only_awaited(new: &[Problem], old: &[Problem], awaited: &BTreeSet<&str>) -> bool {
    fn gists(problems: &[Problem]) -> BTreeSet<(Option<&str>, &str)> {
        problems.iter().map(|it| (it.definition.as_deref(), &*it.diagnostic.message)).collect()
    }
    let (new, old) = (gists(new), gists(old));
    let is_awaited = |it: &(Option<&str>, &str)| it.0.is_some_and(|name| awaited.contains(name));
    new.len() < old.len() && new.is_subset(&old) && old.difference(&new).all(is_awaited)
}

fn describe(crash: &Crash) -> String {
    internal_error(&crash.subject, &crash.message)
}

/// Of each open file, and each other file of their projects, by URI.
fn pictures<'a>(editor: &'a Editor, checker: &'a Checker) -> BTreeMap<String, Picture<'a>> {
    let mut pictures = BTreeMap::new();
    for (uri, document) in editor.documents.iter().filter(|(_, it)| it.library.is_none()) {
        pictures.insert(uri.clone(), Picture::of_open(document, editor, checker));
    }
    for check in checker.checks() {
        let view = View::new(editor, &check.analysis, &check.findings);
        for &(file, _) in check.analysis.files.iter().filter(|it| view.version(it.0).is_none()) {
            let Some(uri) = view.uri(file) else { continue };
            let key = uri.as_str().to_owned();
            pictures
                .entry(key)
                .or_insert_with(|| Picture::unknown(uri, None).with(check, &view, file));
        }
    }
    pictures
}

impl<'a> Picture<'a> {
    fn unknown(uri: Uri, version: Option<i32>) -> Self {
        let (problems, awaited, statuses, hints) = Default::default();
        Picture { uri, version, problems, awaited, statuses, hints }
    }

    fn of_open(document: &Document, editor: &Editor, checker: &'a Checker) -> Self {
        let mut picture = Picture::unknown(document.uri.clone(), Some(document.version));
        let check = checker.file_check(&document.path);
        if let Some((check, file)) =
            check.and_then(|it| Some((it, document.file_in(&it.analysis)?)))
        {
            let view = View::new(editor, &check.analysis, &check.findings);
            picture = picture.with(check, &view, file);
            if check.standing != Standing::InDoubt {
                picture.statuses = Some(features::definitions(&view, file));
            }
            if check.standing != Standing::Stale {
                let trace = features::trace(&view, file);
                picture.hints = trace.map(|it| (view.range(it.span), it.message.clone())).collect();
            }
        } else if check.is_some_and(Check::is_current) || checker.failure(&document.path).is_some()
        {
            // It was not analysed, as happens when the project's manifest has an error.
            (picture.problems, picture.statuses) = (Some(Vec::new()), Some(Vec::new()));
        }
        let crashes = check.into_iter().flat_map(|it| &it.findings.crashes);
        let has_no_place = |crash: &&Crash| {
            crash.span.zip(check).is_none_or(|(span, it)| it.analysis.is_library(span.file))
        };
        let crashes = crashes.filter(has_no_place).map(describe);
        let faults = crashes.chain(checker.failure(&document.path).map(String::from));
        if let Some(problems) = &mut picture.problems {
            problems.extend(
                faults.map(|it| Problem { definition: None, diagnostic: features::fault(it) }),
            );
        }
        picture
    }

    fn with(mut self, check: &'a Check, view: &View, file: FileId) -> Self {
        if check.is_current() {
            let all = check.findings.diagnostics.iter();
            let mut own: Vec<_> = all.filter(|it| it.span.file == file).collect();
            own.sort_by_key(|it| it.span.start);
            let problems = own.into_iter().map(|it| Problem {
                definition: it.definition.clone(),
                diagnostic: features::diagnostic(view, it),
            });
            let crashes = check.findings.crashes.iter().filter_map(|crash| {
                let range = view.range(crash.span.filter(|it| it.file == file)?);
                let diagnostic = Diagnostic { range, ..features::fault(describe(crash)) };
                Some(Problem { definition: None, diagnostic })
            });
            self.problems = Some(problems.chain(crashes).collect());
            let statuses = check.findings.statuses(file);
            self.awaited = statuses.filter(|it| it.2.is_none()).map(|it| it.0).collect();
        }
        self
    }
}
