//! What is offered, and in what order.

use refrain_driver::Analysis;
use refrain_ide::{Place, completions};

use crate::fixture::{check, fixture};

fn first(count: usize) -> impl Fn(&Analysis, Place) -> String {
    move |analysis, at| {
        let items = completions(analysis, at).items.into_iter().take(count);
        items.map(|it| it.label).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn the_nearest_names_come_first() {
    check(
        first(3),
        &[
            ("let global = 1\nlet f x = let y = x in $0\nlet later = 2", "y x global"),
            ("let global = 1\nlet f x =\n  let y = x in\n  y + $0", "y x global"),
            ("let f xs =\n  match xs with\n  | x :: rest -> $0\n\nlet g = 1", "rest x xs"),
            ("let f (x : int) (y : int) : {r : int | r > $0} = x", "r y x"),
        ],
    );
    check(
        first(1),
        &[
            ("let f count =\n  let y = count + 1\n  cou$0", "count"),
            ("let f count = succ \"a\" + cou$0", "count"),
            ("type t = Leaf | Node\nlet f (x : t) = match x with No$0", "Node"),
            ("type tree = Leaf\nlet trunk = 1\nlet f (x : tr$0) = x", "tree"),
            ("type tree = Leaf\nlet trunk = 1\ntype u = int -> tr$0", "tree"),
            ("let x = Hasht$0", "Hashtbl"),
            ("open Hasht$0", "Hashtbl"),
            ("let x = gho$0", "ghost_"),
            ("let x = matc$0", "match"),
            ("let (f @ tot$0) x = x", "total"),
            ("let rec f x = f x [@@decr$0", "decreases"),
            ("let f x = x [@@raises $0", "nothing"),
            ("let f x = x [@@raises Not_f$0]", "Not_found"),
            ("let x = 1 (* pri$0 *)", ""),
            ("let x = \"pri$0\"", ""),
        ],
    );
}

#[test]
fn members_fields_and_labels() {
    check(
        first(9),
        &[
            ("module M = struct let a = 1 type t = int end\nlet x = M.$0", "a"),
            ("module M = struct let a = 1 type t = int end\nlet x : M.$0", "t"),
            (
                "--- a.mli\nval shown : int\n--- a.ml\nlet shown = 1\nlet hidden = 2\n--- b.ml\nlet x = A.$0\nlet y = 1",
                "shown",
            ),
            ("type p = { x : int; y : int }\ntype q = { z : p }\nlet f (r : p) = r.$0", "x y"),
            ("type p = { x : int; y : int }\ntype q = { z : p }\nlet f (r : q) = r.z.$0", "x y"),
            (
                "type p = { x : int; y : int }\ntype q = { z : p }\nlet f (r : q) = (r.z).y$0 + 1",
                "y",
            ),
            ("let f (n : int) = n.$0", ""),
            ("let f ~pos ~len ?(by = 1) () = pos + len + by\nlet x = f ~pos:1 ~$0", "len by"),
        ],
    );
    check(
        first(1),
        &[
            ("let x = Queue.is_e$0", "is_empty"),
            ("let x = 1 ) ) Queue.is_e$0", "is_empty"),
            ("type p = { width : int }\nlet f r = { r with wi$0", "width"),
        ],
    );
}

#[test]
fn items_have_types_and_docs() {
    let (analysis, at) = fixture("let x = List.si$0");
    let found = completions(&analysis, at);
    assert_eq!(analysis.sources.text(found.replace), "si");
    let size = found.items.iter().find(|it| it.label == "size").unwrap();
    assert_eq!(size.detail.as_deref(), Some("(xs : 'a list) -> {n : Bigint.t | n >= 0Z}"));
    assert_eq!(size.doc.as_deref(), Some("The exact length."));
}

#[test]
fn a_long_list_is_cut_and_says_so() {
    let many: String = (0..300).map(|n| format!("let value{n} = {n}\n")).collect();
    for (typed, is_incomplete) in [("valu", true), ("value29", false)] {
        let (analysis, at) = fixture(&format!("{many}let x = {typed}$0"));
        let found = completions(&analysis, at);
        assert_eq!((&*found.items[0].label, found.is_incomplete), ("value299", is_incomplete));
    }
}
