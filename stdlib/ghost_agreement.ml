(** A value that is chosen once, in proofs alone, and that two threads can later agree on.

    Choosing uses up a [blank], and gives two copies of the choice. Whoever brings them together
    again learns that they say the same. *)

include (struct
  type t = { serial : int }
  type blank = { of_blank : t @@ global }
  type 'a copy = { of_copy : t @@ global; chosen : 'a @@ global }

  external fresh : unit -> int = "%counter_name"

  (* A choice is only ever given out as [immutable], so nothing can be consumed or read through it. *)
  external snapshot : (x : 'a) @ local immutable -> {r : 'a | r === x} = "%ghost_claim"

  let name (b : blank @ local immutable) = ghost_ b.of_blank
  let subject (c : 'a copy @ local immutable) = ghost_ c.of_copy
  let value (c : 'a copy @ local immutable) = ghost_ c.chosen

  let create () = let serial = fresh () in ghost_ { of_blank = { serial } }

  let choose b x =
    let copy () = ghost_ { of_copy = b.of_blank; chosen = snapshot x } in
    { left = copy (); right = copy () }

  (* This contract is trusted. It holds because names are fresh, a blank is used up by the one choice
     that makes copies with its name, and no copy that is made up in a proof is unique. *)
  external compared : (p : {p : 'a copies | subject p.left === subject p.right}) @ unique ->
    {r : 'a copies | r === p && value p.left === value p.right} @ unique = "%ghost_claim"

  let agree left right = compared { left; right }
end : sig
  (** The identity of a choice. It may be copied freely. *)
  type t : immutable_data

  (** The right to choose. *)
  type blank : value mod total contended logical

  (** One of the two records of a choice. *)
  type ('a : value mod portable contended) copy : value mod total contended logical

  type 'a copies = { left : 'a copy @@ ghost; right : 'a copy @@ ghost }

  val name : blank @ local immutable -> t @ ghost @@ total

  (** The [name] of the blank that it was made from. *)
  val subject : 'a copy @ local immutable -> t @ ghost @@ total

  (** What was chosen. It gives no right to use a resource. *)
  val value : 'a copy @ local immutable -> 'a @ ghost immutable @@ total

  val create : unit -> blank @ unique ghost
  [@@terminates] [@@raises nothing]

  (** Only looks at [x], so a resource stays unique. *)
  val choose : (b : blank) @ unique ghost -> (x : 'a) @ local immutable ghost ->
    {r : 'a copies | subject r.left === name b && subject r.right === name b && value r.left === x && value r.right === x}
    @ unique @@ total

  (** Two copies of one choice say the same. Both come back unchanged. *)
  val agree : (a : 'a copy) @ unique ghost -> (b : {b : 'a copy | subject b === subject a}) @ unique ghost ->
    {r : 'a copies | r.left === a && r.right === b && value a === value b} @ unique @@ total
end)
