//! Whichever word of a program is wrong, what has an error is broken and the index stays truthful.

use refrain_diagnostics::FileId;
use refrain_ir::{ExprKind, Node};

use crate::{accepted, typed};

const PROGRAM: &str = "
type 'a tree = Leaf | Node of { left : 'a tree ; mutable item : 'a }
module type S = sig val least : { n : int | n >= 0 } end
let[@def] rec size ( t : 'a tree ) : { n : int | n >= 0 } =
  match t with Leaf -> 0 | Node { left ; _ } -> 1 + size left
let scale ?( by = 2 ) ~to_ ( a , b ) =
  let module M = struct let total = a + b end in
  let mutable sum = M.total in
  for i = 1 to to_ do sum <- sum * by done ;
  ( assume_ sum : { n : int | n > 0 } ) |> fun ( s : int ) -> [ s ]
";

fn check_damaged(text: &str) {
    let typed = typed(text);
    for (id, definition) in typed.program.definitions().filter(|(_, it)| !it.library) {
        let is_hole = |node| matches!(node, Node::Expr(it) if matches!(typed.program[it].kind, ExprKind::Error));
        let has_hole = typed.program.descendants(Node::Definition(id)).any(is_hole);
        assert!(!has_hole || (definition.broken && !typed.errors.is_empty()), "{text}");
    }
    for occurrence in typed.index.occurrences(FileId(0)) {
        let Some(declaration) = occurrence.declaration.filter(|it| it.file == FileId(0)) else {
            continue;
        };
        let [name, declared] = [occurrence.span, declaration].map(|it| typed.sources.text(it));
        assert!(name == declared || name == format!("{declared}_def"), "{name}: {text}");
    }
}

#[test]
fn any_word_may_be_wrong() {
    accepted(PROGRAM);
    let words: Vec<_> = PROGRAM.split(' ').collect();
    for at in (0..words.len()).filter(|&at| !words[at].is_empty()) {
        let mut damaged = words.clone();
        damaged[at] = ["oops", "", "true"][at % 3];
        check_damaged(&damaged.join(" "));
    }
}

#[test]
fn a_coercion_from_a_faulty_private_abbreviation_gives_one_error() {
    for (right_hand_side, code) in [("oops", "R0201"), ("t", "R0252")] {
        let text = format!(
            "module F (M : sig type t = private {right_hand_side} val x : t end) =
               struct let y = (M.x :> int) end"
        );
        assert_eq!(typed(&text).codes(), code);
    }
}
