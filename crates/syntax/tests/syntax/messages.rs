//! Each error as the user sees it.

use insta::assert_snapshot;
use refrain_diagnostics::{Sources, render};

/// The reports for `programs`, each of which has exactly one error.
fn reports(programs: &[&str]) -> String {
    let report = |program: &&str| {
        let mut sources = Sources::default();
        let file = sources.add("a.ml", program);
        let (_, errors) = refrain_syntax::parse_implementation(file, program);
        assert_eq!(errors.len(), 1, "{program}\n{errors:?}");
        render(&errors[0], &sources, false)
    };
    programs.iter().map(report).collect::<Vec<_>>().join("\n")
}

#[test]
fn unbalanced() {
    assert_snapshot!(reports(&[
        "let f x = g (x + 1\nlet y = 2",
        "let f x = [g (x; 2]",
        "let f x = x ) + 1",
        "let f x =\n  let y = x + 1\n  y * 2\nlet z = 3",
        "let f x =\n  match x\n  | A -> 1",
        "let f x = if x 1 else 2",
        "module M = struct\n  let x = 1",
    ]));
}

#[test]
fn unexpected() {
    assert_snapshot!(reports(&[
        "let f x = match x with A ->\nlet y = 2",
        "let f x = x + * 2",
        "let f (x : ) = x",
        "let f x y",
        "let f = function -> 1",
        "let f = List.map fun x -> x",
        "type t = { x int }",
        "type T = int",
        "module m = M",
    ]));
}

#[test]
fn common_slips() {
    assert_snapshot!(reports(&[
        "let f x = x in\nlet y = 2",
        "let f x = print x;\nlet y = 2",
        "let f x = if x then a (); b () else c ()",
        "let method = 1",
        "val x : int",
        "let f x = ghost_ g x",
        "let t = Node left right",
        "let f x = x.:(0) <- 1",
        "let (a, b) c = 1",
        "let x = let mutable a, b = p in a",
        "let f = function 0Z -> 1",
        "let f = function 0 .. 9 -> 1",
        "let f = function -'a' -> 1",
        "type t := int",
        "let ( === ) = ( = )",
    ]));
}

#[test]
fn bad_text() {
    assert_snapshot!(reports(&[
        "let x = a → b",
        "let x = \"abc\nlet y = \"d\"",
        "let x = (*) 2 3",
        "(* a \" b *)\nlet x = 1",
        "let x = 12ab",
        "let x = 4611686018427387905",
        "let x = \"a\\300\"",
        "let x = 'é'",
    ]));
}

#[test]
fn attributes() {
    assert_snapshot!(reports(&[
        "let rec f n = f n [@@decrease n]",
        "type t = int [@@inductive]",
        "let f n = n [@@decreases n]",
        "let f n = (n [@invariant n > 0])",
        "let rec f n = f n [@@decreases]",
        "let[@def] f n = n [@@def]",
        "let f n = n [@@raises nothin]",
    ]));
}

#[test]
fn outside_the_language() {
    let deep = format!("let x = {}", "(".repeat(20_000));
    assert_snapshot!(reports(&["let x = lazy 1", "type t = [ `A ]", &deep]));
}
