(* Step 1. The result's type is the specification. The code has lost its minus sign. *)

(* expect: refuted with x = -1 *)
let abs (x : int) : {r : int | r >= 0} =
  if x < 0 then x else x
