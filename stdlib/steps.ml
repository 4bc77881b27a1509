(** Credits that pay for the steps of [[@@cost]]: one call saves steps, and a later one spends them. *)

include (struct
  include Vox_big_credits.Make ()

  let save n = Budget.create n
  let spend _ = ()
end : sig
  include Vox_big_credits.S

  (* The checker takes these two costs on trust. Neither function is total, as ghost code is free. *)

  (** Is charged [n] steps, and gives them as credits. *)
  val save : (n : {n : Bigint.t | 0Z <= n}) @ ghost -> {t : token | credits t = n} @ unique ghost
  [@@cost n] [@@raises nothing]

  (** Takes the credits off the steps that have been charged. *)
  val spend : (t : token) @ unique ghost -> unit
  [@@cost Bigint.neg (credits t)] [@@raises nothing]
end)
