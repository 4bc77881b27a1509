(** Cells that hold a unique value, which is moved in and out. A ghost token says what is there.

    The contracts of the externals are trusted. A cell is a pointer whose memory holds the value,
    while heaps hold a description of it. That pointer is only given out as a ghost, so nothing else
    can read or write it. *)

open struct
  module P = Ghost_pref
  module H = Pref.Heap

  external keep : (p : 'm P.t) -> 'v @ unique -> (m : 'm) @ ghost -> (t : {t : 'm P.token | H.mem (P.own t) p}) @ unique ghost ->
    {r : 'm P.token | P.own r === H.put (P.own t) p m} @ unique ghost = "%pref_keep"
end

(** Proofs know only whether a slot is full. *)
module Slot : sig
  type ('a : value mod portable contended) t : immutable_data
  type token = bool P.token
  type 'x step = { value : 'x; state : token @@ ghost }

  (** The pointer that stands for a slot in heaps. *)
  val location : 'a t @ local immutable -> bool P.t @ ghost @@ total

  val empty : unit -> (t : token) @ unique ghost ->
    {r : 'a t step | not (H.mem (P.own t) (location r.value)) && P.own r.state === H.put (P.own t) (location r.value) false} @ unique
    [@@terminates] [@@raises nothing]

  val put : (c : 'a t) -> 'a @ unique -> (t : {t : token | H.at (P.own t) (location c) === Some false}) @ unique ghost ->
    {r : token | P.own r === H.put (P.own t) (location c) true} @ unique ghost
    [@@terminates] [@@raises nothing]

  val take : (c : 'a t) -> (t : {t : token | H.at (P.own t) (location c) === Some true}) @ unique ghost ->
    {r : 'a step | P.own r.state === H.put (P.own t) (location c) false} @ unique
    [@@terminates] [@@raises nothing]
end = struct
  type 'a t = { cell : bool P.t @@ global }

  external fetch : bool P.t -> token @ local read ghost -> 'a @ unique = "%pref_fetch"

  let location (c : 'a t @ local immutable) = c.cell

  let empty () t =
    let made = P.alloc false t in
    { value = { cell = made.P.value }; state = made.P.state }

  let put c v t = keep c.cell v true t

  let take c t =
    let value = fetch c.cell (borrow_ t) in
    { value; state = keep c.cell () false t }
end

module type Payload = sig
  type t : value mod portable contended
  type model : immutable_data
  val snapshot : t @ local immutable -> model @ ghost @@ total
end

(** Proofs know the snapshot of what a cell holds. *)
module Make (V : Payload) : sig
  type t : immutable_data
  type contents = V.model option
  type token = contents P.token
  type 'x step = { value : 'x; state : token @@ ghost }

  (** The pointer that stands for a cell in heaps. *)
  val location : t @ local immutable -> contents P.t @ ghost @@ total

  val create : (v : V.t) @ unique -> (t : token) @ unique ghost ->
    {r : t step | not (H.mem (P.own t) (location r.value))
                  && P.own r.state === H.put (P.own t) (location r.value) (Some (V.snapshot v))} @ unique
    [@@terminates] [@@raises nothing]

  val take : (c : t) ->
    (t : {t : token | match H.at (P.own t) (location c) with Some (Some _) -> true | _ -> false}) @ unique ghost ->
    {r : V.t step | H.at (P.own t) (location c) === Some (Some (V.snapshot r.value))
                    && P.own r.state === H.put (P.own t) (location c) None} @ unique
    [@@terminates] [@@raises nothing]

  val put : (c : t) -> (v : V.t) @ unique -> (t : {t : token | H.at (P.own t) (location c) === Some None}) @ unique ghost ->
    {r : token | P.own r === H.put (P.own t) (location c) (Some (V.snapshot v))} @ unique ghost
    [@@terminates] [@@raises nothing]

  val replace : (c : t) -> (v : V.t) @ unique ->
    (t : {t : token | match H.at (P.own t) (location c) with Some (Some _) -> true | _ -> false}) @ unique ghost ->
    {r : V.t step | H.at (P.own t) (location c) === Some (Some (V.snapshot r.value))
                    && P.own r.state === H.put (P.own t) (location c) (Some (V.snapshot v))} @ unique
    [@@terminates] [@@raises nothing]
end = struct
  (* It names [snapshot], so no functor can share it between two payloads that differ by an effect. *)
  type t = { cell : {p : contents P.t | let _ = V.snapshot in true} @@ global }

  external fetch : (c : contents P.t) ->
    (t : {t : token | match H.at (P.own t) c with Some (Some _) -> true | _ -> false}) @ local read ghost ->
    {v : V.t | H.at (P.own t) c === Some (Some (V.snapshot v))} @ unique = "%pref_fetch"

  let location (c : t @ local immutable) = c.cell

  let put c v t =
    let model = V.snapshot (borrow_ v) in
    keep c.cell v (ghost_ (Some model)) t

  let create v t =
    let made = P.alloc None t in
    let cell = made.P.value in
    { value = { cell }; state = put { cell } v made.P.state }

  let take c t =
    let value = fetch c.cell (borrow_ t) in
    { value; state = keep c.cell () None t }

  let replace c v t =
    let old = take c t in
    { value = old.value; state = put c v old.state }
end
