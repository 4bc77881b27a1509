(* Sets of any ordered type, as sorted lists. *)

module Make (O : Order.S) : Sets.S with type elt = O.t
