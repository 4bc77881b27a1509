//! What a rename changes, and when it is refused.

use refrain_driver::Analysis;
use refrain_ide::{Place, apply, prepare_rename, rename};

use crate::fixture::check;

/// The files that change, or the reason that none does.
fn to(new: &str) -> impl Fn(&Analysis, Place) -> String {
    move |analysis, at| match rename(analysis, at, new) {
        Ok(edits) => apply(analysis, &edits).into_iter().map(|(_, text)| text).collect(),
        Err(refusal) => refusal.to_string(),
    }
}

#[test]
fn predicates_interfaces_and_lemmas_follow() {
    check(
        to("z"),
        &[
            (
                "let f ($0x : int) : {r : int | r = x} = x",
                "let f (z : int) : {r : int | r = z} = z",
            ),
            (
                "--- a.mli\nval f : int\n--- a.ml\nlet f = 1\n--- b.ml\nlet y = A.$0f",
                "val z : int\nlet z = 1\nlet y = A.z",
            ),
            (
                "let[@def] $0f x = x\nlet y = ghost_ (f_def 1)",
                "let[@def] z x = x\nlet y = ghost_ (z_def 1)",
            ),
            (
                "let[@def] f x = x\nlet y = ghost_ (f_d$0ef 1)",
                "let[@def] z x = x\nlet y = ghost_ (z_def 1)",
            ),
            (
                "type t = { $0a : int; b : {v : int | v > a} }",
                "type t = { z : int; b : {v : int | v > z} }",
            ),
            (
                "type t = { a : int; b : {v : int | v > $0a} }\nlet f r = r.a",
                "type t = { z : int; b : {v : int | v > z} }\nlet f r = r.z",
            ),
            ("let f = function (0, $0x) | (x, _) -> x", "let f = function (0, z) | (z, _) -> z"),
            ("let f (x : $0'a) : 'a = x", "let f (x : 'z) : 'z = x"),
            (
                "let f $0x =\n  let y = x in\n  match x with",
                "let f z =\n  let y = z in\n  match z with",
            ),
        ],
    );
    check(
        to("Z"),
        &[
            (
                "module $0M = struct let x = 1 end\nopen M\nlet y = M.x",
                "module Z = struct let x = 1 end\nopen Z\nlet y = Z.x",
            ),
            (
                "--- a.mli\ntype t = A\n--- a.ml\ntype t = A\nlet x = $0A",
                "type t = Z\ntype t = Z\nlet x = Z",
            ),
        ],
    );
}

#[test]
fn puns_are_written_out() {
    check(
        to("z"),
        &[
            (
                "type t = { $0a : int }\nlet f { a } = { a }",
                "type t = { z : int }\nlet f { z = a } = { z = a }",
            ),
            (
                "type t = { a : int }\nlet f { $0a } = { a }",
                "type t = { a : int }\nlet f { a = z } = { a = z }",
            ),
            ("let f ~a = $0a + 1\nlet g a = f ~a", "let f ~a:z = z + 1\nlet g a = f ~a"),
            ("let f ~a = a + 1\nlet g $0a = f ~a", "let f ~a = a + 1\nlet g z = f ~a:z"),
            ("let f ?(a = 1) () = $0a", "let f ?a:(z = 1) () = z"),
            (
                "let f ~(a : int) = a\nlet g a = f ~a + f ~$0a:1",
                "let f ~z:(a : int) = a\nlet g a = f ~z:a + f ~z:1",
            ),
            (
                "--- a.mli\nval f : $0a:int -> int\n--- a.ml\nlet f ~a = a",
                "val f : z:int -> int\nlet f ~z:a = a",
            ),
        ],
    );
}

#[test]
fn refusals_give_their_reason() {
    let taken = "`z` is taken: the name at main.ml:2 would change its meaning.";
    check(
        to("z"),
        &[
            ("let f $0x z =\n  x + z", taken),
            ("let z = 1\nlet f $0x = x + z", taken),
            ("let $0x = 1\nlet y = z", taken),
            (
                "let f (x : $0'a)\n  (y : 'z) = x",
                "`'z` is taken: the name at main.ml:2 would change its meaning.",
            ),
            ("let $0x = 1\nlet z () = 2", "`z` is already declared at main.ml:2."),
            (
                "let y = $0succ 1",
                "`succ` belongs to the standard library, so it cannot be renamed.",
            ),
            (
                "module S = Set.Make (struct type t = int let $0compare = Int.compare end)",
                "A signature of the standard library needs the name `compare`.",
            ),
            (
                "--- a.ml\nlet a = 1\n--- b.ml\nlet b = $0A.a",
                "The module `A` is named after its file. Rename the file.",
            ),
            (
                "let ( $0+! ) a b = a + b",
                "`+!` is an operator, and another name could group its uses differently.",
            ),
            ("let y = $01", "There is no name to rename here."),
        ],
    );
    check(to("succ"), &[("let f $0x =\n  succ x", &taken.replace("`z`", "`succ`"))]);
    for new in ["Z", "match", "a b", "", "1x", "_", " z"] {
        let expected = format!(
            "`{new}` cannot be used: the name must be one word that starts with a lower-case \
             letter and is not a keyword."
        );
        check(to(new), &[("let $0x = 1", &expected)]);
    }
}

#[test]
fn a_rename_that_would_break_the_program_is_refused() {
    let text = "let f ~a = a + 1\nlet g = f\nlet y = f ~$0a:1 + g ~a:2";
    let start = |analysis: &Analysis, at| to("z")(analysis, at).split(": ").next().unwrap().into();
    check(start, &[(text, "The new name would cause an error at main.ml:3")]);
}

#[test]
fn the_old_name_is_offered() {
    check(
        |analysis, at| analysis.sources.text(prepare_rename(analysis, at).unwrap()).into(),
        &[("let été$0 = 1", "été"), ("let[@def] f x = x\nlet y = ghost_ ($0f_def 1)", "f")],
    );
}
