(** Persistent sorted arrays, searched in logarithmic time. *)

open Iarray

(** The number of binary digits. *)
let rec digits (n : int) : {d : Bigint.t | d >= 0Z} =
  if n <= 0 then 0Z else Bigint.succ (digits (n / 2))

(** [big] is [small] with [v] put in at [p]. *)
let is_spliced (big : 'a iarray) (small : 'a iarray) (p : int) (v : 'a) =
  ghost_
    (0 <= p && p <= length small && length big = length small + 1
     && forall_ i -> 0 <= i && i < length big ==>
          get big i === if i < p then get small i else if i = p then v else get small (i - 1))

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
  let sorted (a : O.t iarray) =
    ghost_ (forall_ i j -> 0 <= i && i < j && j < length a ==> O.leq (get a i) (get a j))

  type t = {a : O.t iarray | sorted a}

  let ties (x : O.t) (y : O.t) = O.leq x y && O.leq y x
  let holds (a : t) (v : O.t) (i : int) = 0 <= i && i < length a && ties (get a i) v
  let search_steps (a : t) (v : O.t) = Bigint.(2Z * (O.price v + 3Z) * digits (length a) + 2Z)
  let copy_steps (a : t) = Bigint.(3Z * of_int (length a) + 4Z)

  val empty : {a : t | length a = 0}

  (** The elements below [v] end at the first index, and those above it start at the second. *)
  val equal_range :
    (a : t) -> (v : O.t) ->
    {r : int * int | let low, high = r in
                     0 <= low && low <= high && high <= length a
                     && forall_ i -> 0 <= i && i < length a ==>
                          O.leq v (get a i) = (low <= i) && O.leq (get a i) v = (i < high)} @@ total
  [@@cost search_steps a v]

  val find_first :
    (a : t) -> (v : O.t) ->
    {r : int option | match r with
                      | Some p -> holds a v p && forall_ i -> holds a v i ==> p <= i
                      | None -> forall_ i -> not (holds a v i)} @@ total
  [@@cost Bigint.succ (search_steps a v)]

  val find_last :
    (a : t) -> (v : O.t) ->
    {r : int option | match r with
                      | Some p -> holds a v p && forall_ i -> holds a v i ==> i <= p
                      | None -> forall_ i -> not (holds a v i)} @@ total
  [@@cost Bigint.succ (search_steps a v)]

  val mem : (a : t) -> (v : O.t) -> {r : bool | r = exists_ i -> holds a v i} @@ total
  [@@cost Bigint.(search_steps a v + 2Z)]

  (** Puts [v] after its ties, and tells where. *)
  val insert :
    (a : t) -> (v : O.t) ->
    {r : int * t | let p, b = r in p = snd (equal_range a v) && is_spliced b a p v}
  [@@raises Invalid_argument _ -> length a = Sys.max_array_length]
  [@@cost Bigint.(search_steps a v + copy_steps a)]

  val remove_at :
    (a : t) -> (p : {p : int | 0 <= p && p < length a}) -> {b : t | is_spliced a b p (get a p)}
    @@ total
  [@@cost copy_steps a]

  val remove_one :
    (a : t) -> (v : O.t) ->
    {r : t option | match find_first a v with
                    | Some p -> r === Some (remove_at a p)
                    | None -> r = None} @@ total
  [@@cost Bigint.(search_steps a v + copy_steps a + 3Z)]
end
