(* Step 2. The minus sign is back, and one input in 2^63 still breaks the specification. *)

(* expect: refuted with x = min_int *)
let abs (x : int) : {r : int | r >= 0} =
  if x < 0 then -x else x
