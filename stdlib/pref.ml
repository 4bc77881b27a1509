(** Shared pointers to mutable cells, and the tokens that give the right to use them.

    The contracts of the externals are trusted. [Ghost_pref] is the same with ghost tokens. *)

include (struct
  type 'a t = Pointer of int
  type 'a heap = Cells of ('a t * 'a) list
  type 'a token = Owns of 'a heap
end : sig
  (** A pointer. It may be copied freely, and alone it allows nothing. *)
  type ('a : immutable_data) t : logical_data

  (** A finite map from pointers to values. *)
  type ('a : immutable_data) heap : logical_data

  (** The right to use some cells. Tokens that are live together own different cells. *)
  type ('a : immutable_data) token : value mod total contended logical
end)

type 'a pref = 'a t
type ('v, 'a) step = { value : 'v @@ global; state : 'a token }
type 'a partition = #{ left : 'a token; right : 'a token }

(** Heaps are equal when they agree at every pointer. Proofs need none of the laws. *)
module Heap = struct
  external empty : unit -> 'a heap @ ghost = "%heap_empty"
  external put : 'a heap @ ghost -> 'a t @ ghost -> 'a @ ghost -> 'a heap @ ghost = "%heap_put"
  external at : 'a heap @ ghost -> 'a t @ ghost -> 'a option @ ghost = "%heap_at"
  external mem : 'a heap @ ghost -> 'a t @ ghost -> bool @ ghost = "%heap_mem"

  (** The first wins where both are defined. *)
  external union : 'a heap @ ghost -> 'a heap @ ghost -> 'a heap @ ghost = "%heap_union"

  (** The part of the first inside the domain of the second. *)
  external restrict : 'a heap @ ghost -> 'a heap @ ghost -> 'a heap @ ghost = "%heap_restrict"

  (** The part of the first outside the domain of the second. *)
  external exclude : 'a heap @ ghost -> 'a heap @ ghost -> 'a heap @ ghost = "%heap_exclude"

  external disjoint : 'a heap @ ghost -> 'a heap @ ghost -> bool @ ghost = "%heap_disjoint"
  external same_domain : 'a heap @ ghost -> 'a heap @ ghost -> bool @ ghost = "%heap_same_domain"

  let (put_law @ total) (h @ ghost) (p @ ghost) (x @ ghost) (y @ ghost) :
      {u : unit | put (put h p x) p y === put h p y} = ()

  let (commute_law @ total) (h @ ghost) (p @ ghost) (x @ ghost) (q @ ghost) (y @ ghost) :
      {u : unit | p === q || put (put h p x) q y === put (put h q y) p x} = ()

  let (put_union_law @ total) (a @ ghost) (b @ ghost) (p @ ghost) (x @ ghost) :
      {u : unit | put (union a b) p x === union (put a p x) b} = ()

  let (union_law @ total) (a @ ghost) (b @ ghost) (c @ ghost) :
      {u : unit | union (union a b) c === union a (union b c)
                  && (disjoint a b ==> union a b === union b a)} = ()

  let (domain_law @ total) (a @ ghost) (b @ ghost) (c @ ghost) :
      {u : unit | same_domain a b ==> same_domain a c = same_domain b c && disjoint a c = disjoint b c} = ()

  let (union_domain_law @ total) (a @ ghost) (b @ ghost) (c @ ghost) (d @ ghost) :
      {u : unit | same_domain a c && same_domain b d ==> same_domain (union a b) (union c d)} = ()

  let (partition_law @ total) (a @ ghost) (b @ ghost) :
      {u : unit | restrict (union a b) a === a && (disjoint a b ==> exclude (union a b) a === b)} = ()

  let (split_law @ total) (h @ ghost) (sel @ ghost) :
      {u : unit | union (restrict h sel) (exclude h sel) === h
                  && disjoint (restrict h sel) (exclude h sel)} = ()

  let (exclude_put_law @ total) (h @ ghost) (sel @ ghost) (p @ ghost) (v @ ghost) :
      {u : unit | exclude (put h p v) sel === (if mem sel p then exclude h sel else put (exclude h sel) p v)} = ()

  let (exclude_union_law @ total) (a @ ghost) (b @ ghost) (sel @ ghost) :
      {u : unit | exclude (union a b) sel === union (exclude a sel) (exclude b sel)} = ()
end

(** The cells of a token, and what they hold. *)
external own : 'a token @ local immutable ghost -> 'a heap @ ghost = "%pref_own"

external empty : unit -> {r : 'a token | own r === Heap.empty ()} @ unique = "%pref_empty"

external alloc : (v : 'a) -> (t : 'a token) @ unique ->
  {r : ('a t, 'a) step | not (Heap.mem (own t) r.value) && own r.state === Heap.put (own t) r.value v} @ unique
  = "%pref_alloc"

external read : (p : 'a t) -> (t : {t : 'a token | Heap.mem (own t) p}) @ local read ->
  {r : 'a | Some r === Heap.at (own t) p} = "%pref_read"

external write : (p : 'a t) -> (v : 'a) -> (t : {t : 'a token | Heap.mem (own t) p}) @ unique ->
  {r : 'a token | own r === Heap.put (own t) p v} @ unique = "%pref_write"

(** The cells inside the domain of [sel], and the others. *)
external split : (sel : 'a heap) @ ghost -> (t : 'a token) @ unique ->
  {r : 'a partition | own r.#left === Heap.restrict (own t) sel && own r.#right === Heap.exclude (own t) sel} @ unique
  = "%pref_split"

external join : (a : 'a token) @ unique -> (b : 'a token) @ unique ->
  {r : 'a token | own r === Heap.union (own a) (own b) && Heap.disjoint (own a) (own b)} @ unique = "%pref_join"

external equal : (p : 'a t) -> (q : 'a t) -> {r : bool | r = (p === q)} = "%pref_equal"

(* No program can name these. They make the inputs of tests and counterexamples. *)
open struct
  external numbered : int -> 'a t = "%pref_numbered"
  external adopt : 'a t -> 'a -> 'a token -> 'a token = "%pref_adopt"

  let input_cell (n : {n : int | 0 <= n && n < 64}) : 'a t = numbered n
  let input_no_heap () : 'a heap @ ghost = Heap.empty ()
  let input_heap (n : {n : int | 0 <= n && n < 64}) (v : 'a) (h : 'a heap) : 'a heap @ ghost =
    Heap.put h (numbered n) v
  let input_no_token () : 'a token = empty ()
  let input_token (n : {n : int | 0 <= n && n < 64}) (v : 'a) (t : 'a token) : 'a token = adopt (numbered n) v t
end
