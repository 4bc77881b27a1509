//! Unsaved buffers over the disk, and the URIs of both.

use std::fs;

use serde_json::json;

use crate::{ABS, MANIFEST, assert_mentions, column, folder};

const LIMIT: (&str, &str) = ("limit.ml", "let limit : {n : int | n > 5} = 9\n");
const USER: (&str, &str) = ("user.ml", "let size : {n : int | n > 5} = Limit.limit\n");

#[test]
fn an_unsaved_edit_breaks_a_closed_file_until_it_is_discarded() {
    let folder = folder(&[MANIFEST, LIMIT, USER, ("other.ml", "")]);
    let (mut client, user) = (folder.client(), folder.uri("user.ml"));
    let [other, limit] = ["other.ml", "limit.ml"].map(|it| folder.open(&mut client, it));
    client.replace(&limit, "let limit", "let bound");
    client.settle(&limit);
    assert_mentions(&client.diagnostics(&user)[0]["message"], "limit");
    client.close(&limit);
    client.settle(&other);
    assert!(client.diagnostics(&user).is_empty());
}

#[test]
fn an_edit_sends_other_open_files_back_to_checking() {
    let folder = folder(&[MANIFEST, LIMIT, USER]);
    let mut client = folder.client();
    let [user, limit] = ["user.ml", "limit.ml"].map(|it| folder.open(&mut client, it));
    client.settle(&user);
    assert_eq!(client.verdict(&user, "size"), "proved");
    client.log.clear();
    client.replace(&limit, "n > 5} = 9", "n > 0} = 1");
    client.settle(&user);
    assert_eq!(client.verdict(&user, "size"), "refuted");
    let first = client.received("refrain/status").into_iter().find(|it| it["uri"] == user).unwrap();
    assert_eq!(column(&first["definitions"], "status"), ["checking"]);
}

#[test]
fn a_module_need_not_have_been_saved() {
    let folder = folder(&[MANIFEST, USER]);
    let mut client = folder.client();
    let user = folder.open(&mut client, "user.ml");
    assert_eq!(client.verdict(&user, "size"), "invalid");
    client.open(&folder.uri(LIMIT.0), LIMIT.1);
    client.settle(&user);
    assert_eq!(client.verdict(&user, "size"), "proved");
}

#[test]
fn changes_on_disk_are_followed() {
    let folder = folder(&[MANIFEST, LIMIT, USER]);
    let watching = json!({ "didChangeWatchedFiles": { "dynamicRegistration": true } });
    let mut client = folder.client_with(json!({ "workspace": watching }));
    let user = folder.open(&mut client, "user.ml");
    assert_eq!(client.verdict(&user, "size"), "proved");
    assert_eq!(client.received("client/registerCapability").len(), 1);
    let mut write = |name, text| {
        folder.write(name, text);
        let changes = json!([{ "uri": folder.uri(name), "type": 2 }]);
        client.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
        client.settle(&user);
        ["user.ml", "refrain.toml"].map(|it| client.diagnostics(&folder.uri(it)).len())
    };
    assert_eq!(write("limit.ml", ""), [1, 0]);
    assert_eq!(write("refrain.toml", "version = 1\nsorces = []\n"), [0, 1]);
    assert_eq!(write(MANIFEST.0, MANIFEST.1), [1, 0]);
    assert_eq!(write(LIMIT.0, LIMIT.1), [0, 0]);
}

#[test]
fn closing_the_last_file_takes_a_project_s_errors_away() {
    let folder = folder(&[
        ("one/refrain.toml", ""),
        ("one/a.ml", ABS),
        ("one/b.ml", ABS),
        ("two/a.ml", ABS),
    ]);
    let mut client = folder.client();
    let [one, two] = ["one/a.ml", "two/a.ml"].map(|it| folder.open(&mut client, it));
    let files = [one.clone(), folder.uri("one/b.ml"), two.clone()];
    client.settle(&one);
    client.settle(&two);
    assert_eq!(files.each_ref().map(|it| client.diagnostics(it).len()), [1, 1, 1]);
    client.close(&one);
    client.settle(&two);
    assert_eq!(files.each_ref().map(|it| client.diagnostics(it).len()), [0, 0, 1]);
}

