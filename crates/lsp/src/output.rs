//! Messages to the editor.

use std::cell::RefCell;
use std::io::Write;

use lsp_server::{Request, RequestId, Response, ResponseError};
use serde::Serialize;
use serde_json::{Value, json};

use crate::errors::Answer;

pub struct Output {
    /// It is given the body of each message.
    deliver: Box<dyn Fn(String) + Send>,
    last_id: i32,
}

#[derive(Serialize)]
struct Envelope<T> {
    jsonrpc: &'static str,
    #[serde(flatten)]
    message: T,
}

/// That of `lsp_server` holds a JSON tree, which takes too long to build for a large file's statuses.
#[derive(Serialize)]
struct Notification<'a, P> {
    method: &'a str,
    params: P,
}

impl Output {
    pub fn new(deliver: impl Fn(String) + Send + 'static) -> Output {
        Output { deliver: Box::new(deliver), last_id: 0 }
    }

    pub fn to_stream(stream: impl Write + Send + 'static) -> Output {
        let stream = RefCell::new(stream);
        Output::new(move |body| {
            let mut stream = stream.borrow_mut();
            let written = write!(stream, "Content-Length: {}\r\n\r\n{body}", body.len());
            // If the editor has gone, the input ends too, and that stops the server.
            _ = written.and_then(|()| stream.flush());
        })
    }

    pub fn respond(&self, id: RequestId, response_result: Answer<Value>) {
        self.send(Response { id, response_result });
    }

    /// Answers a message whose id is not known.
    pub fn reject(&self, error: ResponseError) {
        self.send(json!({ "id": null, "error": error }));
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        self.send(Notification { method, params });
    }

    /// None of the server's requests has a result that matters.
    pub fn request(&mut self, method: &str, params: Value) {
        self.last_id = self.last_id.wrapping_add(1);
        self.send(Request::new(self.last_id.into(), method.into(), params));
    }

    fn send(&self, message: impl Serialize) {
        let body = serde_json::to_string(&Envelope { jsonrpc: "2.0", message });
        (self.deliver)(body.expect("every key in a message is a string"));
    }
}
