(* Counterexamples that no small input shows. *)

let rec climbs (xs : int list) =
  match xs with
  | a :: (b :: _ as rest) -> a < b && b - a = 1000 && climbs rest
  | _ -> true

let rec is_longer (xs : int list) (n : int) =
  match xs with [] -> n < 0 | _ :: rest -> is_longer rest (n - 1)

(* The solver picks the elements of a list that is too long to enumerate. *)
(* expect: refuted *)
let (no_long_stair @ total) (xs : int list) : {u : unit | not (climbs xs && is_longer xs 18)} = ()

(* The same list, in a record. *)
type walk = { start : int; steps : int list }

(* expect: refuted *)
let (no_long_walk @ total) (w : walk) : {u : unit | not (climbs (w.start :: w.steps) && is_longer w.steps 14)} = ()

let rec (zigzags @ total) (a : int iarray) (i : {i : int | 0 <= i}) : bool =
  i >= Iarray.length a || (Iarray.get a i = 77 * (i mod 3) + i && zigzags a (i + 1))
[@@decreases Iarray.length a - i]

(* expect: refuted *)
let (no_long_zigzag @ total) (a : int iarray) : {u : unit | zigzags a 0 ==> Iarray.length a < 30} = ()

(* Random trees must have leaves of every kind. *)
type shape = Void | Dot of bool | Beside of shape * shape | Over of shape * shape

let rec ink s =
  match s with
  | Void -> 0
  | Dot filled -> if filled then 1 else 0
  | Beside (a, b) | Over (a, b) -> if ink a = 0 || ink b = 0 then 0 else ink a + ink b

(* expect: refuted *)
let (little_ink @ total) (s : shape) : {u : unit | ink s <> 7} = ()

(* A true claim has no counterexample of any length. *)
let (stairs_rise @ total) (a : int) (b : int) (xs : int list) : {u : unit | climbs (a :: b :: xs) ==> a < b} = ()
