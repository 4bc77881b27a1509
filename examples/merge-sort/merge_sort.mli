(** A stable sort of lists, in O(n log n) steps. *)

open Bigint.Arithmetic

(** Rounds up. *)
let rec log2 (n : Bigint.t) : {d : Bigint.t | d >= 0Z} =
  if n <= 1Z then 0Z else 1Z + log2 ((n + 1Z) / 2Z)

(** Different values may tie. *)
module type Preorder = sig
  type t : logical_data

  (** The most steps that a comparison with this value takes. *)
  val price : t -> {n : Bigint.t | n >= 0Z} @@ total

  val leq : (x : t) -> (y : t) -> bool @@ total [@@cost min (price x) (price y)]
  val connected : (x : t) -> (y : t) -> {u : unit | leq x y || leq y x} @@ total

  val transitive :
    (x : t) -> (y : t) -> (z : t) -> {u : unit | leq x y && leq y z ==> leq x z} @@ total
end

module Make (O : Preorder) : sig
  let rec sorted (xs : O.t list) =
    match xs with x :: (y :: _ as rest) -> O.leq x y && sorted rest | _ -> true

  let ties (x : O.t) (y : O.t) = O.leq x y && O.leq y x

  let rec weight (xs : O.t list) : {n : Bigint.t | n >= 0Z} =
    match xs with [] -> 0Z | x :: rest -> O.price x + 2Z + weight rest

  (** Each price is paid ⌈log₂ n⌉ times, so there are at most n ⌈log₂ n⌉ comparisons. *)
  val sort : (xs : O.t list) -> {r : O.t list | sorted r && List_spec.permutation r xs} @@ total
  [@@cost let n = List.size xs in weight xs * log2 n + 5Z * n + 2Z]

  (** The elements that tie with [x] keep their order. *)
  val stable :
    (x : O.t) -> (xs : O.t list) ->
    {u : unit | List.filter (ties x) (sort xs) === List.filter (ties x) xs} @@ total
end
