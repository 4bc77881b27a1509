(** The pointers of [Pref], with tokens that are ghost. The contracts of the externals are trusted. *)

type 'a t = 'a Pref.t
type 'a pref = 'a Pref.t
type 'a heap = 'a Pref.heap
type 'a token = 'a Pref.token
type ('v, 'a) step = { value : 'v @@ global; state : 'a token @@ ghost }
type 'a partition = { left : 'a token @@ ghost; right : 'a token @@ ghost }

module Heap = Pref.Heap

(** The cells of a token, and what they hold. *)
external own : 'a token @ local immutable ghost -> 'a heap @ ghost = "%pref_own"

external empty : unit -> {r : 'a token | own r === Heap.empty ()} @ unique ghost = "%pref_empty"

external alloc : (v : 'a) -> (t : 'a token) @ unique ghost ->
  {r : ('a t, 'a) step | not (Heap.mem (own t) r.value) && own r.state === Heap.put (own t) r.value v} @ unique
  = "%pref_alloc"

external read : (p : 'a t) -> (t : {t : 'a token | Heap.mem (own t) p}) @ local read ghost ->
  {r : 'a | Some r === Heap.at (own t) p} = "%pref_read"

external write : (p : 'a t) -> (v : 'a) -> (t : {t : 'a token | Heap.mem (own t) p}) @ unique ghost ->
  {r : 'a token | own r === Heap.put (own t) p v} @ unique ghost = "%pref_write"

(** The cells inside the domain of [sel], and the others. *)
external split : (sel : 'a heap) @ ghost -> (t : 'a token) @ unique ghost ->
  {r : 'a partition | own r.left === Heap.restrict (own t) sel && own r.right === Heap.exclude (own t) sel} @ unique
  = "%pref_split"

external join : (a : 'a token) @ unique ghost -> (b : 'a token) @ unique ghost ->
  {r : 'a token | own r === Heap.union (own a) (own b) && Heap.disjoint (own a) (own b)} @ unique ghost = "%pref_join"
