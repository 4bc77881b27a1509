(** The part of [List] that arrays need, apart so that using them does not load all of [List]. *)

(** The exact length. *)
let rec (size @ total) (xs : 'a list) : {n : Bigint.t | n >= 0Z} =
  match xs with [] -> 0Z | _ :: rest -> Bigint.add 1Z (size rest)

(** Can wrap in a proof, where a list may be of any length. Specifications use [size]. *)
let rec length xs = match xs with [] -> 0 | _ :: rest -> 1 + length rest
[@@cost size xs]

(** Interleaves two sorted lists. In a tie, the first list goes first. *)
let rec (merge @ total) order xs ys =
  match xs, ys with
  | [], _ -> ys
  | _, [] -> xs
  | x :: xs_rest, y :: ys_rest ->
    if order x y <= 0 then x :: merge order xs_rest ys else y :: merge order xs ys_rest
[@@decreases Bigint.add (size xs) (size ys)]

(** The steps of [sort], for proofs about it. They keep sorted runs of doubling length. *)
module Runs = struct
  (** Carries as a binary counter does. *)
  let rec add order run runs =
    match runs with
    | [] -> [run]
    | [] :: longer -> run :: longer
    | earlier :: longer -> [] :: add order (merge order earlier run) longer

  let rec gather order runs xs =
    match xs with [] -> runs | x :: rest -> gather order (add order [x] runs) rest

  let rec join order later runs =
    match runs with [] -> later | earlier :: longer -> join order (merge order earlier later) longer
end

(** A stable merge sort. *)
let sort order xs = Runs.join order [] (Runs.gather order [] xs)
