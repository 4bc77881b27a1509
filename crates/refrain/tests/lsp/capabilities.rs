//! A client gets only what it has said that it understands.

use serde_json::{Value, json};

use crate::client::Client;
use crate::{ABS, Folder, action_literals, column, folder, list};

/// Opens `a.ml` in a client that has these capabilities for documents.
fn open_with(folder: &Folder, abilities: Value) -> (Client, String) {
    let workspace = json!({ "executeCommand": {} });
    let mut client =
        folder.client_with(json!({ "textDocument": abilities, "workspace": workspace }));
    let uri = folder.open(&mut client, "a.ml");
    (client, uri)
}

#[test]
fn a_provider_has_options_only_if_the_client_reads_them() {
    let folder = folder(&[]);
    let rich = json!({ "rename": { "prepareSupport": true }, "codeAction": action_literals() });
    for (abilities, has_options) in [(json!({}), false), (rich, true)] {
        let params = json!({ "capabilities": { "textDocument": abilities } });
        let greeting = Client::spawn(&folder.path(".cache")).request("initialize", params);
        for provider in ["renameProvider", "codeActionProvider"] {
            let provider = &greeting["capabilities"][provider];
            assert!(
                if has_options { provider.is_object() } else { provider == true },
                "{provider}"
            );
        }
    }
}

#[test]
fn actions_are_commands_unless_the_client_takes_literals() {
    let folder = folder(&[("a.ml", ABS)]);
    let (mut client, uri) = open_with(&folder, json!({}));
    let at = client.range_of(&uri, "x else");
    assert_eq!(column(&client.actions(&uri, at.clone()), "command"), ["refrain.describeGoal"]);

    let (mut client, uri) = open_with(&folder, json!({ "codeAction": action_literals() }));
    for (only, kinds) in [("source", &["source"][..]), ("sour", &[])] {
        let context = json!({ "diagnostics": [], "only": [only] });
        let params = json!({ "textDocument": { "uri": uri }, "range": at, "context": context });
        assert_eq!(column(&client.request("textDocument/codeAction", params), "kind"), kinds);
    }
}

#[test]
fn the_first_format_is_the_preferred_one() {
    let folder = folder(&[("a.ml", "let one = 1\n")]);
    for formats in [["plaintext", "markdown"], ["markdown", "plaintext"]] {
        let (mut client, uri) =
            open_with(&folder, json!({ "hover": { "contentFormat": formats } }));
        assert_eq!(client.ask_at("hover", &uri, "one")["contents"]["kind"], formats[0]);
    }
}

#[test]
fn documentation_is_a_string_unless_the_client_takes_markup() {
    let folder = folder(&[("a.ml", "(** One. *)\nlet one = 1\nlet two = on\n")]);
    let (mut client, uri) = open_with(&folder, json!({}));
    let found = client.ask("textDocument/completion", &uri, (2, 12));
    assert_eq!(found["items"][0]["documentation"], "One.");
}

#[test]
fn no_parameter_is_active_after_the_last() {
    let folder = folder(&[("a.ml", "let a = succ 1 \n")]);
    for (can_tell, active) in [(true, Some(&Value::Null)), (false, None)] {
        let help = json!({ "signatureInformation": { "noActiveParameterSupport": can_tell } });
        let (mut client, uri) = open_with(&folder, json!({ "signatureHelp": help }));
        let help = client.ask("textDocument/signatureHelp", &uri, (0, 15));
        assert_eq!((list(&help["signatures"]).len(), help.get("activeParameter")), (1, active));
    }
}
