(* Binary search. An index that it gives holds the key, and [None] means that no index does.
   It also ends, reads within bounds, and computes a midpoint that cannot wrap. *)

open Iarray

(* The specification. *)

let rec (sorted_from @ total) (a : int iarray) (i : {i : int | 0 <= i}) : bool =
  i >= length a - 1 || (get a i <= get a (i + 1) && sorted_from a (i + 1))
[@@decreases length a - i]

let rec (absent_from @ total) (a : int iarray) (key : int) (i : {i : int | 0 <= i}) : bool =
  i >= length a || (get a i <> key && absent_from a key (i + 1))
[@@decreases length a - i]

type sorted = {a : int iarray | sorted_from a 0}

let (is_answer @ total) (a : int iarray) (key : int) (answer : int option) : bool =
  match answer with
  | Some i -> 0 <= i && i < length a && get a i = key
  | None -> absent_from a key 0

(* The invariant: the key is too large for what lies before [lo], too small from [hi] on. *)

let (is_floor @ total) (a : int iarray) (key : int) (lo : int) : bool =
  lo = 0 || (0 < lo && lo <= length a && get a (lo - 1) < key)

let (is_ceiling @ total) (a : int iarray) (key : int) (hi : int) : bool =
  hi = length a || (0 <= hi && hi < length a && key < get a hi)

(* Two lemmas. A recursive call is the induction hypothesis. *)

let rec (ordered @ total) (a : int iarray) (start : {s : int | 0 <= s && sorted_from a s})
    (i : {i : int | start <= i}) (j : {j : int | i <= j && j < length a})
    : {u : unit | get a i <= get a j} =
  if start < i then ordered a (start + 1) i j
  else if i < j then ordered a (i + 1) (i + 1) j
[@@decreases j - start]

let rec (absent_at_gap @ total) (a : sorted) (key : int)
    (gap : {g : int | is_floor a key g && is_ceiling a key g}) (i : {i : int | 0 <= i})
    : {u : unit | absent_from a key i} =
  if i < length a then begin
    if i < gap then ordered a 0 i (gap - 1) else ordered a 0 gap i;
    absent_at_gap a key gap (i + 1)
  end
[@@decreases length a - i]

(* The code. *)

let rec (search_between @ total) (a : sorted) (key : int) (lo : {l : int | is_floor a key l})
    (hi : {h : int | lo <= h && is_ceiling a key h}) : {r : int option | is_answer a key r} =
  if lo = hi then (ghost_ (absent_at_gap a key lo 0); None)
  else
    let mid = lo + (hi - lo) / 2 in
    if get a mid < key then search_between a key (mid + 1) hi
    else if key < get a mid then search_between a key lo mid
    else Some mid
[@@decreases hi - lo]

let (search @ total) (a : sorted) (key : int) : {r : int option | is_answer a key r} =
  search_between a key 0 (length a)

let primes : sorted = [: 2; 3; 5; 7; 11; 13 :]

let report key =
  match search primes key with
  | Some i -> Printf.printf "%d is at index %d\n" key i
  | None -> Printf.printf "%d is absent\n" key

let () = List.iter report [2; 9; 11; 14]
