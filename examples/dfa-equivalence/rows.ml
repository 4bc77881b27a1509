(* What comparison and reduction both need to know of a table. *)

open List_spec
open Table

let[@opaque] rec ids rows
    : {l : id list | List.size l = List.size rows
                     && forall_ s -> member s l = (find s rows <> None)} =
  match rows with [] -> [] | row :: rest -> row.id :: ids rest

let[@opaque] rec labels_of edges
    : {l : int list | forall_ c -> member c l || target c edges = None} =
  match edges with [] -> [] | (c, _) :: rest -> c :: labels_of rest

let[@opaque] labels t s
    : {l : int list | forall_ c d -> member c l || member d l || step t s c = step t s d} =
  match find s t.rows with Some row -> labels_of row.edges | None -> []

let rec (follow_stays @ total) t row edges c
    : {u : unit | has t row.default && valid_edges t edges
                  ==> has t (follow { row with edges } c)} =
  match edges with [] -> () | _ :: rest -> follow_stays t row rest c

let rec (row_stays @ total) t rows s c
    : {u : unit | valid_rows t rows && has t s ==> has t (step { t with rows } s c)} =
  match rows with [] -> () | row :: rest -> follow_stays t row row.edges c; row_stays t rest s c

let (step_stays @ total) t s c : {u : unit | valid t && has t s ==> has t (step t s c)} =
  row_stays t t.rows s c

let rec (run_stays @ total) t s word
    : {u : unit | valid t && has t s ==> member (run t s word) (ids t.rows)} =
  match word with [] -> () | c :: rest -> step_stays t s c; run_stays t (step t s c) rest
[@@auto]

let rec (run_append @ total) t s v w : {u : unit | run t s (v @ w) = run t (run t s v) w} =
  match v with [] -> () | c :: rest -> run_append t (step t s c) rest w
[@@auto]
