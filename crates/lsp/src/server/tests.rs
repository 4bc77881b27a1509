//! What a fault in Refrain does to the server. No input is known to cause one, so each is put in here.

use std::sync::mpsc::channel;

use lsp_server::ErrorCode;
use refrain_driver::{Crash, Update};
use serde_json::json;

use super::*;
use crate::questions::{Delivery, DocumentQuestion, Need};

const URI: &str = "untitled:a";

struct Session {
    server: Server,
    events: Receiver<Event>,
    sent: Receiver<String>,
}

impl Session {
    /// With two definitions open, and checked to the end.
    fn start() -> Session {
        let ((sender, events), (outbox, sent)) = (channel(), channel());
        let output = Output::new(move |body| outbox.send(body).unwrap());
        let mut server = Server::new(None, sender, output).unwrap();
        server.initialize(&json!({ "capabilities": {} })).unwrap();
        let text = "let one = 1\nlet two = 2\n";
        let document = json!({ "uri": URI, "languageId": "refrain", "version": 1, "text": text });
        server.open(decode(json!({ "textDocument": document })).unwrap());
        server.advance();
        while !server.checker.is_at_rest() {
            assert!(server.turn(&events).is_continue());
        }
        sent.try_iter().for_each(drop);
        Session { server, events, sent }
    }

    fn next_message(&mut self) -> Value {
        loop {
            if let Ok(body) = self.sent.try_recv() {
                return serde_json::from_str(&body).unwrap();
            }
            assert!(self.server.turn(&self.events).is_continue());
        }
    }

    fn ask(&mut self, delivery: Delivery, answer: fn() -> Value) -> Value {
        let question = DocumentQuestion {
            uri: URI.into(),
            need: Need::Verdicts,
            delivery,
            answer: Box::new(move |_, _, _| Ok(answer())),
        };
        self.server.answers.add(1.into(), Question::Document(question));
        self.server.advance();
        self.next_message()
    }
}

#[test]
fn a_request_that_panics_gets_an_error_and_the_next_is_answered() {
    let mut session = Session::start();
    for delivery in [Delivery::AtOnce, Delivery::FromWorker] {
        let error = &session.ask(delivery, || panic!("oops"))["error"];
        assert_eq!(error["code"], ErrorCode::InternalError as i32);
        assert!(error["message"].as_str().unwrap().contains("oops"));
        assert_eq!(session.ask(delivery, || json!(7))["result"], 7);
    }
}

#[test]
fn a_panic_in_the_main_loop_is_logged() {
    let mut session = Session::start();
    session.server.guard(|_| panic!("oops"));
    assert!(session.next_message()["params"]["message"].as_str().unwrap().contains("oops"));
    assert_eq!(session.ask(Delivery::AtOnce, || json!(7))["result"], 7);
}

#[test]
fn a_crash_is_shown_once_at_its_definition_or_else_at_the_top() {
    for (has_place, line) in [(true, 1), (false, 0)] {
        let mut session = Session::start();
        let analysis = &session.server.checker.checks().next().unwrap().analysis;
        let span = Some(analysis.names()[1].1).filter(|_| has_place);
        let crash = Some(Crash { subject: "`two`".into(), span, message: "oops".into() });
        let update = Update { entries: Vec::new(), diagnostics: Vec::new(), crash };
        session.server.hear(News::Heard(1, update));
        let shown = &session.next_message()["params"]["diagnostics"];
        assert_eq!(shown.as_array().unwrap().len(), 1);
        assert_eq!(shown[0]["range"]["start"]["line"], line);
    }
}
