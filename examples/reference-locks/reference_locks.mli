(** A spin lock that keeps any invariant, and a counter that is built on it. *)

module G = Ghost_counter

module type Invariant = sig
  type t : value mod portable contended

  (** What tells the invariant of one lock from that of another. *)
  type key : immutable_data

  val holds : key -> t @ local immutable -> bool @ ghost @@ total
end

(** The guarded value is unique, so one thread has it at a time. *)
module Lock (I : Invariant) : sig
  type t : value mod portable contended

  (** The right to release a lock. *)
  type guard : value mod portable contended

  val key : t @ immutable -> I.key @ ghost @@ total
  val guards : guard @ local immutable -> t @ ghost immutable @@ total

  (** Each thread has a ghost share of a lock's [users], which counts 1 while it holds the lock. *)
  val users : t @ immutable -> G.t @ ghost @@ total

  let is_share (l : t @ immutable) (parts : int) (holding : int) (s : G.share) =
    ghost_ (G.owner s === users l && G.parts s = parts && G.amount s = holding)

  type 'v outcome = { value : 'v; share : G.share @@ ghost }

  val create : (k : I.key) @ ghost -> (n : {n : int | n > 0}) @ ghost ->
    (v : {v : I.t | I.holds k v}) @ unique ->
    {r : t outcome | let l = r.value in
      key l === k && G.size (users l) = n && is_share l n 0 r.share} @ unique
  [@@terminates] [@@raises nothing]

  (** It succeeds if no other thread has a share. *)
  val try_acquire : (l : t) -> (s : {s : G.share | is_share l (G.parts s) 0 s}) @ unique ghost ->
    {r : (I.t * guard) option outcome | match r.value with
      | Some (v, g) -> I.holds (key l) v && guards g === l && is_share l (G.parts s) 1 r.share
      | None -> G.parts s <> G.size (users l) && is_share l (G.parts s) 0 r.share}
    @ unique @@ portable
  [@@terminates] [@@raises nothing]

  val release : (l : t) -> (g : {g : guard | guards g === l}) @ unique ->
    (v : {v : I.t | I.holds (key l) v}) @ unique ->
    (s : {s : G.share | is_share l (G.parts s) 1 s}) @ unique ghost ->
    {r : G.share | is_share l (G.parts s) 0 r} @ unique ghost @@ portable
  [@@terminates] [@@raises nothing]
end

(** Threads increment a counter through shares of it. Each share records its own [amount]. *)
module Counter : sig
  type share : value mod portable contended
  type name : immutable_data

  val name : share @ local immutable -> name @ ghost @@ total
  val size : name -> int @ ghost @@ total
  val parts : share @ local immutable -> int @ ghost @@ total
  val amount : share @ local immutable -> int @ ghost @@ total

  let is_share (c : name) (n : int) (added : int) (s : share) =
    ghost_ (name s === c && parts s = n && amount s = added)

  (** A counter that starts at [start], for up to [n] threads. *)
  val create : (start : int) -> (n : {n : int | n > 0}) @ ghost ->
    {s : share | size (name s) = n && parts s = n && amount s = start} @ unique
  [@@terminates] [@@raises nothing]

  val split : (n : {n : int | n > 0}) @ ghost -> (s : {s : share | n < parts s}) @ unique ->
    {p : share * share | is_share (name s) n (amount s) (fst p)
                         && is_share (name s) (parts s - n) 0 (snd p)} @ unique @@ total

  val join : (a : share) @ unique -> (b : {b : share | name b === name a}) @ unique ->
    {s : share | is_share (name a) (parts a + parts b) (amount a + amount b) s} @ unique @@ total

  val increment : (s : share) @ unique ->
    {r : share | is_share (name s) (parts s) (amount s + 1) r} @ unique @@ portable
  [@@raises nothing]

  (** Once the shares are all joined, the counter holds their total. *)
  val read : (s : {s : share | parts s = size (name s)}) @ unique -> {n : int | n = amount s}
  [@@terminates] [@@raises nothing]
end
