(* The rarely used names of Stdlib are read on demand, which no program can tell. *)

let () = Printf.printf "%g %g\n" (cos 0.0) (Stdlib.hypot 3.0 4.0)
let is_zero (kind : fpclass) = kind = FP_zero
let () = print_endline (string_of_bool (is_zero (classify_float 0.0)))
let cos _ = 7.0
let () = Printf.printf "%g %g\n" (cos 0.0) Stdlib.(cos 0.0)

module Alias = Stdlib

module Extended = struct
  include Stdlib
end

let () = Printf.printf "%g %g %d\n" (Alias.cos 0.0) (Extended.cos 0.0) (Alias.List.length [ 1; 2 ])

open Stdlib

let () = Printf.printf "%g\n" (cos 0.0)
