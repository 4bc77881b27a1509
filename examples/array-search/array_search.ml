(* Binary search. An index that it gives holds the key, and [None] means that no index does.
   It also ends, reads within bounds, and computes a midpoint that cannot wrap. *)

open Iarray

(* The specification. *)

type sorted =
  {a : int iarray | forall_ (i : int) (j : int) ->
     0 <= i && i <= j && j < length a ==> get a i <= get a j}

let is_absent (a : int iarray) (key : int) (lo : int) (hi : int) : bool @ ghost =
  ghost_ (forall_ (i : int) -> 0 <= i && i < length a && lo <= i && i < hi ==> get a i <> key)

let is_answer (a : int iarray) (key : int) (lo : int) (hi : int) (answer : int option) : bool @ ghost =
  ghost_ (match answer with
    | Some i -> 0 <= i && i < length a && get a i = key
    | None -> is_absent a key lo hi)

(* The code. It needs no lemma, and no measure. *)

let rec (search_between @ total) (a : sorted) (key : int) (lo : {l : int | 0 <= l})
    (hi : {h : int | lo <= h && h <= length a}) : {r : int option | is_answer a key lo hi r} =
  if lo = hi then None
  else
    let mid = lo + (hi - lo) / 2 in
    if get a mid < key then search_between a key (mid + 1) hi
    else if key < get a mid then search_between a key lo mid
    else Some mid

let (search @ total) (a : sorted) (key : int) : {r : int option | is_answer a key 0 (length a) r} =
  search_between a key 0 (length a)

let primes : sorted = [: 2; 3; 5; 7; 11; 13 :]

let report key =
  match search primes key with
  | Some i -> Printf.printf "%d is at index %d\n" key i
  | None -> Printf.printf "%d is absent\n" key

let () = List.iter report [2; 9; 11; 14]
