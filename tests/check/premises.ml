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
