//! A small editor that drives the real binary. Its columns count UTF-16 units.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// Only a server that hangs is silent for this long.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A line and a column, both from 0.
pub type Position = (usize, usize);

pub struct Client {
    server: Child,
    inbox: Receiver<Value>,
    last_id: i64,
    /// The version and the text of each open document.
    documents: BTreeMap<String, (i64, String)>,
    /// The parameters of the last notification, by its method and URI.
    latest: BTreeMap<(String, String), Value>,
    /// All that has been received. A long session should clear it.
    pub log: Vec<Value>,
}

impl Client {
    pub fn start(cache: &Path, capabilities: Value) -> Client {
        let mut client = Client::spawn(cache);
        client.request("initialize", json!({ "capabilities": capabilities }));
        client.notify("initialized", json!({}));
        client
    }

    /// Starts the server, and says nothing to it.
    pub fn spawn(cache: &Path) -> Client {
        let mut command = Command::new(env!("CARGO_BIN_EXE_refrain"));
        command.arg("lsp").env("XDG_CACHE_HOME", cache);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = channel();
        thread::spawn(move || {
            std::iter::from_fn(|| read(&mut output)).try_for_each(|it| sender.send(it))
        });
        let (documents, latest, log) = Default::default();
        Client { server, inbox, last_id: 0, documents, latest, log }
    }

    #[allow(dead_code, reason = "only the benchmark, which shares this file, asks")]
    pub fn process_id(&self) -> u32 {
        self.server.id()
    }

    /// Ends the server's input, and gives its exit status.
    pub fn hang_up(mut self) -> i32 {
        self.server.wait().unwrap().code().expect("no signal ends it")
    }

    pub fn send(&mut self, body: &str) {
        let frame = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.server.stdin.as_mut().unwrap().write_all(frame.as_bytes()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// Sends a request without waiting, and gives its id.
    pub fn post(&mut self, method: &str, params: Value) -> i64 {
        self.last_id += 1;
        let id = self.last_id;
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.send(&request.to_string());
        id
    }

    pub fn response(&mut self, id: i64) -> Value {
        let is_it = |it: &&Value| it["id"] == id && it.get("method").is_none();
        let mut found = self.log.iter().rfind(is_it).cloned();
        while found.is_none() {
            found = Some(self.receive()).filter(is_it).cloned();
        }
        found.unwrap()
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.post(method, params);
        let mut response = self.response(id);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, uri: &str, at: Position) -> Value {
        self.request(method, place(uri, at))
    }

    pub fn receive(&mut self) -> &Value {
        let message = self.inbox.recv_timeout(TIMEOUT).expect("the server says something");
        if let Some(method) = message["method"].as_str() {
            if let Some(id) = message.get("id") {
                self.send(&json!({ "jsonrpc": "2.0", "id": id, "result": null }).to_string());
            } else if let Some(uri) = message["params"]["uri"].as_str() {
                self.latest.insert((method.into(), uri.into()), message["params"].clone());
            }
        }
        self.log.push(message);
        self.log.last().unwrap()
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        self.documents.insert(uri.into(), (1, text.into()));
        self.latest.remove(&("refrain/status".into(), uri.into()));
        let document = json!({ "uri": uri, "languageId": "refrain", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn close(&mut self, uri: &str) {
        self.documents.remove(uri);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    }

    pub fn edit(&mut self, uri: &str, start: Position, end: Position, new: &str) {
        let (version, text) = self.documents.get_mut(uri).unwrap();
        text.replace_range(offset(text, start)..offset(text, end), new);
        *version += 1;
        let params = json!({
            "textDocument": { "uri": uri, "version": version },
            "contentChanges": [{ "range": range(start, end), "text": new }],
        });
        self.notify("textDocument/didChange", params);
    }

    /// Replaces the first occurrence.
    pub fn replace(&mut self, uri: &str, old: &str, new: &str) {
        let (start, end) = self.find(uri, old);
        self.edit(uri, start, end, new);
    }

    /// The start and the end of the first occurrence.
    #[track_caller]
    pub fn find(&self, uri: &str, part: &str) -> (Position, Position) {
        let text = self.text(uri);
        let start = text.find(part).expect("the text holds it");
        (position(text, start), position(text, start + part.len()))
    }

    pub fn text(&self, uri: &str) -> &str {
        &self.documents[uri].1
    }

    pub fn version(&self, uri: &str) -> i64 {
        self.documents[uri].0
    }

    /// Waits until a name has a status in the current version.
    pub fn verdict(&mut self, uri: &str, name: &str) -> String {
        loop {
            if let Some(status) = self.status(uri, name).filter(|&it| it != "checking") {
                return status.into();
            }
            self.receive();
        }
    }

    /// `None` if none has been received for the current version.
    pub fn status(&self, uri: &str, name: &str) -> Option<&str> {
        let statuses = self.latest.get(&("refrain/status".into(), uri.into()))?;
        let mut definitions = statuses["definitions"].as_array()?.iter();
        let definition = definitions.find(|it| it["name"] == name)?;
        definition["status"].as_str().filter(|_| statuses["version"] == self.version(uri))
    }

    /// Waits for the last word on a file's project, as inlay hints do if they cannot be refreshed.
    /// Gives those hints.
    pub fn settle(&mut self, uri: &str) -> Value {
        let everything = range((0, 0), (self.text(uri).len() + 1, 0));
        let params = json!({ "textDocument": { "uri": uri }, "range": everything });
        self.request("textDocument/inlayHint", params)
    }

    /// The last that were received.
    pub fn diagnostics(&self, uri: &str) -> &[Value] {
        let published = self.latest.get(&("textDocument/publishDiagnostics".into(), uri.into()));
        published.map_or(&[], |it| it["diagnostics"].as_array().unwrap())
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let length = header.strip_prefix("Content-Length: ")?.trim().parse().ok()?;
    output.read_line(&mut header).ok()?;
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

pub fn uri(path: &Path) -> String {
    let escape = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file://{}", String::from_iter(path.to_str().unwrap().bytes().map(escape)))
}

pub fn place(uri: &str, (line, character): Position) -> Value {
    json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": character } })
}

pub fn range(start: Position, end: Position) -> Value {
    let [start, end] = [start, end].map(|it| json!({ "line": it.0, "character": it.1 }));
    json!({ "start": start, "end": end })
}

pub fn position(text: &str, offset: usize) -> Position {
    let last_line = text[..offset].rsplit('\n').next().unwrap();
    (text[..offset].matches('\n').count(), last_line.encode_utf16().count())
}

fn offset(text: &str, (line, column): Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(line).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(column).collect();
    start + String::from_utf16(&units).unwrap().len()
}
