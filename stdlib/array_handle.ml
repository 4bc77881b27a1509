(** The type behind the slices and owned arrays of [Borrow_iarray], which has its operations. *)

include (struct
  type 'a t = Range of 'a iarray
end : sig
  (** At run time: an array, an offset and a length. *)
  type ('a : immutable_data) t : value mod total contended logical
end)
