type level = {n : int | 0 <= n && n <= SIZE}

type span = { lo : level; hi : {h : level | lo <= h} }

type command =
  | Fill of level
  | Drain of level
  | Halve
  | Reset

type tree =
  | Leaf
  | Node of tree * int * tree

exception Short of {n : int | n > 0}

let rec sorted (xs : int list) =
  match xs with
  | a :: (b :: _ as rest) -> a <= b && sorted rest
  | _ -> true

let rec size (xs : int list) =
  match xs with
  | [] -> 0Z
  | _ :: rest -> Bigint.add 1Z (size rest)

let rec nodes (t : tree) =
  match t with
  | Leaf -> 0Z
  | Node (left, _, right) -> Bigint.add 1Z (Bigint.add (nodes left) (nodes right))

val clamp : (lo : int) -> (hi : {h : int | lo <= h}) -> int -> {r : int | lo <= r && r <= hi} @@ total

val score : int -> {r : int | 0 <= r && r <= 100} @@ total

val distance : (a : level) -> (b : level) -> {d : level | a + d = b || b + d = a} @@ total

val middle : (lo : level) -> (hi : {h : level | lo < h}) -> {m : int | lo <= m && m < hi} @@ total

val fill : (have : level) -> level -> {r : level | r >= have} @@ total

val drain : (have : level) -> (want : level) -> {r : level | r = have - want}

val apply : level -> command -> level

val replay : level -> command list -> level

val hull : (a : span) -> (b : span) -> {r : span | r.lo <= a.lo && r.hi >= b.hi} @@ total

val overlap : span -> span -> span option @@ total

val insert : (x : int) -> {l : int list | sorted l} -> {r : int list | sorted r} @@ total

val sort : int list -> {r : int list | sorted r} @@ total

val append :
  (xs : int list) -> (ys : int list) -> {r : int list | size r = Bigint.add (size xs) (size ys)} @@ total

val mirror : (t : tree) -> {r : tree | nodes r = nodes t} @@ total

val find : (a : int iarray) -> (key : int) -> {i : int | -1 <= i && i < Iarray.length a}

val levels : int list -> level list

val report : command list -> unit

module Queue : sig
  type t
  val count : t -> {n : int | 0 <= n && n <= SIZE} @@ total
  val empty : {q : t | count q = 0}
  val push : int -> (q : {q : t | count q < SIZE}) -> {r : t | count r = count q + 1} @@ total
  val pop : t -> (int * t) option
end
