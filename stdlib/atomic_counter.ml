(** An atomic integer that threads add to, each through a share that records what it has added. *)

open struct
  module G = Ghost_counter

  module A = Verified_atomic.Holding (struct
    type resource = G.total
    type key = G.t
    let (holds @ total) (k : key) (n : int) (t : resource) = ghost_ (G.counter t === k && G.value t = n)
  end)
end

include (struct
  type t = A.t
  type share = { held : G.share @@ ghost }

  let name (c : t @ local immutable) = ghost_ (A.key c)
  let owner (s : share @ local immutable) = ghost_ (G.owner s.held)
  let parts (s : share @ local immutable) = ghost_ (G.parts s.held)
  let amount (s : share @ local immutable) = ghost_ (G.amount s.held)

  let create n =
    let made = G.create n in
    let k = ghost_ (G.counter (borrow_ made.total)) in
    let c = A.create k 0 made.total in
    (c, { held = made.share })

  let split k s = let both = G.split k s.held in ({ held = both.left }, { held = both.right })
  let join a b = { held = G.join a.held b.held }

  let add c n s =
    let k = ghost_ (parts (borrow_ s)) and earlier = ghost_ (amount (borrow_ s)) in
    let r = A.fetch_and_add c n (ghost_ (fun _ g -> G.owner g === A.key c && G.parts g = k && G.amount g = earlier + n)) s.held
        (ghost_ (fun _ inside outside -> let p = G.add n inside outside in { A.restored = p.total; outgoing = p.share })) in
    { held = r.#state }

  let peek c =
    (A.load c (ghost_ (fun _ _ -> true)) () (ghost_ (fun _ inside _ -> { A.restored = inside; outgoing = () }))).#value

  let read c s =
    let added = ghost_ (amount (borrow_ s)) in
    let r = A.load c (ghost_ (fun n _ -> n = added)) s.held
        (ghost_ (fun _ inside outside -> let p = G.agree inside outside in { A.restored = p.total; outgoing = () })) in
    r.#value
end : sig
  type t : immutable_data

  (** The right to add to a counter. *)
  type share : value mod total contended logical

  val name : t @ local immutable -> Ghost_counter.t @ ghost @@ total

  (** The [name] of its counter. *)
  val owner : share @ local immutable -> Ghost_counter.t @ ghost @@ total

  val parts : share @ local immutable -> int @ ghost @@ total

  (** What has been added through it. *)
  val amount : share @ local immutable -> int @ ghost @@ total

  (** A counter at 0, and a share that can be split among [n] threads. *)
  val create : (n : {n : int | n > 0}) @ ghost ->
    {r : t * share | let c, s = r in
      Ghost_counter.size (name c) = n && owner s === name c && parts s = n && amount s = 0} @ unique
  [@@terminates] [@@raises nothing]

  (** The first share has [k] of the parts, and all of the amount. *)
  val split : (k : {k : int | 0 < k}) @ ghost -> (s : {s : share | k < parts s}) @ unique ->
    {r : share * share | let left, right = r in
      owner left === owner s && parts left = k && amount left = amount s
      && owner right === owner s && parts right = parts s - k && amount right = 0} @ unique @@ total

  val join : (a : share) @ unique -> (b : {b : share | owner b === owner a}) @ unique ->
    {r : share | owner r === owner a && parts r = parts a + parts b && amount r = amount a + amount b} @ unique @@ total

  val add : (c : t) -> (n : int) -> (s : {s : share | owner s === name c}) @ unique ->
    {r : share | owner r === owner s && parts r = parts s && amount r = amount s + n} @ unique
  [@@terminates] [@@raises nothing]

  (** Its value at some moment, of which a proof knows nothing. *)
  val peek : t -> int
  [@@terminates] [@@raises nothing]

  (** Its final value, given the share with all the parts. *)
  val read : (c : t) -> (s : {s : share | owner s === name c && parts s = Ghost_counter.size (name c)}) @ unique ->
    {n : int | n = amount s}
  [@@terminates] [@@raises nothing]
end)
