(* Selection sort gives a sorted list with the same count of each value. *)
open Bigint

let rec size (xs : t list) : {n : t | n >= 0Z} = match xs with [] -> 0Z | _ :: rest -> 1Z + size rest

let rec count (v : t) (xs : t list) =
  match xs with [] -> 0Z | x :: rest -> (if x = v then 1Z else 0Z) + count v rest

let rec at_least (low : t) (xs : t list) = match xs with [] -> true | x :: rest -> low <= x && at_least low rest

let rec sorted (xs : t list) = match xs with [] -> true | x :: rest -> at_least x rest && sorted rest

type choice = { least : t; others : t list }

let rec (select @ total) (x : t) (xs : t list)
  : {r : choice | r.least <= x && at_least r.least r.others && size r.others = size xs
      && (forall_ (v : t) -> count v (r.least :: r.others) = count v (x :: xs))
      && (forall_ (low : t) -> at_least low (x :: xs) ==> at_least low (r.least :: r.others))} =
  match xs with
  | [] -> { least = x; others = [] }
  | y :: rest ->
    let r = select (if x <= y then x else y) rest in
    { least = r.least; others = (if x <= y then y else x) :: r.others }

let rec (sort @ total) (xs : t list)
  : {r : t list | sorted r && (forall_ (v : t) -> count v r = count v xs)
      && (forall_ (low : t) -> at_least low xs ==> at_least low r)} =
  match xs with
  | [] -> []
  | x :: rest ->
    let r = select x rest in
    r.least :: sort r.others
[@@decreases size xs]
