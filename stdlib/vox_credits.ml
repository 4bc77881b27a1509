(** Time credits, counted in [int]. Nothing here is trusted. *)

(** Code that is given one of these can spend credits, and cannot make them. *)
module type S = sig
  type token : value mod total contended logical
  type partition = { left : token @@ ghost; right : token @@ ghost }

  (** The balance. *)
  val credits : token @ local immutable ghost -> {n : int | 0 <= n} @ ghost @@ total [@@cost 0Z]

  (** [credits] says so itself, so this needs no call. *)
  val nonnegative : (t : token) @ local immutable ghost -> {u : unit | 0 <= credits t} @@ total [@@cost 0Z]

  val empty : unit -> {t : token | credits t = 0} @ unique ghost @@ total [@@cost 0Z]

  val tick : (t : {t : token | credits t > 0}) @ unique ghost ->
    {r : token | credits r = credits t - 1} @ unique ghost @@ total [@@cost 0Z]

  val split : (n : {n : int | 0 <= n}) @ ghost -> (t : {t : token | n <= credits t}) @ unique ghost ->
    {r : partition | credits r.left = n && credits r.right = credits t - n} @ unique @@ total [@@cost 0Z]

  val merge : (a : token) @ unique ghost -> (b : {b : token | 0 <= credits a + credits b}) @ unique ghost ->
    {r : token | credits r = credits a + credits b} @ unique ghost @@ total [@@cost 0Z]
end

(** Each application has a currency of its own. *)
module Make () : sig
  include S

  module Budget : sig
    val create : (n : {n : int | 0 <= n}) @ ghost -> {t : token | credits t = n} @ unique ghost @@ total [@@cost 0Z]
  end
end = struct
  type token = { balance : {n : int | 0 <= n} @@ ghost global }

  let credits t = ghost_ t.balance
  let nonnegative _ = ()
  let empty () = { balance = 0 }
  let tick t = { balance = ghost_ (t.balance - 1) }
  let split n t = { left = { balance = n }; right = { balance = ghost_ (t.balance - n) } }
  let merge a b = { balance = ghost_ (a.balance + b.balance) }

  module Budget = struct
    let create n = { balance = n }
  end
end
