(* Sets of integers, as lists in any order. *)

include Sets.S with type elt = int
