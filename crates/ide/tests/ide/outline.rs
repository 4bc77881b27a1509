//! Symbols, and the tokens of a file.

use refrain_driver::Analysis;
use refrain_ide::{Place, Symbol, document_symbols, semantic_tokens, workspace_symbols};

use crate::fixture::check;

fn outline(symbols: &[Symbol]) -> String {
    let line = |it: &Symbol| {
        assert!(it.span.contains(it.name_span));
        let children = if it.children.is_empty() {
            String::new()
        } else {
            format!(" ({})", outline(&it.children))
        };
        format!("{:?} {}{children}", it.kind, it.name)
    };
    symbols.iter().map(line).collect::<Vec<_>>().join(", ")
}

fn ghosts(analysis: &Analysis, at: Place) -> String {
    let tokens = semantic_tokens(analysis, at.file).into_iter().filter(|it| it.is_ghost);
    tokens.map(|it| analysis.sources.text(it.span)).collect::<Vec<_>>().join(" ")
}

#[test]
fn symbols_nest() {
    check(
        |analysis, at| outline(&document_symbols(analysis, at.file)),
        &[
            (
                "type t = A | B of { n : int }\nexception E",
                "Type t (Constructor A, Constructor B (Field n)), Constructor E",
            ),
            (
                "module M : sig val f : int -> int end = struct let rec f x = let y = x in y end",
                "Module M (Function f)",
            ),
            (
                "module type S = sig val v : int end\nlet a, b = 1, 2\nlet () = ()",
                "ModuleType S (Variable v), Variable a, Variable b",
            ),
        ],
    );
}

#[test]
fn symbols_are_found_across_files() {
    let search = |analysis: &Analysis, _| {
        let found = workspace_symbols(analysis, "ins").into_iter();
        found.map(|(container, it)| format!("{container}.{} ", it.name)).collect()
    };
    let project =
        "--- a.ml\nlet begins = 1\nlet other = 2\n--- b.ml\nmodule M = struct let insert = 1 end";
    check(search, &[(project, "B.M.insert A.begins ")]);
}

#[test]
fn what_is_erased_is_ghost() {
    check(
        ghosts,
        &[
            ("let f x = ghost_ (succ x); x", "ghost_ ( succ x )"),
            ("let f x = prove_ (x = x + 0); x", "prove_ ( x = x + 0 )"),
            ("let f (x : {n : int | n > 0}) = x", "n > 0"),
            ("let f n = for[@invariant true] i = 0 to n do () done", "[@ invariant true ]"),
            ("let (l @ total) (x : int) : {u : unit | true} = ignore x", "true"),
            ("let p (x : int) : {u : unit | true} = print_int x", "true"),
            ("let f x = let g = ghost_ x in x", "g ghost_ x"),
            (
                "type t = { g : int @@ ghost; n : int }\nlet f r = { r with g = 1 }",
                "g : int @@ ghost g",
            ),
            ("let f x = ghost_ \"a\r\nb\"", "ghost_ \"a b\""),
        ],
    );
}

#[test]
fn names_have_kinds() {
    let kinds = |analysis: &Analysis, at: Place| {
        semantic_tokens(analysis, at.file).iter().map(|it| format!("{:?} ", it.kind)).collect()
    };
    let expected = "Function Parameter Type Constructor Module Function Parameter ";
    check(kinds, &[("let f (x : int) = Some (Int.abs x)", expected)]);
}
