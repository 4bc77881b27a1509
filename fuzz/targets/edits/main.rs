//! The language server opens any text, follows edits to it, and answers every question anywhere.
//! The edits and places are drawn from a hash of the text, so any source file is a seed.

#![no_main]

mod client;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::sync::{LazyLock, Mutex};

use fastrand::Rng;
use serde_json::{Value, json};

use client::Client;

const EDITS: usize = 3;
const LONGEST_EDIT: usize = 24;
const TOKENS: &str = "textDocument/semanticTokens/full";
const QUESTIONS: [&str; 15] = [
    "refrain/goal",
    "textDocument/codeLens",
    "textDocument/completion",
    "textDocument/declaration",
    "textDocument/definition",
    "textDocument/documentHighlight",
    "textDocument/documentSymbol",
    "textDocument/hover",
    "textDocument/implementation",
    "textDocument/inlayHint",
    "textDocument/prepareRename",
    "textDocument/references",
    "textDocument/rename",
    "textDocument/signatureHelp",
    "workspace/symbol",
];

static CLIENT: LazyLock<Mutex<Client>> = LazyLock::new(|| Mutex::new(Client::start()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let client = &mut *CLIENT.lock().unwrap();
    let random = &mut Rng::with_seed(BuildHasherDefault::<DefaultHasher>::new().hash_one(text));
    let mut text = text.to_owned();
    client.notify("textDocument/didOpen", json!({ "textDocument": client.document(&text) }));
    ask_everything(client, position(&text, any_range(&text, random).start));
    for _ in 0..EDITS {
        let (old, new) = (any_range(&text, random), text[any_range(&text, random)].to_owned());
        let range = json!({ "start": position(&text, old.start), "end": position(&text, old.end) });
        client.change(json!({ "range": range, "text": new }));
        text.replace_range(old.clone(), &new);
        ask_everything(client, position(&text, old.start + new.len()));
    }
    // This place need not exist.
    ask_everything(client, json!({ "line": random.u8(..), "character": random.u8(..) }));
    // Fixes wait for proofs, which are slow.
    if random.u8(..16) == 0 {
        let range = json!({ "start": position(&text, 0), "end": position(&text, text.len()) });
        let params = json!({ "range": range, "context": { "diagnostics": [] } });
        client.ask("textDocument/codeAction", params);
    }
    let after_edits = client.ask(TOKENS, json!({}));
    client.change(json!({ "text": text }));
    assert_eq!(after_edits, client.ask(TOKENS, json!({})), "the server has another text: {text:?}");
    client.notify("textDocument/didClose", json!({ "textDocument": client.document("") }));
});

/// Each question ignores the parameters of the others.
fn ask_everything(client: &mut Client, position: Value) {
    let params = json!({
        "position": position,
        "range": { "start": { "line": 0, "character": 0 }, "end": position },
        "context": { "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false },
        "newName": "renamed",
        "query": "e",
    });
    for method in QUESTIONS {
        client.ask(method, params.clone());
    }
}

/// The protocol cannot name a place inside a character, or between `\r` and `\n`.
fn any_range(text: &str, random: &mut Rng) -> Range<usize> {
    let nameable = |offset| {
        let offset = text.floor_char_boundary(offset);
        offset - usize::from(text[..offset].ends_with('\r') && text[offset..].starts_with('\n'))
    };
    let start = random.usize(..=text.len());
    nameable(start)..nameable(start + random.usize(..=LONGEST_EDIT))
}

fn position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    json!({ "line": before.matches('\n').count(), "character": last_line.encode_utf16().count() })
}
