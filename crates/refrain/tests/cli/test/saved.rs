//! The file of failures: it is replayed first, and nothing in it is ever lost.

use std::fs;

use refrain_driver::FAILURES;

use super::{FALSE, TRUE, codes, outcomes};
use crate::{Project, column, project};

fn saved(project: &Project) -> String {
    fs::read_to_string(project.0.path().join(FAILURES)).unwrap()
}

#[test]
fn a_failure_is_replayed_first_and_outlives_its_fix() {
    let project = project(&[("a.ml", FALSE)]);
    project.tested("--no-save");
    assert!(!project.0.path().join(FAILURES).exists());
    let (first, text) = (project.tested(""), saved(&project));
    assert!(text.ends_with("\nversion 1\nA.halve: halve 1\n"));
    let again = project.tested("--seed 5");
    assert_eq!(again["diagnostics"], first["diagnostics"]);
    assert_eq!(column(&again["properties"], "cases"), [0]);
    for mended in [TRUE, "let halve (n : int) = n / 2\n"] {
        fs::write(project.0.path().join("a.ml"), mended).unwrap();
        let report = project.tested("");
        assert_eq!(outcomes(&report), ["passed"]);
        assert_eq!(report["properties"][0]["saved"], 1);
    }
    assert_eq!(saved(&project), text);
}

#[test]
fn version_1_is_read() {
    let source = "type shape = Square of int
      let area (Square n) ~(scale : int) : {r : int | r <> -70001} = assume_ (n * scale)
      module Inner = struct
        let twice (f : int -> int) (a : string array) : {r : int | r = 1} = assume_ (f (f 0))
      end
      let ( +! ) n (p : Bigint.t * char) : {r : int | r <> 123456} = assume_ n";
    let project = project(&[("shapes.ml", source), (FAILURES, include_str!("version_1.txt"))]);
    let report = project.tested("");
    assert_eq!(column(&report["properties"], "saved"), [1, 1, 1]);
    assert_eq!(report["diagnostics"][0]["counterexample"]["scale"], "-1");
}

#[test]
fn stale_lines_are_reported_and_kept() {
    let lines = "\u{feff}version 1\r\n# mine\r\nA.gone: gone 1\r\nA.pos: pos true\r\nA.pos: pos 0\r\n\
        A.pos: pos\r\nA.pos: pos 1 let x = 1\r\nA.pos: pos (Sys.remove \"a.ml\"; 1)\r\nB.f: f 1";
    let source = format!("{FALSE}let pos (n : {{n : int | n > 0}}) = n\n");
    let project = project(&[("a.ml", &*source), ("b.ml", ""), (FAILURES, lines)]);
    let expected = ["R0404", "R0295", "R0296", "R0297", "R0296", "R0296", "R0991"];
    assert_eq!(codes(&project.tested("a.ml")), expected);
    let added = lines.replace("gone 1\r\n", "gone 1\r\nA.halve: halve 1\r\n") + "\r\n";
    assert_eq!(saved(&project), added);
    assert!(project.0.path().join("a.ml").exists());
}

#[test]
fn a_damaged_or_newer_file_is_an_error_and_is_left_alone() {
    let files: [(&[u8], _); 4] = [
        (b"version 2\n", "R0891"),
        (b"A.halve: halve 3\n", "R0197"),
        (b"version 1\n<<<<<<< ours\n", "R0198"),
        (b"version 1\n\xff\n", "R0196"),
    ];
    for (contents, code) in files {
        let project = project(&[("a.ml", FALSE.as_bytes()), (FAILURES, contents)]);
        assert_eq!(codes(&project.tested("")), ["R0404", code]);
        assert_eq!(fs::read(project.0.path().join(FAILURES)).unwrap(), contents);
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let project = project(&[("a.ml", FALSE), (FAILURES, "version 1\n")]);
    let path = project.0.path().join(FAILURES);
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).unwrap();
    assert!(project.refrain("test").stdout.contains("Could not save 1 failing input"));
    assert_eq!(saved(&project), "version 1\n");
}

#[test]
fn runs_at_once_each_add_their_line() {
    let names = ["a.ml", "b.ml", "c.ml", "d.ml"];
    let project = project(&names.map(|name| (name, FALSE)));
    let runs = names.map(|name| project.command(&format!("test {name}")).spawn().unwrap());
    runs.into_iter().for_each(|run| _ = run.wait_with_output().unwrap());
    let lines = ["A", "B", "C", "D"].map(|module| format!("{module}.halve: halve 1\n"));
    assert!(saved(&project).ends_with(&lines.concat()));
}

#[test]
fn a_function_that_a_signature_hides_is_replayed() {
    let project = project(&[("a.ml", format!("module M : sig end = struct\n{FALSE}end\n"))]);
    assert_eq!(project.tested("")["diagnostics"], project.tested("")["diagnostics"]);
    assert!(saved(&project).ends_with("A.M.halve: M.halve 1\n"));
}
