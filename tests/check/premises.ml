(* A total function with a refined result is a claim about every argument, which no run confirms. *)

let used (x : int) (below : ((n : int) -> {u : unit | n < 0 || x <= n}) @ total) :
    {u : unit | x <= 0} =
  below 0

(* expect: unproved *)
let unused (x : int) (below : ((n : int) -> {u : unit | n < 0 || x <= n}) @ total) :
    {u : unit | x <= 0} =
  ()

type bound = { low : int; proof : (n : {n : int | n >= 0}) -> {u : unit | low <= n} @@ ghost }

(* expect: unproved *)
let in_a_field (b : bound) : {r : int | r <= 0} = b.low

(* expect: unproved *)
let mentioned (grow : (x : int) -> {y : int | y > x}) : {r : int | r > grow 0} = 0

(* A partial function may raise wherever its contract cannot be met. *)

(* expect: refuted with x = 1 *)
let partial (x : int) (below : (n : int) -> {u : unit | n < 0 || x <= n}) : {u : unit | x <= 0} = ()

(* expect: refuted *)
let claims_nothing (f : (int -> int) @ total) : {r : int | r > 0} = f 0

(* Its counterexample answers only the calls that the run checked. *)

(* expect: refuted with same = fun _ -> assert false *)
let (never_called @ total) (a : int) (b : int) (same : (i : int) -> {u : unit | a = b}) :
    {u : unit | a = b} =
  ()

(* expect: refuted with next = function 0 -> 1 *)
let called_once (next : (i : int) -> {j : int | j > i}) : {r : int | r > 1} = next 0

(* expect: refuted with add = function 0 -> (function 0 -> 0) | 1 -> (function 2 -> 3) *)
let curried (add : (i : int) -> (j : int) -> {k : int | k = i + j}) : {r : int | r = 0} =
  let first = add 0 0 in
  first + add 1 2

(* expect: refuted with lemmas = [(fun _ -> assert false)] *)
let in_a_list (lemmas : (int -> {u : unit | false}) list) : {r : bool | r} =
  match lemmas with [] -> true | _ :: _ -> false

(* expect: refuted with f = fun _ -> 0 and absurd = fun _ -> assert false *)
let beside_a_total_one (f : (int -> int) @ total) (absurd : int -> {u : unit | false}) :
    {r : int | r > 0} =
  f 0
