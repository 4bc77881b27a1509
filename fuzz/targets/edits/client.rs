//! An editor with one document, and a server in the same process.

use std::io::{BufReader, PipeReader, PipeWriter, pipe};
use std::{fs, thread};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Client {
    to_server: PipeWriter,
    from_server: BufReader<PipeReader>,
    project: TempDir,
}

impl Client {
    pub fn start() -> Client {
        let project = TempDir::new().unwrap();
        fs::write(project.path().join("refrain.toml"), "version = 1").unwrap();
        // An edit is previewed only if its file is the smaller part of the project.
        fs::write(project.path().join("padding.ml"), " ".repeat(8192)).unwrap();
        let ((input, to_server), (from_server, output)) = (pipe().unwrap(), pipe().unwrap());
        thread::spawn(|| refrain_lsp::serve(input, output, None));
        let mut client = Client { to_server, from_server: BufReader::new(from_server), project };
        // Without these, hints and lenses would wait for every proof.
        let refreshes = json!({ "refreshSupport": true });
        let workspace = json!({ "inlayHint": refreshes, "codeLens": refreshes });
        let document = json!({ "codeAction": { "codeActionLiteralSupport": {} } });
        let capabilities = json!({ "workspace": workspace, "textDocument": document });
        client.ask("initialize", json!({ "capabilities": capabilities }));
        client
    }

    pub fn document(&self, text: &str) -> Value {
        let uri = format!("file://{}/input.ml", self.project.path().display());
        json!({ "uri": uri, "languageId": "refrain", "version": 0, "text": text })
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    pub fn change(&mut self, change: Value) {
        let params = json!({ "textDocument": self.document(""), "contentChanges": [change] });
        self.notify("textDocument/didChange", params);
    }

    /// Panics on any error, except that a rename is refused.
    pub fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = self.document("");
        self.send(Request::new(0.into(), method.into(), params).into());
        loop {
            if let Message::Response(it) = Message::read(&mut self.from_server).unwrap().unwrap() {
                return it.response_result.unwrap_or_else(|error| {
                    assert_eq!(error.code, ErrorCode::RequestFailed as i32, "{method}: {error:?}");
                    Value::Null
                });
            }
        }
    }

    fn send(&mut self, message: Message) {
        message.write(&mut self.to_server).unwrap();
    }
}
