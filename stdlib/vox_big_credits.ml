(** Time credits, counted in [Bigint.t]. Nothing here is trusted. *)

(** Code that is given one of these can spend credits, and cannot make them. *)
module type S = sig
  type token : value mod total contended logical
  type partition = { left : token @@ ghost; right : token @@ ghost }

  (** The balance. *)
  val credits : token @ local immutable ghost -> {n : Bigint.t | 0Z <= n} @ ghost @@ total [@@cost 0Z]

  (** [credits] says so itself, so this needs no call. *)
  val nonnegative : (t : token) @ local immutable ghost -> {u : unit | 0Z <= credits t} @@ total [@@cost 0Z]

  val empty : unit -> {t : token | credits t = 0Z} @ unique ghost @@ total [@@cost 0Z]

  val tick : (t : {t : token | credits t > 0Z}) @ unique ghost ->
    {r : token | credits r = Bigint.sub (credits t) 1Z} @ unique ghost @@ total [@@cost 0Z]

  val split : (n : {n : Bigint.t | 0Z <= n}) @ ghost -> (t : {t : token | n <= credits t}) @ unique ghost ->
    {r : partition | credits r.left = n && credits r.right = Bigint.sub (credits t) n} @ unique @@ total [@@cost 0Z]

  val merge : (a : token) @ unique ghost -> (b : token) @ unique ghost ->
    {r : token | credits r = Bigint.add (credits a) (credits b)} @ unique ghost @@ total [@@cost 0Z]
end

(** Each application has a currency of its own. *)
module Make () : sig
  include S

  module Budget : sig
    val create : (n : {n : Bigint.t | 0Z <= n}) @ ghost -> {t : token | credits t = n} @ unique ghost @@ total [@@cost 0Z]
  end
end = struct
  type token = { balance : {n : Bigint.t | 0Z <= n} @@ ghost global }

  let credits t = ghost_ t.balance
  let nonnegative _ = ()
  let empty () = { balance = 0Z }
  let tick t = { balance = ghost_ (Bigint.sub t.balance 1Z) }
  let split n t = { left = { balance = n }; right = { balance = ghost_ (Bigint.sub t.balance n) } }
  let merge a b = { balance = ghost_ (Bigint.add a.balance b.balance) }

  module Budget = struct
    let create n = { balance = n }
  end
end