#[test]
fn untitled_buffers_are_checked_apart() {
    let folder = folder(&[]);
    let mut client = folder.client();
    client.open("untitled:Untitled-1", ABS);
    client.open("untitled:Untitled-2", "let abs = 1\n");
    assert_eq!(client.verdict("untitled:Untitled-1", "abs"), "refuted");
    assert_eq!(client.verdict("untitled:Untitled-2", "abs"), "proved");
}

#[cfg(unix)]
#[test]
fn files_are_named_through_the_link_that_the_editor_used() {
    let folder =
        folder(&[("real/refrain.toml", ""), ("real/limit.ml", LIMIT.1), ("real/user.ml", USER.1)]);
    std::os::unix::fs::symlink(folder.path("real"), folder.path("été 100%")).unwrap();
    let mut client = folder.client();
    let user = folder.open(&mut client, "été 100%/user.ml");
    assert_eq!(client.verdict(&user, "size"), "proved");
    let found = client.ask_at("definition", &user, "limit");
    assert_eq!(found[0]["uri"], folder.uri("été 100%/limit.ml"));
}

#[test]
fn the_library_is_read_from_copies() {
    let folder = folder(&[("a.ml", "let n = List.length [1]\n")]);
    let mut client = folder.client();
    let uri = folder.open(&mut client, "a.ml");
    let found = client.ask_at("definition", &uri, "length");
    let name = format!(".cache/refrain/library/{}/stdlib/list_base.ml", env!("CARGO_PKG_VERSION"));
    assert!(fs::metadata(folder.path(&name)).unwrap().permissions().readonly());
    let copy = folder.open(&mut client, &name);
    assert_eq!(found[0]["uri"], copy);
    let hover = client.ask("textDocument/hover", &copy, crate::ends(&found[0]["range"]).0);
    assert_mentions(&hover["contents"]["value"], "length");
    client.settle(&copy);
    assert!(client.diagnostics(&copy).is_empty());
}

#[test]
fn a_file_that_is_opened_again_is_told_of_again() {
    let folder = folder(&[MANIFEST, LIMIT, USER]);
    let mut client = folder.client();
    let [_, user] = ["limit.ml", "user.ml"].map(|it| folder.open(&mut client, it));
    client.settle(&user);
    client.close(&user);
    folder.open(&mut client, "user.ml");
    client.settle(&user);
    assert_eq!(client.status(&user, "size"), Some("proved"));
}

#[test]
fn a_uri_may_lack_its_escapes() {
    let folder = folder(&[]);
    let (mut client, uri) = (folder.client(), format!("{}/[é] x/a.ml", folder.uri("b")));
    client.open(&uri, ABS);
    client.settle(&uri);
    assert_eq!(client.codes(&folder.uri("b/[é] x/a.ml")), ["R0401"]);
}

#[test]
fn a_change_on_disk_is_found_though_nobody_tells_of_it() {
    let folder = folder(&[MANIFEST, LIMIT, USER]);
    let mut client = folder.client();
    let user = folder.open(&mut client, "user.ml");
    client.settle(&user);
    assert_eq!(client.status(&user, "size"), Some("proved"));
    folder.write("limit.ml", "");
    while client.status(&user, "size") != Some("invalid") {
        client.receive();
    }
}

#[test]
fn tokens_are_refreshed_only_for_a_change_in_another_file() {
    let folder = folder(&[MANIFEST, LIMIT, USER]);
    let abilities = json!({ "workspace": { "semanticTokens": { "refreshSupport": true } } });
    let mut client = folder.client_with(abilities);
    for (name, refreshes) in [("user.ml", 0), ("limit.ml", 1)] {
        let uri = folder.open(&mut client, name);
        client.settle(&uri);
        client.replace(&uri, "let", "let new_name = 1 let");
        client.settle(&uri);
        assert_eq!(client.received("workspace/semanticTokens/refresh").len(), refreshes);
    }
}

#[test]
fn an_open_file_that_the_project_leaves_out_does_not_restart_its_check() {
    let folder = folder(&[MANIFEST, LIMIT, ("_build/abs.ml", ABS)]);
    let mut client = folder.client();
    let files = ["limit.ml", "_build/abs.ml"].map(|it| folder.open(&mut client, it));
    files.iter().for_each(|it| _ = client.settle(it));
    client.log.clear();
    client.notify("textDocument/didSave", json!({ "textDocument": { "uri": files[0] } }));
    files.iter().for_each(|it| _ = client.settle(it));
    assert_eq!(client.received("refrain/status").len(), 0);
}
