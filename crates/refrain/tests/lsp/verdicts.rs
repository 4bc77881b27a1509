//! Verdicts as the text changes: their order, their versions, and the work that they cancel.

use serde_json::json;

use crate::client::{place, range};
use crate::{ABS, assert_mentions, column, editing, folder, list, text};

const PUBLISH: &str = "textDocument/publishDiagnostics";

/// Together they take minutes, which is longer than the client waits.
fn long_proofs() -> String {
    let hard = |n: u64| {
        format!(
            "let hard{n} (x : {{x : int | 1 < x && x < 2000000000}}) \
             (y : {{y : int | 1 < y && y < 2000000000 + {n}}}) : unit =\n  \
             prove_ (x * y <> 2305843009213693951)\n"
        )
    };
    (0..500).map(hard).collect()
}

#[test]
fn abs_goes_from_a_typo_to_a_proof() {
    let (_folder, mut client, uri) = editing(ABS);
    let hints = client.settle(&uri);
    assert_eq!(client.verdict(&uri, "abs"), "refuted");
    assert_eq!(client.codes(&uri), ["R0401"]);
    let error = client.diagnostics(&uri)[0].clone();
    assert_mentions(&error["message"], "x = -1");
    assert_mentions(&error["message"], "`refrain explain R0401`");
    assert_eq!(
        error["relatedInformation"][0]["location"]["range"],
        client.range_of(&uri, "r >= 0")
    );
    assert!(column(&hints, "label").contains(&&json!("= -1")), "{hints}");

    client.replace(&uri, "then x", "then -x");
    client.settle(&uri);
    let error = client.diagnostics(&uri)[0].clone();
    assert_mentions(&error["message"], "x = min_int");

    let actions = client.actions(&uri, error["range"].clone());
    assert_mentions(&actions[0]["title"], "x > min_int");
    assert_eq!(actions[0]["diagnostics"], json!([error]));
    client.apply(&actions[0]["edit"]);
    assert_eq!(client.verdict(&uri, "abs"), "proved");
    assert_eq!(client.settle(&uri), json!([]));
    assert!(client.diagnostics(&uri).is_empty());
}

#[test]
fn type_errors_come_before_verdicts() {
    let (_folder, mut client, uri) = editing(&format!("{ABS}let wrong = 1 + true\n"));
    client.settle(&uri);
    assert_eq!(list(&client.received(PUBLISH)[0]["diagnostics"]).len(), 1);
    assert_eq!(
        column(&client.received("refrain/status")[0]["definitions"], "status"),
        ["checking"; 2]
    );
    assert_eq!(client.diagnostics(&uri).len(), 2);
    assert_eq!(client.verdict(&uri, "wrong"), "invalid");
}

#[test]
fn every_result_is_true_of_the_version_that_it_names() {
    let (_folder, mut client, uri) = editing("let n : {n : int | n mod 2 = 0} = 1\n");
    for version in 2..60 {
        client.replace(&uri, &format!("}} = {}", version - 1), &format!("}} = {version}"));
        if version % 7 < 2 {
            client.verdict(&uri, "n");
        }
    }
    client.settle(&uri);
    let is_odd = |it: &serde_json::Value| it["version"].as_i64().unwrap() % 2 == 1;
    for statuses in client.received("refrain/status") {
        let verdict = if is_odd(statuses) { "refuted" } else { "proved" };
        assert!([verdict, "checking"].contains(&text(&statuses["definitions"][0]["status"])));
    }
    assert!(client.received(PUBLISH).iter().all(|it| is_odd(it) || it["diagnostics"] == json!([])));
    assert_eq!(client.received(PUBLISH).last().unwrap()["version"], 59);
}

#[test]
fn an_old_error_goes_while_its_definition_is_still_being_checked() {
    let (_folder, mut client, uri) = editing(ABS);
    client.settle(&uri);
    // The one definition that is edited is slow, so `abs` must wait for it.
    let slow = long_proofs().replace("\nlet ", "\nand ").replacen("let ", "let rec ", 1);
    client.edit(&uri, (2, 0), (2, 0), &slow);
    while !client.diagnostics(&uri).is_empty() {
        client.receive();
    }
    assert_eq!(client.status(&uri, "abs"), Some("checking"));
}

#[test]
fn questions_and_edits_do_not_wait_for_a_long_proof() {
    let (_folder, mut client, uri) = editing(&format!("{}{ABS}", long_proofs()));
    assert_mentions(&client.ask_at("hover", &uri, "abs")["contents"]["value"], "r >= 0");
    assert_eq!(client.status(&uri, "abs"), Some("checking"));

    let params = json!({ "textDocument": { "uri": uri }, "range": range((0, 0), (1, 0)) });
    let [cancelled, overtaken] =
        [(); 2].map(|()| client.post("textDocument/inlayHint", params.clone()));
    client.notify("$/cancelRequest", json!({ "id": cancelled }));
    assert_eq!(client.response(cancelled)["error"]["code"], -32800);
    client.replace(&uri, "then x", "then 0");
    assert_eq!(client.response(overtaken)["error"]["code"], -32801);
    assert_eq!(client.verdict(&uri, "abs"), "proved");
    assert_eq!(client.status(&uri, "hard499"), Some("checking"));

    client.replace(&uri, &long_proofs(), "");
    client.settle(&uri);
    assert!(client.diagnostics(&uri).is_empty());
}

#[test]
fn a_long_proof_does_not_hold_up_another_project() {
    let folder = folder(&[("slow/a.ml", &long_proofs()), ("quick/a.ml", ABS)]);
    let mut client = folder.client();
    let slow = folder.open(&mut client, "slow/a.ml");
    client.request("textDocument/hover", place(&slow, (0, 0)));
    let quick = folder.open(&mut client, "quick/a.ml");
    assert_eq!(client.verdict(&quick, "abs"), "refuted");
    client.replace(&quick, "then x", "then 0");
    assert_eq!(client.verdict(&quick, "abs"), "proved");
}

#[test]
fn verdicts_come_in_batches() {
    let definition = |n| format!("let f{n} (x : int) : {{r : int | r = x}} = x\n");
    let (_folder, mut client, uri) = editing(&String::from_iter((0..2000).map(definition)));
    client.settle(&uri);
    assert_eq!(client.status(&uri, "f1999"), Some("proved"));
    assert!(client.log.len() < 500, "{} messages", client.log.len());
}

#[test]
fn saving_checks_nothing_again() {
    let (_folder, mut client, uri) = editing(ABS);
    client.settle(&uri);
    client.log.clear();
    client.notify("textDocument/didSave", json!({ "textDocument": { "uri": uri } }));
    client.settle(&uri);
    assert_eq!(client.log.len(), 1, "{:?}", client.log);
}

#[test]
fn a_client_that_can_refresh_is_told_to() {
    let folder = folder(&[("a.ml", ABS)]);
    let refresh = json!({ "refreshSupport": true });
    let mut client =
        folder.client_with(json!({ "workspace": { "inlayHint": refresh, "codeLens": refresh } }));
    let uri = folder.open(&mut client, "a.ml");
    while client.receive()["method"] != "workspace/inlayHint/refresh" {}
    assert_ne!(client.settle(&uri), json!([]));
    assert_eq!(client.ask_about("codeLens", &uri)[0]["command"]["title"], "refuted");
    assert!(!client.received("workspace/codeLens/refresh").is_empty());
}
