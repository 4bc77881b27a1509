//! The main loop. It owns all state and waits for nothing but its next event.

#[cfg(test)]
mod tests;

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request, RequestId, ResponseError};
use lsp_types::notification::{self as lsp, Notification as _};
use lsp_types::{
    DidChangeTextDocumentParams, DidChangeWatchedFilesParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, FileChangeType, FileEvent, LogMessageParams, MessageType,
};
use refrain_diagnostics::catch_panic;
use serde_json::Value;

use crate::answers::Answers;
use crate::capabilities::{Abilities, watchers};
use crate::checker::{Checker, News, Urgency};
use crate::editor::Editor;
use crate::errors::{self, Answer};
use crate::output::Output;
use crate::publisher::Publisher;
use crate::questions::{Question, decode};
use crate::uri;

/// After this much silence the disk is read again. Some editors watch no files, and the others miss
/// those outside their own folders.
const BETWEEN_LOOKS: Duration = Duration::from_secs(2);

pub type Events = Sender<Event>;

pub enum Event {
    Message(Message),
    Unreadable(ResponseError),
    EndOfInput,
    News(News),
    Answered(RequestId, Answer<Value>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

pub struct Server {
    phase: Phase,
    editor: Editor,
    checker: Checker,
    publisher: Publisher,
    answers: Answers,
    output: Output,
}

impl Server {
    pub fn new(cache: Option<PathBuf>, events: Events, output: Output) -> io::Result<Server> {
        Ok(Server {
            phase: Phase::Starting,
            editor: Editor::new(Abilities::of(&Value::Null)),
            checker: Checker::new(cache, events.clone())?,
            publisher: Publisher::default(),
            answers: Answers::new(events)?,
            output,
        })
    }

    /// Gives the exit status.
    pub fn run(&mut self, events: &Receiver<Event>) -> i32 {
        loop {
            if self.turn(events).is_break() {
                return i32::from(self.phase != Phase::ShutDown);
            }
        }
    }

    /// Waits for something to do, and does it.
    fn turn(&mut self, events: &Receiver<Event>) -> ControlFlow<()> {
        let due = self.publisher.due();
        let wait = due.map_or(BETWEEN_LOOKS, |due| due.saturating_duration_since(Instant::now()));
        let first = events.recv_timeout(wait).ok();
        if first.is_none() && due.is_none() && self.checker.is_at_rest() {
            self.checker.look_again();
        }
        // Work starts only when no event is left, so a burst of edits is checked once.
        for event in first.into_iter().chain(events.try_iter()) {
            match event {
                Event::Message(Message::Notification(it)) if it.method == lsp::Exit::METHOD => {
                    return ControlFlow::Break(());
                }
                Event::EndOfInput => return ControlFlow::Break(()),
                Event::Message(Message::Request(it)) => self.guard(|this| this.request(it)),
                Event::Message(Message::Notification(it)) => self.guard(|this| this.notice(it)),
                Event::Message(Message::Response(_)) => {}
                Event::Unreadable(why) => self.output.reject(why),
                Event::News(news) => self.guard(|this| this.hear(news)),
                Event::Answered(id, answer) => self.answers.finish(id, answer, &self.output),
            }
        }
        self.guard(Server::advance);
        ControlFlow::Continue(())
    }

    fn advance(&mut self) {
        self.checker.catch_up();
        if self.publisher.due().is_some_and(|due| due <= Instant::now()) {
            self.publisher.publish(&self.editor, &self.checker, &mut self.output);
        }
        if self.editor.abilities.refreshes_tokens && self.checker.take_changed_context() {
            self.output.request("workspace/semanticTokens/refresh", Value::Null);
        }
        self.answers.answer_ready(&self.editor, &self.checker, &self.output);
    }

    fn hear(&mut self, news: News) {
        match self.checker.take(news) {
            Urgency::Never => {}
            Urgency::Soon => self.publisher.publish_soon(),
            Urgency::Now => {
                self.publisher.publish_by(Instant::now());
                self.advance();
            }
        }
    }

    fn request(&mut self, Request { id, method, mut params }: Request) {
        uri::complete_escapes(&mut params);
        let answer = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => self.initialize(&params),
            (Phase::Starting, _) => Err(errors::not_initialized()),
            (Phase::ShutDown, _) => Err(errors::shut_down()),
            (Phase::Running, "initialize") => Err(errors::already_initialized()),
            (Phase::Running, "shutdown") => Ok(self.shut_down()),
            (Phase::Running, _) => match Question::parse(&method, params, &self.editor.abilities) {
                Ok(question) => {
                    self.answers.add(id, question);
                    // The next event may be an edit.
                    return self.advance();
                }
                Err(error) => Err(error),
            },
        };
        self.output.respond(id, answer);
    }

    fn initialize(&mut self, params: &Value) -> Answer<Value> {
        if !params["capabilities"].is_object() {
            return Err(errors::malformed("they have no `capabilities`"));
        }
        self.editor.abilities = Abilities::of(params);
        self.phase = Phase::Running;
        Ok(self.editor.abilities.greeting())
    }

    fn shut_down(&mut self) -> Value {
        self.phase = Phase::ShutDown;
        self.answers.cancel_all(&self.output);
        self.publisher = Publisher::default();
        for document in std::mem::take(&mut self.editor.documents).values() {
            self.checker.close(&document.path);
        }
        Value::Null
    }

    fn notice(&mut self, Notification { method, params }: Notification) {
        if self.phase == Phase::Running
            && let Err(error) = self.try_notice(&method, params)
        {
            self.log(format!("`{method}` was ignored: {}", error.message));
        }
    }

    fn try_notice(&mut self, method: &str, mut params: Value) -> Answer<()> {
        uri::complete_escapes(&mut params);
        let watches_files = self.editor.abilities.watches_files;
        match method {
            lsp::Initialized::METHOD if watches_files => {
                self.output.request("client/registerCapability", watchers());
            }
            lsp::Cancel::METHOD => {
                let id = decode(params.get_mut("id").map(Value::take).unwrap_or_default())?;
                self.answers.cancel(&id, &self.output);
            }
            lsp::DidOpenTextDocument::METHOD => self.open(decode(params)?),
            lsp::DidChangeTextDocument::METHOD => self.edit(decode(params)?)?,
            lsp::DidCloseTextDocument::METHOD => self.close(decode(params)?)?,
            lsp::DidChangeWatchedFiles::METHOD => self.files_changed(decode(params)?),
            lsp::DidSaveTextDocument::METHOD => self.checker.look_again(),
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, params: DidOpenTextDocumentParams) {
        let document = self.editor.open(params.text_document);
        if document.library.is_none() {
            self.checker.open(&document.path, &document.text);
            self.publisher.start_afresh(document.uri.as_str());
            self.answers.overtake(document.uri.as_str(), &self.output);
        }
    }

    fn edit(&mut self, params: DidChangeTextDocumentParams) -> Answer<()> {
        let uri = params.text_document.uri.as_str();
        let document = self.editor.documents.get_mut(uri).ok_or_else(|| errors::not_open(uri))?;
        document.version = params.text_document.version;
        let changed = document.edit(params.content_changes, self.editor.abilities.encoding);
        if document.library.is_none() {
            self.checker.edit(&document.path, &document.text, changed);
        }
        self.answers.overtake(uri, &self.output);
        self.publisher.publish_by(Instant::now());
        Ok(())
    }

    fn close(&mut self, params: DidCloseTextDocumentParams) -> Answer<()> {
        let uri = params.text_document.uri.as_str();
        let Some(closed) = self.editor.documents.remove(uri) else {
            return Err(errors::not_open(uri));
        };
        // Through a link, one file can be open twice.
        match self.editor.document_at(&closed.path).filter(|it| it.library.is_none()) {
            Some(twin) => self.checker.open(&twin.path, &twin.text),
            None => self.checker.close(&closed.path),
        }
        self.answers.overtake(uri, &self.output);
        self.publisher.publish_by(Instant::now());
        Ok(())
    }

    fn files_changed(&mut self, params: DidChangeWatchedFilesParams) {
        let is_hidden = |it: &FileEvent| {
            it.typ == FileChangeType::CHANGED && self.editor.documents.contains_key(it.uri.as_str())
        };
        if !params.changes.iter().all(is_hidden) {
            self.checker.look_again();
        }
    }

    fn guard(&mut self, work: impl FnOnce(&mut Server)) {
        if let Err(message) = catch_panic(|| work(self)) {
            self.log(errors::internal_error("the language server", &message));
        }
    }

    fn log(&self, message: String) {
        let params = LogMessageParams { typ: MessageType::ERROR, message };
        self.output.notify(lsp::LogMessage::METHOD, params);
    }
}
