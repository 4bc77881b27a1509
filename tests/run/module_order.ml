(* The arguments of a functor are computed from right to left. *)

module Pair (A : sig val a : int end) (B : sig val b : int end) = struct
  let () = print_endline "body"
  let sum = A.a + B.b
end

module Both =
  Pair (struct let a = print_endline "left"; 1 end) (struct let b = print_endline "right"; 2 end)

let () = print_int Both.sum; print_newline ()
