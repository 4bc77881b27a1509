(* Finitely many symbols that stand for all. *)

open List_spec

let rec mem (c : int) labels : {b : bool | b = member c labels} =
  match labels with [] -> false | label :: rest -> label = c || mem c rest

(* Counts up, and wraps round as far as -1. *)
let[@opaque] rec (unused_from @ total) (c : int) labels
    : {r : int | member r labels ==> forall_ d -> max_int - d <= max_int - c ==> member d labels} =
  if c <> -1 && mem c labels then unused_from (c + 1) labels else c
[@@decreases max_int - c]

(** A symbol that is not among [labels], unless every [int] is. *)
let other labels = unused_from 0 labels

(** The symbols of [labels], and one for all the rest. *)
let letters labels = other labels :: labels
