//! Types, declarations and doc comments under the cursor.

use refrain_driver::Analysis;
use refrain_ide::{Place, hover};

use crate::fixture::check;

fn code(analysis: &Analysis, at: Place) -> String {
    hover(analysis, at).map(|it| it.code).unwrap_or_default()
}

fn doc(analysis: &Analysis, at: Place) -> String {
    hover(analysis, at).and_then(|it| it.doc).unwrap_or_default()
}

#[test]
fn values_have_their_refined_types() {
    check(
        code,
        &[
            (
                "let (f @ total) (x : int) : {r : int | r >= x} = x\nlet y = $0f 1",
                "val f : (x : int) -> {r : int | r >= x} @@ total",
            ),
            ("let f (x : {n : int | n > 0}) = x$0 + 1", "val x : {n : int | n > 0}"),
            ("let f (x : {n : int | $0n > 0}) = x", "val n : int"),
            ("let $0f g x = g (x + 1) + 1", "val f : (int -> int) -> int -> int @@ total"),
            ("let rec $0f n = if n > 0 then f (n - 1) else print_int n", "val f : int -> unit"),
            (
                "let rec f = function [] -> () | _ :: r -> print_int 1; f r\nlet y = $0f [1]",
                "val f : 'a list -> unit",
            ),
            ("let $0f x = print_int x", "val f : int -> unit"),
            ("let f (g : int @ ghost) = ghost_ $0g", "val g : int @@ ghost"),
            (
                "let $0f ~len ?(by = 1) () = print_int (len + by)",
                "val f : len:int -> ?by:int -> unit -> unit",
            ),
            ("let f ~len = len + 1\nlet y = f ~l$0en:1", "len:int"),
            ("let f xs = match xs with [] -> 0 | _ :: $0rest -> List.hd xs", "val rest : int list"),
            (
                "let y = List.$0hd [1]",
                "val hd : (xs : 'a list) -> 'a\n[@@raises Failure _ -> is_empty xs]",
            ),
            ("let y = 1 $0+ 2", "val ( + ) : int -> int -> int"),
            (
                "let[@def] f x = x + 1\nlet y = ghost_ ($0f_def 1)",
                "val f_def : (x : int) -> {u : unit | f x === (x + 1)} @@ total",
            ),
            ("let y = (1, $0\"é\")", "string"),
            ("let y = 1 (* $0y *)", ""),
            ("let y = 1 + $0unknown", ""),
        ],
    );
}

#[test]
fn modes_and_kinds_are_shown_whether_written_or_inferred() {
    const EAT: &str = "let eat (xs : int list @ unique) = print_int (List.length xs)\n";
    let fork = "let $0both f = fst (Vox_parallel.fork_join (fun () -> f 1 + 1) (fun () -> 2))";
    check(
        code,
        &[
            (&format!("{EAT}let y = $0eat [1]"), "val eat : int list @ unique -> unit"),
            (
                &format!("{EAT}let $0f n xs = eat xs; [n + 1]"),
                "val f : int -> int list @ unique -> int list @ unique",
            ),
            (&format!("{EAT}let $0f xs = eat [1]; 1 :: xs"), "val f : int list -> int list"),
            (fork, "val both : (int -> int) @ portable -> int"),
            (
                "let keep (x : ('a : immediate)) = print_int 1\nlet $0f x = keep x",
                "val f : ('a : immediate). 'a -> unit",
            ),
        ],
    );
    let is_bound = |analysis: &Analysis, at| doc(analysis, at).contains("Not portable").to_string();
    check(
        is_bound,
        &[
            (&format!("{EAT}let r = ref 0\nlet $0f () = incr r"), "true"),
            (&format!("{EAT}let $0f () = incr (ref 0)"), "false"),
        ],
    );
}

#[test]
fn an_interface_gives_the_type_and_the_doc() {
    let interface =
        "--- a.mli\n(** Never less. *)\nval f : (x : int) -> {r : int | r >= x} @@ total\n";
    let inside = format!("{interface}--- a.ml\nlet $0f x = x");
    let outside = format!("{interface}--- a.ml\nlet f x = x\n--- b.ml\nlet y = A.$0f 1");
    let expected = "val f : (x : int) -> {r : int | r >= x} @@ total";
    check(code, &[(&inside, expected), (&outside, expected)]);
    check(doc, &[(&inside, "Never less."), (&outside, "Never less.")]);
}

#[test]
fn other_names_show_their_declarations() {
    check(
        code,
        &[
            (
                "type 'a t = A | B of 'a * int | C\nlet x = $0B (1, 2)",
                "type 'a t = … | B of 'a * int | …",
            ),
            ("type t =\n  | A\n  | B\nlet x : $0t = A", "type t =\n  | A\n  | B"),
            (
                "type t = { mutable n : {v : int | v > 0} }\nlet f r = r.$0n",
                "mutable n : {v : int | v > 0}",
            ),
            ("exception E of int\nlet f () = raise ($0E 1)", "exception E of int"),
            ("let x = $0Some 1", "Some of 'a"),
            ("let x : $0int = 1", "type int"),
            ("module M = struct\n  let x = 1\nend\nlet y = $0M.x", "module M = struct … end"),
            ("let y = $0List.length []", "module List"),
        ],
    );
}

#[test]
fn each_doc_comment_has_one_owner() {
    check(
        doc,
        &[
            ("(** Is [x.(0)] < [[]]. *)\nlet $0a = 1", "Is `x.(0)` \\< `[]`."),
            ("(** Not &lt;, nor [a && b]. *)\nlet $0a = 1", "Not \\&lt;, nor `a && b`."),
            ("(** One.\r\n    Two. *)\r\nlet $0a = 1", "One.\nTwo."),
            ("(* Plain. *)\nlet $0a = 1", ""),
            ("(** Of the file. *)\n\nlet $0a = 1", ""),
            ("let $0a = 1\n(** Of b. *)\nlet b = 2", ""),
            ("let $0a = 1\n(** Of a. *)\n\nlet b = 2", "Of a."),
            ("type t = A (** Of A. *)\n | $0B (** Of B. *)", "Of B."),
            ("type t = {\n  a : int; (** Of a. *)\n  $0b : int }", ""),
            ("(** Of t. *)\ntype $0t = A", "Of t."),
            ("(** Of E. *)\nexception $0E", "Of E."),
            ("let y = $0abs 1", "`abs min_int` is `min_int`."),
            ("let id x = x\nlet y = $0id 1", "Here: `int -> int`"),
            ("--- a.ml\n(** Of the file. *)\n\nlet a = 1\n--- b.ml\nlet b = $0A.a", "Of the file."),
        ],
    );
}

#[test]
fn half_written_code_has_types() {
    check(
        code,
        &[
            ("let f (x : int) =\n  let y = x + 1\n  $0y\n\nlet g = 1", "val y : int"),
            (
                "let f (xs : int list) =\n  match xs with\n  | $0x :: _ ->\n\nlet g = 1",
                "val x : int",
            ),
            ("let f (x : int) = let y = succ \"a\" in $0y + x", "val y : int"),
        ],
    );
}

#[test]
fn a_function_with_no_claim_shows_what_it_may_raise() {
    check(
        doc,
        &[
            ("let $0f xs n = List.hd xs / n", "May raise: `Division_by_zero`, `Failure`."),
            ("let $0f xs = try List.hd xs with Failure _ -> 0", "May raise: nothing."),
            ("let $0f (hook : (unit -> unit) ref) = !hook ()", "May raise: any exception."),
            ("let $0f n = 1 / n [@@raises Division_by_zero]", ""),
            ("let $0f n = n + 1", ""),
        ],
    );
}
