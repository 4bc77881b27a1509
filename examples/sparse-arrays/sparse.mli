(** Persistent arrays that share a base, and store only where they differ from it. *)

type 'a t : immutable_data

val base : 'a t -> 'a iarray @@ total [@@cost 0Z]

let length (a : 'a t) = Iarray.length (base a)

(** [None] out of bounds. *)
let read (items : 'a iarray) (i : int) =
  if 0 <= i && i < Iarray.length items then Some (Iarray.get items i) else None

(** The number of entries that are stored, which bounds every cost. *)
val stored :
  (a : 'a t) -> {n : Bigint.t | 0Z <= n && n <= Bigint.of_int (length a)} @ ghost @@ total

val lookup :
  (a : 'a t) -> (i : int) -> {r : 'a option | (r <> None) = (0 <= i && i < length a)} @@ total
[@@cost Bigint.(stored a + 5Z)]

val get :
  (a : 'a t) -> (i : {i : int | 0 <= i && i < length a}) -> {x : 'a | lookup a i === Some x}
  @@ total
[@@cost Bigint.(stored a + 6Z)]

val empty :
  (items : 'a iarray) ->
  {r : 'a t | base r === items && stored r = 0Z && forall_ j -> lookup r j === read items j}
  @@ total
[@@cost 0Z]

(** Does nothing out of bounds. *)
val set :
  (a : 'a t) -> (i : int) -> (x : 'a) ->
  {r : 'a t | base r === base a && stored r <= Bigint.succ (stored a)
              && forall_ j ->
                   lookup r j === if j = i && 0 <= i && i < length a then Some x else lookup a j}
  @@ total
[@@cost Bigint.(stored a + 5Z)]

val clear :
  (a : 'a t) -> (i : int) ->
  {r : 'a t | base r === base a && stored r <= stored a
              && forall_ j -> lookup r j === if j = i then read (base a) i else lookup a j}
  @@ total
[@@cost Bigint.(stored a + 5Z)]
