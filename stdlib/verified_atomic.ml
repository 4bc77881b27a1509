(** A shared integer, with an invariant that relates it to a resource that no thread holds.

    Each access lends the resource to a ghost transition, which may trade with the caller. *)

(** An invariant that holds a token. *)
module type Invariant = sig
  type payload : immutable_data
  type key : void
  val holds : key -> int -> payload Ghost_pref.heap -> bool @ ghost @@ total
end

(** An invariant that holds any ghost resource: a ghost counter, or a pair of resources. *)
module type Resource_invariant = sig
  type resource : value mod total contended logical
  type key : void
  val holds : key -> int -> resource -> bool @ ghost @@ total
end

open struct
  module Heap = Ghost_pref.Heap

  let own = Ghost_pref.own

  (* Each gives the integer before it. A failed [replace] may give any integer but the expected one
     in built code, where nothing else is asked of it. *)
  external read : Atomic_cell.t @ local contended -> int = "%atomic_load"
  external swap : Atomic_cell.t @ local contended -> int -> int = "%atomic_exchange"
  external add : Atomic_cell.t @ local contended -> int -> int = "%atomic_add"
  external replace : Atomic_cell.t @ local contended -> int -> int -> int = "%atomic_replace"

  (* Lets ghost code consume what the real call around it has been given as unique. *)
  external claim : (x : 'a) @ local immutable -> {r : 'a | r === x} @ unique = "%ghost_claim"

  (* The contracts of these are trusted. They hold because each access is followed at once by one
     [take] of the integer before it, and one [give] of the integer after it. *)
  module Lending (I : sig
      type resource
      type key
      val holds : key @ total -> int -> resource -> bool @ ghost @@ total
    end) =
  struct
    (* It names [holds], so no functor can share it between two invariants that differ by an effect. *)
    type t = {a : Atomic_cell.t | let _ = I.holds in true}

    external key : Atomic_cell.t @ local immutable -> I.key @ ghost = "%invariant_key"

    external create : (k : I.key) @ ghost -> (n : int) -> {g : I.resource | I.holds k n g} @ unique ghost ->
      {a : Atomic_cell.t | key a === k} @ unique = "%atomic_make"

    external take : (a : Atomic_cell.t) @ local immutable -> (n : int) ->
      {g : I.resource | I.holds (key a) n g} @ unique = "%invariant_take"

    external give : (a : Atomic_cell.t) @ local immutable -> (n : int) ->
      {g : I.resource | I.holds (key a) n g} @ unique -> (kept : 'o) @ unique -> {r : 'o | r === kept} @ unique
      = "%invariant_give"
  end
end

