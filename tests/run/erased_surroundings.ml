(* Built code must still say which module a name is from, where the source could leave that out. *)

module Cell : sig
  module P = Ghost_pref
  type t = { pointer : int P.t }
  val name : string
end = struct
  let name = "inherited before its alias"
  module P = Ghost_pref
end

module Pair = struct
  type t = { left : int; right : int @@ ghost }
end

let drop (_ : Pair.t @ ghost) = print_endline Cell.name

let () = drop { left = (print_endline "run for its effect"; 1); right = 2 }
