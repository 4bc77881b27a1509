(* The precondition is now each caller's to prove. *)

let abs (x : {x : int | x > min_int}) : {r : int | r >= 0} =
  if x < 0 then -x else x

let saturating_abs (x : int) : {r : int | r >= 0} =
  if x = min_int then max_int else abs x

(* expect: refuted with x = min_int *)
let is_small (x : int) : bool = abs x < 10
