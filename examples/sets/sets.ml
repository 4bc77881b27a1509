(* What a set is: its laws say what [mem] answers after each operation. *)

module type S = sig
  type elt : logical_data
  type t : logical_data

  val mem : elt -> t -> bool @@ total
  val empty : t @@ total
  val add : elt -> t -> t @@ total
  val remove : elt -> t -> t @@ total

  val mem_empty : (x : elt) -> {u : unit | not (mem x empty)} @@ total
  val mem_add : (x : elt) -> (y : elt) -> (s : t) ->
    {u : unit | mem x (add y s) = (x === y || mem x s)} @@ total
  val mem_remove : (x : elt) -> (y : elt) -> (s : t) ->
    {u : unit | mem x (remove y s) = (not (x === y) && mem x s)} @@ total
end
