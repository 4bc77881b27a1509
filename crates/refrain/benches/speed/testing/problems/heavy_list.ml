(* False: percentages never add up to 250. The weight has to move from one element to another. *)

type percent = {x : int | 0 <= x && x <= 100}

let rec (total @ total) (xs : int list) : int =
  match xs with
  | [] -> 0
  | x :: rest -> x + total rest

let prop (xs : percent list) : {u : unit | total xs < 250} = assume_ ()
