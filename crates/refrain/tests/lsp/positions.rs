//! Lines and columns, in each encoding and with each kind of line end.

use serde_json::{Value, json};

use crate::client::{Client, Position, range};
use crate::{editing, ends, folder};

fn change(client: &mut Client, uri: &str, changes: Value) {
    let document = json!({ "uri": uri, "version": 2 });
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
}

fn only_error(client: &mut Client, uri: &str) -> (Position, Position) {
    client.settle(uri);
    assert_eq!(client.diagnostics(uri).len(), 1, "{:?}", client.diagnostics(uri));
    ends(&client.diagnostics(uri)[0]["range"])
}

#[test]
fn columns_count_the_units_that_were_agreed() {
    let folder = folder(&[]);
    for (encoding, width) in [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)] {
        for line_end in ["\n", "\r\n", "\r"] {
            let mut client =
                folder.client_with(json!({ "general": { "positionEncodings": [encoding] } }));
            let uri = folder.uri("a.ml");
            client.open(
                &uri,
                &format!("let one = 1 (* é😀 *){line_end}let s = (\"é😀\", onee){line_end}"),
            );
            let start = "let s = (\"\", ".len() + width;
            assert_eq!(only_error(&mut client, &uri), ((1, start), (1, start + 4)));

            change(
                &mut client,
                &uri,
                json!([{ "range": range((1, start + 3), (1, start + 4)), "text": "" }]),
            );
            let found = client.ask("textDocument/definition", &uri, (1, start));
            assert_eq!(found[0]["range"], range((0, 4), (0, 7)));
            client.settle(&uri);
            assert!(client.diagnostics(&uri).is_empty());
        }
    }
}

#[test]
fn a_byte_order_mark_takes_a_column_only_if_the_editor_has_it() {
    let (_folder, mut client, uri) = editing("\u{feff}let a = b\n");
    assert_eq!(only_error(&mut client, &uri), ((0, 9), (0, 10)));
    assert_eq!(client.ask("textDocument/hover", &uri, (0, 5))["range"], range((0, 5), (0, 6)));
    client.replace(&uri, "\u{feff}", "");
    assert_eq!(only_error(&mut client, &uri), ((0, 8), (0, 9)));
}

#[test]
fn a_position_out_of_range_means_the_nearest_end() {
    let (_folder, mut client, uri) = editing("let a = 1\r\nlet b = 2");
    let insert = |at, text| json!({ "range": range(at, at), "text": text });
    change(&mut client, &uri, json!([insert((0, 99), " + 1"), insert((99, 0), " + c")]));
    assert_eq!(only_error(&mut client, &uri), ((1, 12), (1, 13)));
    assert_eq!(client.ask("textDocument/hover", &uri, (4_000_000_000, 4_000_000_000)), Value::Null);
}

#[test]
fn a_change_with_no_range_replaces_everything() {
    let (_folder, mut client, uri) = editing("let a = 1\n");
    change(&mut client, &uri, json!([{ "text": "\n\nlet b = a\n" }]));
    assert_eq!(only_error(&mut client, &uri), ((2, 8), (2, 9)));
}
