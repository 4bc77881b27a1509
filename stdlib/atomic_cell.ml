(** The type behind the atomics of [Verified_atomic], which has its operations. *)

include (struct
  type t = Holding of int
end : sig
  (** At run time: one sequentially consistent integer. *)
  type t : immutable_data
end)
