(** Quicksort in place, by any order, on one thread or several. *)

open Borrow_iarray

module type Order = sig
  type t : logical_data

  val leq : t -> t -> bool @@ total
  [@@cost 1Z]

  val connected : (a : t) -> (b : t) -> {u : unit | leq a b || leq b a} @@ total
  [@@auto]
end

module Make (O : Order) : sig
  (** Each element is at most the next. *)
  let sorted (a : O.t iarray) =
    ghost_ (forall_ i -> 0 < i && i < Iarray.length a ==> O.leq a.:(i - 1) a.:(i))

  let same_counts (a : O.t iarray) (b : O.t iarray) =
    ghost_ (forall_ (x : O.t) -> Model.count x a = Model.count x b)

  let sorts before after = ghost_ (sorted after && same_counts before after)

  (** The loan ends with its elements in order. *)
  let ends_sorted (s : O.t Slice.t @ local immutable) =
    ghost_ (sorts (Slice.current s) (Slice.final s))

  val sort : (s : O.t Slice.t) @ local unique -> {u : unit | ends_sorted s}
  [@@cost let n = Bigint.of_int (Slice.length s) in Bigint.(20Z * n * n + 10Z)] [@@raises nothing]

  (** Forks at the first [depth] levels of the recursion. *)
  val parallel_sort : (depth : int) -> (s : O.t Slice.t) @ local unique ->
    {u : unit | ends_sorted s}
  [@@terminates] [@@raises nothing]

  val sort_array : (depth : int) -> (a : O.t Owned_array.t) @ unique ->
    {b : O.t Owned_array.t | sorts (Owned_array.contents a) (Owned_array.contents b)} @ unique
  [@@terminates] [@@raises nothing]
end
