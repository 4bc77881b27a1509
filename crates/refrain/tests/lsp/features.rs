//! Each request once, to show that it is wired up. `ide` and `fix` test what the answers are.

use serde_json::{Value, json};

use crate::client::{place, range};
use crate::{ABS, MANIFEST, action_literals, assert_mentions, column, editing, folder, list};

const INTERFACE: (&str, &str) =
    ("clamp.mli", "(** Never negative. *)\nval floor : int -> {r : int | r >= 0}\n");
const CODE: (&str, &str) = ("clamp.ml", "let floor x = if x < 0 then 0 else x\n");
const USER: (&str, &str) = ("user.ml", "let zero = Clamp.floor (-1)\n");

#[test]
fn names_lead_from_file_to_file() {
    let folder = folder(&[MANIFEST, INTERFACE, CODE, USER]);
    let mut client = folder.client();
    let [interface, code, user] = [INTERFACE, CODE, USER].map(|it| folder.open(&mut client, it.0));
    for (method, from, to) in [
        ("definition", &user, &code),
        ("definition", &code, &interface),
        ("declaration", &user, &interface),
        ("implementation", &interface, &code),
        ("implementation", &code, &code),
    ] {
        let expected = json!([{ "uri": to, "range": client.range_of(to, "floor") }]);
        assert_eq!(client.ask_at(method, from, "floor"), expected, "{method} from {from}");
    }
    let mut params = place(&user, client.find(&user, "floor").0);
    for (declarations, count) in [(true, 3), (false, 1)] {
        params["context"] = json!({ "includeDeclaration": declarations });
        assert_eq!(list(&client.request("textDocument/references", params.clone())).len(), count);
    }
    assert_eq!(column(&client.ask_at("documentHighlight", &code, "x"), "kind"), [3, 2, 2]);
    let found = client.request("workspace/symbol", json!({ "query": "zero" }));
    assert_eq!(found[0]["location"]["uri"], user);
    let hover = client.ask_at("hover", &user, "floor");
    assert_mentions(&hover["contents"]["value"], "```refrain\n");
    assert_mentions(&hover["contents"]["value"], "Never negative.");
}

#[test]
fn a_rename_reaches_every_file_or_says_why_not() {
    let folder = folder(&[MANIFEST, INTERFACE, CODE, USER]);
    let mut client = folder.client();
    let [.., user] = [INTERFACE, CODE, USER].map(|it| folder.open(&mut client, it.0));
    assert_eq!(client.ask_at("prepareRename", &user, "floor"), client.range_of(&user, "floor"));
    let mut params = place(&user, client.find(&user, "floor").0);
    params["newName"] = json!("let");
    let refused = client.post("textDocument/rename", params.clone());
    assert_eq!(client.response(refused)["error"]["code"], -32803);
    params["newName"] = json!("ground");
    let edit = client.request("textDocument/rename", params);
    client.apply(&edit);
    assert_eq!(client.text(&user), "let zero = Clamp.ground (-1)\n");
    assert_eq!(client.verdict(&user, "zero"), "proved");
}

#[test]
fn half_written_code_is_completed_from_its_latest_text() {
    let (_folder, mut client, uri) = editing("let one = 1\nlet f (xs : int list) =\n  0\n");
    client.replace(&uri, "0", "let n = List.");
    let items = &client.ask("textDocument/completion", &uri, (2, 15))["items"];
    assert!(column(items, "label").contains(&&json!("length")), "{items}");
    assert_eq!(items[0]["textEdit"]["range"], range((2, 15), (2, 15)));
    client.replace(&uri, "List.", "List.nth xs ");
    let help = client.ask("textDocument/signatureHelp", &uri, (2, 22));
    assert_eq!(help["activeParameter"], 1);
    assert_eq!(client.verdict(&uri, "one"), "proved");
}

#[test]
fn symbols_nest_only_for_a_client_that_can_show_that() {
    let (folder, mut client, uri) = editing("module M = struct let a = 1 end\n");
    let flat = client.ask_about("documentSymbol", &uri);
    assert_eq!(column(&flat, "containerName"), ["", "M"]);
    let nesting = json!({ "documentSymbol": { "hierarchicalDocumentSymbolSupport": true } });
    let mut client = folder.client_with(json!({ "textDocument": nesting }));
    folder.open(&mut client, "a.ml");
    assert_eq!(client.ask_about("documentSymbol", &uri)[0]["children"][0]["name"], "a");
}

#[test]
fn tokens_mark_ghost_code() {
    const GHOST: u64 = 1 << 1;
    let (_folder, mut client, uri) =
        editing("let f (n : int) =\n  prove_ (n = n);\n  (\"😀\", n)\n");
    let data = &client.ask_about("semanticTokens/full", &uri)["data"];
    let data: Vec<u64> = list(data).iter().map(|it| it.as_u64().unwrap()).collect();
    let tokens = data.chunks(5).scan((0, 0), |at, token| {
        *at = if token[0] == 0 { (at.0, at.1 + token[1]) } else { (at.0 + token[0], token[1]) };
        Some((*at, token[4] & GHOST != 0))
    });
    let tokens: Vec<_> = tokens.collect();
    assert!(tokens.contains(&((1, 10), true)) && tokens.contains(&((2, 9), false)), "{tokens:?}");
}

#[test]
fn the_goal_is_shown_with_or_without_a_plug_in() {
    let folder = folder(&[("a.ml", ABS)]);
    let mut client = folder.client_with(json!({ "workspace": { "executeCommand": {} } }));
    let uri = folder.open(&mut client, "a.ml");
    let at = client.find(&uri, "x else").0;
    let goal = client.ask("refrain/goal", &uri, at);
    assert_eq!(goal["definition"], "abs");
    assert!(list(&goal["facts"]).contains(&json!("x < 0")), "{goal}");
    let actions = client.actions(&uri, range(at, at));
    client.request("workspace/executeCommand", list(&actions).last().unwrap().clone());
    assert_mentions(&client.received("window/showMessage")[0]["message"], "Known: x < 0");
}

#[test]
fn a_stub_is_offered_only_to_a_client_that_can_create_files() {
    let folder = folder(&[MANIFEST, INTERFACE]);
    let actions = |mut client: crate::Client| -> Value {
        let uri = folder.open(&mut client, INTERFACE.0);
        client.actions(&uri, client.range_of(&uri, "floor"))
    };
    let steps = &actions(folder.client())[0]["edit"]["documentChanges"];
    assert_eq!(steps[0], json!({ "kind": "create", "uri": folder.uri("clamp.ml") }));
    assert_mentions(&steps[1]["edits"][0]["newText"], "let floor");
    let literals_alone = json!({ "textDocument": { "codeAction": action_literals() } });
    assert_eq!(actions(folder.client_with(literals_alone)), json!([]));
}
