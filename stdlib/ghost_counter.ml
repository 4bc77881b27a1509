(** Counters that exist only in proofs.

    A counter has one [total], which an atomic invariant usually holds, and shares, which threads
    hold. Each share records the amount that was added through it, so whoever has gathered all the
    shares knows the total. Amounts wrap, as every [int] does. *)

include (struct
  type t = { name : int; size : int }
  type total = { of_total : t @@ global; sum : int }
  type share = { of_share : t @@ global; weight : int; added : int }

  let size (c : t) = ghost_ c.size
  let counter (t : total @ local immutable) = ghost_ t.of_total
  let value (t : total @ local immutable) = ghost_ t.sum
  let owner (s : share @ local immutable) = ghost_ s.of_share
  let parts (s : share @ local immutable) = ghost_ s.weight
  let amount (s : share @ local immutable) = ghost_ s.added

  external fresh : unit -> int = "%counter_name"

  let create size =
    let name = fresh () in
    { total = ghost_ { of_total = { name; size }; sum = 0 };
      share = ghost_ { of_share = { name; size }; weight = size; added = 0 } }

  let empty () = ghost_ { of_total = { name = 0; size = 0 }; sum = 0 }

  let add n t s =
    { total = ghost_ { of_total = t.of_total; sum = t.sum + n };
      share = ghost_ { of_share = s.of_share; weight = s.weight; added = s.added + n } }

  let join a b = ghost_ { of_share = a.of_share; weight = a.weight + b.weight; added = a.added + b.added }

  let split k s =
    { left = ghost_ { of_share = s.of_share; weight = k; added = s.added };
      right = ghost_ { of_share = s.of_share; weight = s.weight - k; added = 0 } }

  (* This contract is trusted. It holds because names are fresh, every operation keeps the parts of
     the live shares positive and their amounts summing to the total, and no stale one is unique. *)
  external gathered : (p : {p : pair | owner p.share === counter p.total && parts p.share = size (counter p.total)}) @ unique ->
    {r : pair | r === p && value p.total = amount p.share} @ unique = "%ghost_claim"

  let agree total share = gathered { total; share }
end : sig
  (** The identity of a counter. It may be copied freely. *)
  type t : immutable_data

  type total : value mod total contended logical
  type share : value mod total contended logical
  type pair = { total : total @@ ghost; share : share @@ ghost }
  type partition = { left : share @@ ghost; right : share @@ ghost }

  (** How many parts its shares have between them. *)
  val size : t -> int @ ghost @@ total

  val counter : total @ local immutable -> t @ ghost @@ total
  val value : total @ local immutable -> int @ ghost @@ total
  val owner : share @ local immutable -> t @ ghost @@ total
  val parts : share @ local immutable -> int @ ghost @@ total
  val amount : share @ local immutable -> int @ ghost @@ total

  (** A new counter at 0, and the one share that has all its [n] parts. *)
  val create : (n : {n : int | n > 0}) @ ghost ->
    {r : pair | size (counter r.total) = n && value r.total = 0
                && owner r.share === counter r.total && parts r.share = n && amount r.share = 0} @ unique
  [@@terminates] [@@raises nothing]

  (** The total of a counter that has no shares. It stands in for one that is away. *)
  val empty : unit -> {t : total | size (counter t) = 0} @ unique ghost @@ total

  (** Adds [n] to the total and to one share. *)
  val add : (n : int) @ ghost -> (t : total) @ unique ghost -> (s : {s : share | owner s === counter t}) @ unique ghost ->
    {r : pair | counter r.total === counter t && value r.total = value t + n
                && owner r.share === owner s && parts r.share = parts s && amount r.share = amount s + n} @ unique @@ total

  (** The left share has [k] of the parts, and all of the amount. *)
  val split : (k : {k : int | 0 < k}) @ ghost -> (s : {s : share | k < parts s}) @ unique ghost ->
    {r : partition | owner r.left === owner s && parts r.left = k && amount r.left = amount s
                     && owner r.right === owner s && parts r.right = parts s - k && amount r.right = 0} @ unique @@ total

  val join : (a : share) @ unique ghost -> (b : {b : share | owner b === owner a}) @ unique ghost ->
    {r : share | owner r === owner a && parts r = parts a + parts b && amount r = amount a + amount b} @ unique ghost @@ total

  (** A share with all the parts has added all of the total. Both come back unchanged. *)
  val agree : (t : total) @ unique ghost ->
    (s : {s : share | owner s === counter t && parts s = size (counter t)}) @ unique ghost ->
    {r : pair | r.total === t && r.share === s && value t = amount s} @ unique @@ total
end)
