(* The payload of a local exception is refined like any other, and may mention local names. *)

let at_least (floor : int) (n : int) : {r : int | r >= floor} =
  let exception Found of {x : int | x >= floor} in
  try (if n >= floor then raise (Found n)); floor with Found x -> x

(* expect: refuted with floor = 0 *)
let not_above (floor : int) : int =
  let exception Found of {x : int | x > floor} in
  try raise (Found floor) with Found x -> x

(* expect: refuted *)
let only_refinement () : int =
  let exception Found of {x : int | x > 0} in
  try raise (Found 0) with Found x -> x
