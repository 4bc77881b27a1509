(* A total order. A module has this signature only if its laws are proved. *)

module type S = sig
  type t : logical_data
  val compare : t -> t -> int @@ total
  val exact : (x : t) -> (y : t) -> {u : unit | (compare x y = 0) = (x === y)} @@ total
  val opposite : (x : t) -> (y : t) -> {u : unit | (compare x y < 0) = (compare y x > 0)} @@ total
  val transitive : (x : t) -> (y : t) -> (z : t) ->
    {u : unit | compare x y < 0 && compare y z < 0 ==> compare x z < 0} @@ total
end
