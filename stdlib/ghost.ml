(** A value that only proofs can read. *)

type 'a t = { ghost : 'a @@ ghost }
