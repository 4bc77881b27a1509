//! The life cycle, and messages that are wrong.

use serde_json::{Value, json};

use crate::client::{Client, place, range};
use crate::{ABS, MANIFEST, assert_mentions, editing, folder};

fn error_code(client: &mut Client, method: &str, params: Value) -> Value {
    let id = client.post(method, params);
    client.response(id)["error"]["code"].clone()
}

#[test]
fn requests_belong_between_initialize_and_shutdown() {
    let folder = folder(&[]);
    let mut client = Client::spawn(&folder.path(".cache"));
    let (hover, at) = ("textDocument/hover", place(&folder.uri("a.ml"), (0, 0)));
    assert_eq!(error_code(&mut client, hover, at.clone()), -32002);
    assert_eq!(error_code(&mut client, "initialize", json!([])), -32602);
    let greeting = client.request("initialize", json!({ "capabilities": {} }));
    assert_eq!(greeting["capabilities"]["positionEncoding"], "utf-16");
    assert_eq!(error_code(&mut client, "initialize", json!({ "capabilities": {} })), -32600);
    assert_eq!(client.request(hover, at.clone()), Value::Null);
    assert_eq!(client.request("shutdown", Value::Null), Value::Null);
    assert_eq!(error_code(&mut client, hover, at), -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.hang_up(), 0);
}

#[test]
fn ending_without_shutdown_is_a_failure() {
    let folder = folder(&[]);
    assert_eq!(folder.client().hang_up(), 1);
    let mut client = folder.client();
    client.notify("exit", Value::Null);
    assert_eq!(client.hang_up(), 1);
}

#[test]
fn wrong_messages_are_reported_and_do_no_harm() {
    let (folder, mut client, uri) = editing(ABS);
    assert_eq!(error_code(&mut client, "textDocument/dance", json!({})), -32601);
    assert_eq!(error_code(&mut client, "textDocument/hover", json!({ "position": 3 })), -32602);
    client.notify("$/dance", json!({}));
    client.notify("$/cancelRequest", json!({ "id": "never sent" }));
    client.send("{ not JSON");
    client.send("{}");
    client.notify("textDocument/didChange", json!("nonsense"));
    client.close(&folder.uri("b.ml"));
    assert_mentions(&client.ask_at("hover", &uri, "abs")["contents"]["value"], "r >= 0");
    assert_eq!(client.received("window/logMessage").len(), 2);
    let unread = client.log.iter().filter(|it| it.get("id") == Some(&Value::Null));
    assert_eq!(Vec::from_iter(unread.map(|it| &it["error"]["code"])), [-32700, -32600]);
}

#[test]
fn an_edit_that_holds_half_a_character_is_not_lost() {
    let (_folder, mut client, uri) = editing("let a = 1\n");
    let params = json!({
        "textDocument": { "uri": uri, "version": 2 },
        "contentChanges": [{ "text": r"(* HALF WHOLE \ud83d *) let a = b" }],
    });
    let edit = json!({ "jsonrpc": "2.0", "method": "textDocument/didChange", "params": params });
    client.send(&edit.to_string().replace("HALF", r"\ud83d").replace("WHOLE", r"\ud83d\ude00"));
    client.settle(&uri);
    assert_eq!(client.diagnostics(&uri)[0]["range"], range((0, 26), (0, 27)));
}

#[test]
fn a_file_on_another_host_is_not_the_one_here() {
    let folder = folder(&[MANIFEST, ("limit.ml", "let most = 9\n")]);
    for (host, codes) in [("localhost", &[][..]), ("elsewhere", &["R0201"])] {
        let mut client = folder.client();
        let uri = folder.uri("a.ml").replace("file://", &format!("file://{host}"));
        client.open(&uri, "let a = Limit.most\n");
        client.settle(&uri);
        assert_eq!(client.codes(&uri), codes);
    }
}

#[test]
fn a_plug_in_can_turn_lenses_off() {
    let folder = folder(&[]);
    for is_on in [true, false] {
        let params =
            json!({ "capabilities": {}, "initializationOptions": { "statusLenses": is_on } });
        let greeting = Client::spawn(&folder.path(".cache")).request("initialize", params);
        assert_eq!(greeting["capabilities"]["codeLensProvider"].is_object(), is_on);
    }
}
