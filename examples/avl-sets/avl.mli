(** Finite sets of any ordered type. [bits n] is the number of binary digits of [n]. *)

open Bigint.Arithmetic
open Number_theory

module type Order = sig
  type t : logical_data
  val compare : (x : t) -> (y : t) -> {r : int | (r = 0) = (x === y)} @@ total [@@cost 1Z]
  val opposite : (x : t) -> (y : t) -> {u : unit | (compare x y < 0) = (compare y x > 0)} @@ total
  val transitive : (x : t) -> (y : t) -> (z : t) ->
    {u : unit | compare x y < 0 && compare y z < 0 ==> compare x z < 0} @@ total
end

module Make (O : Order) : sig
  type t : logical_data

  val size : t -> natural @@ total [@@cost 1Z]
  val mem : O.t -> (s : t) -> bool @@ total [@@cost 6Z * bits (size s) + 1Z]
  val empty : {s : t | size s = 0Z && forall_ x -> not (mem x s)} @@ total

  val add : (x : O.t) -> (s : t) ->
    {r : t | size r = (if mem x s then size s else size s + 1Z)
             && forall_ y -> mem y r = (y === x || mem y s)} @@ total
  [@@cost 50Z * (bits (size s) + 1Z)]

  val remove : (x : O.t) -> (s : t) ->
    {r : t | size r = (if mem x s then size s - 1Z else size s)
             && forall_ y -> mem y r = (not (y === x) && mem y s)} @@ total
  [@@cost 50Z * (bits (size s) + 1Z)]

  val union : (a : t) -> (b : t) -> {r : t | forall_ x -> mem x r = (mem x a || mem x b)} @@ total
  [@@cost 60Z * (min (size a) (size b) + 1Z) * (bits (size a + size b) + 1Z)]

  let rec increasing xs =
    match xs with x :: (y :: _ as rest) -> O.compare x y < 0 && increasing rest | _ -> true

  val elements : (s : t) ->
    {xs : O.t list | increasing xs && List.size xs = size s
                     && forall_ x -> List_spec.member x xs = mem x s} @@ total
  [@@cost 2Z * size s + 1Z]

  val equal : (a : t) -> (b : t) ->
    {r : bool | r = (forall_ x -> mem x a = mem x b) && (r ==> size a = size b)} @@ total
  [@@cost 5Z * (size a + size b + 1Z)]
end
