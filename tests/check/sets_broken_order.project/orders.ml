(* An order that breaks a law is caught where the example's functor is applied to it. *)

(* expect: refuted *)
(* A difference can wrap. *)
module By_difference = Sorted_set.Make (struct
  type t = int
  let compare (a : int) (b : int) = a - b
  let exact x y = ()
  let opposite x y = ()
  let transitive x y z = ()
end)

(* This module is right by itself: it claims nothing. *)
module Hands = struct
  type t = Rock | Paper | Scissors

  let compare (a : t) (b : t) =
    match a, b with
    | Rock, Paper | Paper, Scissors | Scissors, Rock -> -1
    | _ -> if a = b then 0 else 1
end

(* expect: refuted with x = Hands.Rock and y = Hands.Paper and z = Hands.Scissors *)
module By_winning = Sorted_set.Make (struct
  include Hands
  let exact x y = ()
  let opposite x y = ()
  let transitive x y z = ()
end)