(** Atomics whose invariant holds a token. *)
module Make (I : Invariant) : sig
  type t : immutable_data
  type token = I.payload Ghost_pref.token
  type 'v result = #{ value : 'v; state : token @@ ghost }

  (** What a transition gives back to the invariant, and what it gives to the caller. *)
  type transfer = { restored : token @@ ghost; outgoing : token @@ ghost }

  val key : t @ local immutable -> I.key @ ghost @@ total

  val create : (k : I.key) @ ghost -> (n : int) -> {g : token | I.holds k n (own g)} @ unique ghost ->
    {a : t | key a === k} @ unique
  [@@terminates] [@@raises nothing]

  (** Reads the integer. *)
  val load : (a : t) @ local contended ->
    (post : (int -> I.payload Ghost_pref.heap -> bool @ ghost)) @ total ghost -> (caller : token) @ unique ghost ->
    ((before : int) @ ghost ->
     (inside : {g : token | I.holds (key a) before (own g) && Heap.disjoint (own g) (own caller)}) @ unique ghost ->
     (outside : {g : token | own g === own caller}) @ unique ghost ->
     {r : transfer | I.holds (key a) before (own r.restored)
                     && post before (own r.outgoing)} @ unique) @ total ghost ->
    {r : int result | post r.#value (own r.#state)} @ unique
  [@@terminates] [@@raises nothing]

  (** Stores [desired] if the integer is [expected], and says whether it was. *)
  val compare_and_set : (a : t) @ local contended -> (expected : int) -> (desired : int) ->
    (post : (bool -> I.payload Ghost_pref.heap -> bool @ ghost)) @ total ghost -> (caller : token) @ unique ghost ->
    ((before : int) @ ghost ->
     (inside : {g : token | I.holds (key a) before (own g) && Heap.disjoint (own g) (own caller)}) @ unique ghost ->
     (outside : {g : token | own g === own caller}) @ unique ghost ->
     {r : transfer | I.holds (key a) (if before = expected then desired else before) (own r.restored)
                     && post (before = expected) (own r.outgoing)} @ unique) @ total ghost ->
    {r : bool result | post r.#value (own r.#state)} @ unique
  [@@terminates] [@@raises nothing]

  (** Stores [desired], and gives the integer before. *)
  val exchange : (a : t) @ local contended -> (desired : int) ->
    (post : (int -> I.payload Ghost_pref.heap -> bool @ ghost)) @ total ghost -> (caller : token) @ unique ghost ->
    ((before : int) @ ghost ->
     (inside : {g : token | I.holds (key a) before (own g) && Heap.disjoint (own g) (own caller)}) @ unique ghost ->
     (outside : {g : token | own g === own caller}) @ unique ghost ->
     {r : transfer | I.holds (key a) desired (own r.restored)
                     && post before (own r.outgoing)} @ unique) @ total ghost ->
    {r : int result | post r.#value (own r.#state)} @ unique
  [@@terminates] [@@raises nothing]

  (** Adds [n], which may wrap, and gives the integer before. *)
  val fetch_and_add : (a : t) @ local contended -> (n : int) ->
    (post : (int -> I.payload Ghost_pref.heap -> bool @ ghost)) @ total ghost -> (caller : token) @ unique ghost ->
    ((before : int) @ ghost ->
     (inside : {g : token | I.holds (key a) before (own g) && Heap.disjoint (own g) (own caller)}) @ unique ghost ->
     (outside : {g : token | own g === own caller}) @ unique ghost ->
     {r : transfer | I.holds (key a) (before + n) (own r.restored)
                     && post before (own r.outgoing)} @ unique) @ total ghost ->
    {r : int result | post r.#value (own r.#state)} @ unique
  [@@terminates] [@@raises nothing]

  (** Stores [desired]. *)
  val set : (a : t) @ local contended -> (desired : int) ->
    (post : (I.payload Ghost_pref.heap -> bool @ ghost)) @ total ghost -> (caller : token) @ unique ghost ->
    ((before : int) @ ghost ->
     (inside : {g : token | I.holds (key a) before (own g) && Heap.disjoint (own g) (own caller)}) @ unique ghost ->
     (outside : {g : token | own g === own caller}) @ unique ghost ->
     {r : transfer | I.holds (key a) desired (own r.restored)
                     && post (own r.outgoing)} @ unique) @ total ghost ->
    {r : unit result | post (own r.#state)} @ unique
  [@@terminates] [@@raises nothing]
end = struct
  include Lending (struct
    type resource = I.payload Ghost_pref.token
    type key = I.key
    let (holds @ total) (k : key @ total) (n : int) (g : resource) = ghost_ (I.holds k n (own g))
  end)

  let (apart @ total) (a : I.payload Ghost_pref.token @ unique ghost) (b : I.payload Ghost_pref.token @ unique ghost) :
      {r : I.payload Ghost_pref.partition | own r.left === own a && own r.right === own b && Heap.disjoint (own a) (own b)} @ unique =
    let first = ghost_ (own (borrow_ a)) in
    Ghost_pref.split first (Ghost_pref.join a b)

  let load a _ caller step =
    let before = read a in
    #{ value = before; state = ghost_ (
      let both = apart (take a before) (claim caller) in
      let r = step before both.left both.right in
      give a before r.restored r.outgoing) }

  let compare_and_set a expected desired _ caller step =
    let before = replace a expected desired in
    #{ value = (before = expected); state = ghost_ (
      let both = apart (take a before) (claim caller) in
      let r = step before both.left both.right in
      give a (if before = expected then desired else before) r.restored r.outgoing) }

  let exchange a desired _ caller step =
    let before = swap a desired in
    #{ value = before; state = ghost_ (
      let both = apart (take a before) (claim caller) in
      let r = step before both.left both.right in
      give a desired r.restored r.outgoing) }

  let fetch_and_add a n _ caller step =
    let before = add a n in
    #{ value = before; state = ghost_ (
      let both = apart (take a before) (claim caller) in
      let r = step before both.left both.right in
      give a (before + n) r.restored r.outgoing) }

  let set a desired _ caller step =
    let before = swap a desired in
    #{ value = (); state = ghost_ (
      let both = apart (take a before) (claim caller) in
      let r = step before both.left both.right in
      give a desired r.restored r.outgoing) }
end

