(* A quantifier runs between the tightest of its bounds, wherever they stand in the guard. *)
let is_zero_within (first : int) (past : int) (a : int iarray) =
  try
    let _ =
      (assume_ a : {a : int iarray | forall_ (k : int) ->
        first <= k && k < past && 0 <= k && k < Iarray.length a ==> a.:(k) = 0})
    in
    true
  with _ -> false

let () =
  Printf.printf "%b %b %b\n"
    (is_zero_within min_int max_int [: 0; 0 :])
    (is_zero_within min_int max_int [: 0; 1 :])
    (is_zero_within 1 2 [: 1; 0; 1 :])
