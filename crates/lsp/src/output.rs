//! Messages to the editor.

use std::io::{self, BufWriter};

use lsp_server::{Message, Notification, Request, RequestId, Response};
use serde::Serialize;
use serde_json::Value;

use crate::errors::Answer;

#[derive(Default)]
pub struct Output {
    last_id: i32,
}

impl Output {
    pub fn respond(&self, id: RequestId, response_result: Answer<Value>) {
        send(Response { id, response_result }.into());
    }

    pub fn notify(&self, method: &str, params: impl Serialize) {
        send(Notification::new(method.into(), params).into());
    }

    /// None of the server's requests has a result that matters.
    pub fn request(&mut self, method: &str, params: Value) {
        self.last_id = self.last_id.wrapping_add(1);
        send(Request::new(self.last_id.into(), method.into(), params).into());
    }
}

fn send(message: Message) {
    // If the editor has gone, the input ends too, and that stops the server.
    _ = message.write(&mut BufWriter::new(io::stdout().lock()));
}
