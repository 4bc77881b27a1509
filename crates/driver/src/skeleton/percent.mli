(* The specification. A client's proof knows this file, and nothing of percent.ml. *)

type t = {n : int | 0 <= n && n <= 100}

val clamp : int -> t

val rest : (part : t) -> {other : t | part + other = 100}
