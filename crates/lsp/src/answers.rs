//! Holds each request until the current text has been analysed far enough, and answers it once.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use lsp_server::{RequestId, ResponseError};
use lsp_types::{MessageType, ShowMessageParams};
use refrain_diagnostics::{Cancel, FileId, catch_panic};
use refrain_driver::Analysis;
use serde_json::{Value, json};

use crate::check::Findings;
use crate::checker::Checker;
use crate::editor::Editor;
use crate::errors::{self, Answer};
use crate::features;
use crate::output::Output;
use crate::questions::{Delivery, DocumentQuestion, Need, Question};
use crate::server::{Event, Events};
use crate::view::View;
use crate::worker::Worker;

pub struct Answers {
    waiting: Vec<(RequestId, Question)>,
    /// Those that the worker has.
    running: BTreeMap<RequestId, Cancel>,
    worker: Worker,
    events: Events,
}

enum Readiness {
    NotYet,
    /// The document is not open, or cannot be analysed.
    Never,
    Ready(Arc<Analysis>, Arc<Findings>, FileId),
}

impl Answers {
    pub fn new(events: Events) -> io::Result<Answers> {
        let worker = Worker::start("fixer")?;
        Ok(Answers { waiting: Vec::new(), running: BTreeMap::new(), worker, events })
    }

    pub fn add(&mut self, id: RequestId, question: Question) {
        self.waiting.push((id, question));
    }

    pub fn answer_ready(&mut self, editor: &Editor, checker: &Checker, output: &Output) {
        for (id, question) in std::mem::take(&mut self.waiting) {
            match question {
                Question::Symbols(query) if checker.has_analyzed_all() => {
                    let views =
                        checker.checks().map(|it| View::new(editor, &it.analysis, &it.findings));
                    output.respond(id, guard(|| Ok(json!(features::all_symbols(views, &query)))));
                }
                Question::Symbols(_) => self.add(id, question),
                Question::Document(question) => {
                    self.try_answer(id, question, editor, checker, output)
                }
            }
        }
    }

    /// Takes an answer from the worker.
    pub fn finish(&mut self, id: RequestId, answer: Answer<Value>, output: &Output) {
        if self.running.remove(&id).is_some() {
            output.respond(id, answer);
        }
    }

    pub fn cancel(&mut self, id: &RequestId, output: &Output) {
        self.refuse(|other, _| other == id, errors::cancelled(), output);
    }

    pub fn cancel_all(&mut self, output: &Output) {
        self.refuse(|_, _| true, errors::cancelled(), output);
    }

    /// Positions in the old text mean nothing now, and an edit that is being made may not apply.
    pub fn overtake(&mut self, changed: &str, output: &Output) {
        let is_affected = |_: &RequestId, waiting: Option<&Question>| match waiting {
            Some(Question::Document(question)) => question.uri == changed,
            Some(Question::Symbols(_)) => false,
            None => true,
        };
        self.refuse(is_affected, errors::overtaken(), output);
    }

    fn refuse(
        &mut self,
        is_refused: impl Fn(&RequestId, Option<&Question>) -> bool,
        error: ResponseError,
        output: &Output,
    ) {
        for (id, _) in self.waiting.extract_if(.., |(id, it)| is_refused(id, Some(it))) {
            output.respond(id, Err(error.clone()));
        }
        for (id, cancel) in self.running.extract_if(.., |id, _| is_refused(id, None)) {
            cancel.cancel();
            output.respond(id, Err(error.clone()));
        }
    }

    fn try_answer(
        &mut self,
        id: RequestId,
        question: DocumentQuestion,
        editor: &Editor,
        checker: &Checker,
        output: &Output,
    ) {
        let (analysis, findings, file) = match readiness(&question, editor, checker) {
            Readiness::NotYet => return self.add(id, Question::Document(question)),
            Readiness::Never => return output.respond(id, Ok(Value::Null)),
            Readiness::Ready(analysis, findings, file) => (analysis, findings, file),
        };
        let DocumentQuestion { delivery, answer, .. } = question;
        let answer = move |editor: &Editor, cancel: &Cancel| {
            guard(|| answer(&View::new(editor, &analysis, &findings), file, cancel))
        };
        let cancel = Cancel::default();
        if delivery == Delivery::FromWorker {
            self.running.insert(id.clone(), cancel.clone());
            let (editor, events) = (editor.clone(), self.events.clone());
            return self.worker.run(move || {
                if let Ok(answer) = cancel.run(|| answer(&editor, &cancel)) {
                    _ = events.send(Event::Answered(id, answer));
                }
            });
        }
        let answer = answer(editor, &cancel);
        if let (Delivery::AsMessage, Ok(Value::String(text))) = (delivery, &answer) {
            let params = ShowMessageParams { typ: MessageType::INFO, message: text.clone() };
            output.notify("window/showMessage", params);
        }
        output.respond(id, answer);
    }
}

fn readiness(question: &DocumentQuestion, editor: &Editor, checker: &Checker) -> Readiness {
    let document = editor.documents.get(&question.uri);
    let Some(document) = document.filter(|it| checker.failure(&it.path).is_none()) else {
        return Readiness::Never;
    };
    let (analysis, findings) = match &document.library {
        Some((analysis, _)) => (analysis.clone(), Arc::default()),
        None => {
            let check = match question.need {
                Need::TypesOfFile => checker.file_check(&document.path),
                _ => checker.project_check(&document.path),
            };
            let Some(check) = check.filter(|it| it.is_current()) else { return Readiness::NotYet };
            (check.analysis.clone(), check.findings.clone())
        }
    };
    let Some(file) = document.file_in(&analysis) else { return Readiness::Never };
    let is_final = findings.is_final || document.library.is_some();
    let is_ready = match question.need {
        Need::TypesOfFile | Need::TypesOfProject => true,
        Need::Verdicts => is_final,
        Need::ErrorIn(range) => {
            let span = View::new(editor, &analysis, &findings).span(file, range);
            is_final || findings.diagnostics.iter().any(|it| it.is_error() && it.span.touches(span))
        }
    };
    if is_ready { Readiness::Ready(analysis, findings, file) } else { Readiness::NotYet }
}

fn guard(answer: impl FnOnce() -> Answer<Value>) -> Answer<Value> {
    catch_panic(answer).unwrap_or_else(|message| Err(errors::crashed(&message)))
}
