//! The language server, driven over the standard input and output of the real binary.

mod capabilities;
mod client;
mod features;
mod positions;
mod projects;
mod protocol;
mod typing;
mod verdicts;

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use client::{Client, Position, range};

const ABS: &str = "let abs (x : int) : {r : int | r >= 0} =\n  if x < 0 then x else x\n";
const MANIFEST: (&str, &str) = ("refrain.toml", "version = 1\n");

/// Files on disk, and a cache beside them.
struct Folder(TempDir);

fn folder(files: &[(&str, &str)]) -> Folder {
    let folder = Folder(TempDir::new().unwrap());
    files.iter().for_each(|(name, text)| folder.write(name, text));
    folder
}

/// A client that has one file open, and that file's URI.
fn editing(text: &str) -> (Folder, Client, String) {
    let folder = folder(&[("a.ml", text)]);
    let mut client = folder.client();
    let uri = folder.open(&mut client, "a.ml");
    (folder, client, uri)
}

fn action_literals() -> Value {
    json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } })
}

impl Folder {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn uri(&self, name: &str) -> String {
        client::uri(&self.path(name))
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn client(&self) -> Client {
        let edits = json!({ "documentChanges": true, "resourceOperations": ["create"] });
        self.client_with(json!({
            "workspace": { "workspaceEdit": edits },
            "textDocument": {
                "publishDiagnostics": { "relatedInformation": true },
                "hover": { "contentFormat": ["markdown"] },
                "codeAction": action_literals(),
            },
        }))
    }

    fn client_with(&self, capabilities: Value) -> Client {
        Client::start(&self.path(".cache"), capabilities)
    }

    fn open(&self, client: &mut Client, name: &str) -> String {
        client.open(&self.uri(name), &fs::read_to_string(self.path(name)).unwrap());
        self.uri(name)
    }
}

impl Client {
    /// Asks about the place where `part` first starts.
    #[track_caller]
    fn ask_at(&mut self, method: &str, uri: &str, part: &str) -> Value {
        self.ask(&format!("textDocument/{method}"), uri, self.find(uri, part).0)
    }

    fn ask_about(&mut self, method: &str, uri: &str) -> Value {
        self.request(&format!("textDocument/{method}"), json!({ "textDocument": { "uri": uri } }))
    }

    #[track_caller]
    fn range_of(&self, uri: &str, part: &str) -> Value {
        let (start, end) = self.find(uri, part);
        range(start, end)
    }

    fn actions(&mut self, uri: &str, range: Value) -> Value {
        let context = json!({ "diagnostics": [] });
        let params = json!({ "textDocument": { "uri": uri }, "range": range, "context": context });
        self.request("textDocument/codeAction", params)
    }

    /// Carries out a workspace edit whose files are all open.
    fn apply(&mut self, edit: &Value) {
        for change in list(&edit["documentChanges"]) {
            let uri = text(&change["textDocument"]["uri"]);
            assert_eq!(change["textDocument"]["version"], self.version(uri));
            let mut edits: Vec<_> = list(&change["edits"]).iter().collect();
            edits.sort_by_key(|it| ends(&it["range"]));
            for edit in edits.into_iter().rev() {
                let (start, end) = ends(&edit["range"]);
                self.edit(uri, start, end, text(&edit["newText"]));
            }
        }
    }

    /// The parameters of each message with this method so far.
    fn received(&self, method: &str) -> Vec<&Value> {
        self.log.iter().filter(|it| it["method"] == method).map(|it| &it["params"]).collect()
    }

    fn codes(&self, uri: &str) -> Vec<&str> {
        self.diagnostics(uri).iter().map(|it| text(&it["code"])).collect()
    }
}

#[track_caller]
fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

/// One field of every item of a list.
#[track_caller]
fn column<'a>(items: &'a Value, field: &str) -> Vec<&'a Value> {
    list(items).iter().map(|item| &item[field]).collect()
}

fn ends(range: &Value) -> (Position, Position) {
    let number = |end: &str, part: &str| range[end][part].as_u64().unwrap() as usize;
    let position = |end| (number(end, "line"), number(end, "character"));
    (position("start"), position("end"))
}

#[track_caller]
fn assert_mentions(value: &Value, part: &str) {
    assert!(text(value).contains(part), "{value} does not mention `{part}`");
}