(** The same for any resource. The caller brings an ['i] to a transition, and leaves with an ['o]. *)
module Holding (I : Resource_invariant) : sig
  type t : immutable_data
  type ('v, 'o) result = #{ value : 'v; state : 'o @@ ghost }
  type 'o transfer = { restored : I.resource @@ ghost; outgoing : 'o @@ ghost }

  val key : t @ local immutable -> I.key @ ghost @@ total

  val create : (k : I.key) @ ghost -> (n : int) -> {g : I.resource | I.holds k n g} @ unique ghost ->
    {a : t | key a === k} @ unique
  [@@terminates] [@@raises nothing]

  val load : (a : t) @ local contended ->
    (post : (int -> 'o -> bool @ ghost)) @ total ghost -> (caller : 'i) @ unique ghost ->
    ((before : int) @ ghost -> (inside : {g : I.resource | I.holds (key a) before g}) @ unique ghost ->
     (outside : {g : 'i | g === caller}) @ unique ghost ->
     {r : 'o transfer | I.holds (key a) before r.restored
                        && post before r.outgoing} @ unique) @ total ghost ->
    {r : (int, 'o) result | post r.#value r.#state} @ unique
  [@@terminates] [@@raises nothing]

  val compare_and_set : (a : t) @ local contended -> (expected : int) -> (desired : int) ->
    (post : (bool -> 'o -> bool @ ghost)) @ total ghost -> (caller : 'i) @ unique ghost ->
    ((before : int) @ ghost -> (inside : {g : I.resource | I.holds (key a) before g}) @ unique ghost ->
     (outside : {g : 'i | g === caller}) @ unique ghost ->
     {r : 'o transfer | I.holds (key a) (if before = expected then desired else before) r.restored
                        && post (before = expected) r.outgoing} @ unique) @ total ghost ->
    {r : (bool, 'o) result | post r.#value r.#state} @ unique
  [@@terminates] [@@raises nothing]

  val exchange : (a : t) @ local contended -> (desired : int) ->
    (post : (int -> 'o -> bool @ ghost)) @ total ghost -> (caller : 'i) @ unique ghost ->
    ((before : int) @ ghost -> (inside : {g : I.resource | I.holds (key a) before g}) @ unique ghost ->
     (outside : {g : 'i | g === caller}) @ unique ghost ->
     {r : 'o transfer | I.holds (key a) desired r.restored
                        && post before r.outgoing} @ unique) @ total ghost ->
    {r : (int, 'o) result | post r.#value r.#state} @ unique
  [@@terminates] [@@raises nothing]

  val fetch_and_add : (a : t) @ local contended -> (n : int) ->
    (post : (int -> 'o -> bool @ ghost)) @ total ghost -> (caller : 'i) @ unique ghost ->
    ((before : int) @ ghost -> (inside : {g : I.resource | I.holds (key a) before g}) @ unique ghost ->
     (outside : {g : 'i | g === caller}) @ unique ghost ->
     {r : 'o transfer | I.holds (key a) (before + n) r.restored
                        && post before r.outgoing} @ unique) @ total ghost ->
    {r : (int, 'o) result | post r.#value r.#state} @ unique
  [@@terminates] [@@raises nothing]

  val set : (a : t) @ local contended -> (desired : int) ->
    (post : ('o -> bool @ ghost)) @ total ghost -> (caller : 'i) @ unique ghost ->
    ((before : int) @ ghost -> (inside : {g : I.resource | I.holds (key a) before g}) @ unique ghost ->
     (outside : {g : 'i | g === caller}) @ unique ghost ->
     {r : 'o transfer | I.holds (key a) desired r.restored
                        && post r.outgoing} @ unique) @ total ghost ->
    {r : (unit, 'o) result | post r.#state} @ unique
  [@@terminates] [@@raises nothing]
end = struct
  include Lending (I)

  let load a _ caller step =
    let before = read a in
    #{ value = before; state = ghost_ (
      let inside = take a before and outside = claim caller in
      let r = step before inside outside in
      give a before r.restored r.outgoing) }

  let compare_and_set a expected desired _ caller step =
    let before = replace a expected desired in
    #{ value = (before = expected); state = ghost_ (
      let inside = take a before and outside = claim caller in
      let r = step before inside outside in
      give a (if before = expected then desired else before) r.restored r.outgoing) }

  let exchange a desired _ caller step =
    let before = swap a desired in
    #{ value = before; state = ghost_ (
      let inside = take a before and outside = claim caller in
      let r = step before inside outside in
      give a desired r.restored r.outgoing) }

  let fetch_and_add a n _ caller step =
    let before = add a n in
    #{ value = before; state = ghost_ (
      let inside = take a before and outside = claim caller in
      let r = step before inside outside in
      give a (before + n) r.restored r.outgoing) }

  let set a desired _ caller step =
    let before = swap a desired in
    #{ value = (); state = ghost_ (
      let inside = take a before and outside = claim caller in
      let r = step before inside outside in
      give a desired r.restored r.outgoing) }
end

(** Two resources as one. *)
type ('a, 'b) pair = { first : 'a @@ ghost; second : 'b @@ ghost }

(** Running code cannot look inside a ghost pair, and can look inside this. *)
let (unpack @ total) (p : ('a, 'b) pair @ unique ghost) : {r : ('a, 'b) pair | r === p} @ unique =
  { first = ghost_ (claim p.first); second = ghost_ (claim p.second) }
