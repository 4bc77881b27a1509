(* False: in a list of positions in itself, no two elements point at each other. *)

let rec (all_below @ total) (limit : int) (xs : int list) : bool =
  match xs with
  | [] -> true
  | x :: rest -> 0 <= x && x < limit && all_below limit rest

let rec (at @ total) (xs : int list) (i : int) : int =
  match xs with
  | [] -> -1
  | x :: rest -> if i = 0 then x else at rest (i - 1)

let rec (has_couple @ total) (all : int list) (i : int) (xs : int list) : bool =
  match xs with
  | [] -> false
  | j :: rest -> (j <> i && at all j = i) || has_couple all (i + 1) rest

let prop (xs : {xs : int list | all_below (List.length xs) xs}) : {u : unit | not (has_couple xs 0 xs)} =
  assume_ ()
