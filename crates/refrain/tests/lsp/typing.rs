//! Types the examples a character at a time, and then edits them at random. Nothing may crash, and
//! the diagnostics must end as those of `refrain check`. `REFRAIN_EDITS=40` makes a long run.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::client::{Client, place, position, range};
use crate::{Folder, ends, folder, list, text};

/// Only a long run types those that are not short.
const EXAMPLES: [(&str, bool); 4] =
    [("abs", true), ("insertion-sort", true), ("array-search", false), ("sets", false)];
const USUAL_EDITS: usize = 8;
const QUESTIONS: [&str; 10] = [
    "textDocument/hover",
    "textDocument/completion",
    "textDocument/signatureHelp",
    "textDocument/definition",
    "textDocument/references",
    "textDocument/documentSymbol",
    "textDocument/semanticTokens/full",
    "textDocument/prepareRename",
    "textDocument/codeAction",
    "refrain/goal",
];
const SCRAPS: [&str; 14] =
    ["(", ")", "{", "\"", "(*", " in ", "let ", "match ", ".", " + 1", "é", "\n", "[@", "-"];

struct Session {
    folder: Folder,
    client: Client,
    names: Vec<String>,
    random: Rng,
}

#[test]
fn the_examples_can_be_typed_and_mangled() {
    let edits = env::var("REFRAIN_EDITS").map_or(USUAL_EDITS, |it| it.parse().unwrap());
    let examples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples");
    for (example, is_short) in EXAMPLES {
        let files = files_of(&examples.join(example));
        let mut session = Session::new(&files);
        // A longer run asks more often: at every character, from 200 edits on.
        let between_questions = (200 / edits).max(1);
        for (name, text) in files.iter().filter(|(name, _)| is_source(name)) {
            let pasted = if is_short || edits > USUAL_EDITS { 0 } else { text.len() };
            session.type_in(name, text, pasted, between_questions);
        }
        session.compare_with_check();
        for _ in 0..edits.div_ceil(4) {
            let undos: Vec<_> = (0..4).map(|_| session.mangle()).collect();
            session.compare_with_check();
            // Without this, nothing but syntax errors would be left after a few rounds.
            undos.into_iter().rev().for_each(|undo| undo(&mut session.client));
        }
        session.compare_with_check();
    }
}

fn files_of(example: &Path) -> Vec<(String, String)> {
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap())
    };
    let mut files: Vec<_> = fs::read_dir(example).unwrap().map(|it| read(it.unwrap())).collect();
    files.sort();
    files
}

fn is_source(name: &str) -> bool {
    name.ends_with(".ml") || name.ends_with(".mli")
}

impl Session {
    fn new(files: &[(String, String)]) -> Session {
        let folder = folder(&[]);
        files.iter().filter(|it| !is_source(&it.0)).for_each(|it| folder.write(&it.0, &it.1));
        Session { client: folder.client(), folder, names: Vec::new(), random: Rng::with_seed(1) }
    }

    fn type_in(&mut self, name: &str, text: &str, pasted: usize, between_questions: usize) {
        let uri = self.folder.uri(name);
        self.client.open(&uri, &text[..pasted]);
        self.names.push(name.into());
        for (offset, character) in text.char_indices().skip(pasted) {
            let at = position(text, offset);
            self.client.edit(&uri, at, at, &character.to_string());
            if self.random.usize(..between_questions) == 0 {
                self.ask(&uri, offset + character.len_utf8());
            }
        }
    }

    /// Makes a random edit, and gives the means to undo it.
    fn mangle(&mut self) -> impl FnOnce(&mut Client) + use<> {
        let uri = self.folder.uri(self.random.choice(&self.names).unwrap());
        let old = self.client.text(&uri).to_owned();
        let mut piece = |longest| {
            let start = old.floor_char_boundary(self.random.usize(..=old.len()));
            start..old.floor_char_boundary(start + self.random.usize(..longest))
        };
        let (removed, copied) = (piece(6), piece(30));
        let scrap = self.random.choice(SCRAPS).unwrap();
        let added = self.random.choice(["", scrap, &old[copied]]).unwrap();
        let start = position(&old, removed.start);
        self.client.edit(&uri, start, position(&old, removed.end), added);
        self.ask(&uri, removed.start + added.len());
        let end = position(self.client.text(&uri), removed.start + added.len());
        move |client| client.edit(&uri, start, end, &old[removed])
    }

    fn ask(&mut self, uri: &str, offset: usize) {
        let at = position(self.client.text(uri), offset);
        let mut params = place(uri, at);
        params["range"] = range(at, at);
        params["context"] = json!({ "diagnostics": [], "includeDeclaration": true });
        let method = self.random.choice(QUESTIONS).unwrap();
        let id = self.client.post(method, params);
        let error = &self.client.response(id)["error"];
        let is_refusal = error["code"] == -32803;
        assert!(
            error.is_null() || is_refusal,
            "{method} at {at:?}: {error}\n{}",
            self.client.text(uri)
        );
        self.assert_no_crash(uri);
    }

    fn assert_no_crash(&mut self, uri: &str) {
        for message in self.client.log.split_off(0).iter().map(Value::to_string) {
            assert!(!message.contains("internal error"), "{message}\n{}", self.client.text(uri));
        }
    }

    fn compare_with_check(&mut self) {
        let uris: Vec<String> = self.names.iter().map(|it| self.folder.uri(it)).collect();
        for (name, uri) in self.names.iter().zip(&uris) {
            self.client.settle(uri);
            self.folder.write(name, self.client.text(uri));
        }
        self.assert_no_crash(&uris[0]);
        let mut check = Command::new(env!("CARGO_BIN_EXE_refrain"));
        check.args(["check", "--json", "."]).current_dir(self.folder.path(""));
        let output = check.env("XDG_CACHE_HOME", self.folder.path(".other")).output().unwrap();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        for (name, uri) in self.names.iter().zip(&uris) {
            let of_file = |field| list(&report[field]).iter().filter(|it| it["file"] == *name);
            let (shown, source) = (self.client.diagnostics(uri), self.client.text(uri));
            assert_eq!(
                shown.len(),
                of_file("diagnostics").count(),
                "{shown:?}\n{report}\n{source}"
            );
            for (shown, expected) in shown.iter().zip(of_file("diagnostics")) {
                assert!(is_same(shown, expected), "{shown}\n{expected}\n{source}");
            }
            for definition in of_file("definitions") {
                let name = text(&definition["name"]);
                if of_file("definitions").filter(|it| it["name"] == name).count() == 1 {
                    assert_eq!(self.client.status(uri, name), definition["status"].as_str());
                }
            }
        }
    }
}

fn is_same(shown: &Value, expected: &Value) -> bool {
    let index = |field: &str| expected[field].as_u64().unwrap() as usize - 1;
    let span = ((index("line"), index("column")), (index("end_line"), index("end_column")));
    ends(&shown["range"]) == span
        && shown["code"] == expected["code"]
        && text(&shown["message"]).starts_with(text(&expected["message"]))
}
