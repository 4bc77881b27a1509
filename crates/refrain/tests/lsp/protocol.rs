//! The life cycle, and messages that are wrong.

use serde_json::{Value, json};

use crate::client::{Client, place};
use crate::{ABS, assert_mentions, editing, folder};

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
    client.notify("textDocument/didChange", json!("nonsense"));
    client.close(&folder.uri("b.ml"));
    assert_mentions(&client.ask_at("hover", &uri, "abs")["contents"]["value"], "r >= 0");
    assert_eq!(client.received("window/logMessage").len(), 3);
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
