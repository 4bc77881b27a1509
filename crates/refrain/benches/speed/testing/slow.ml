(* True, and slow: each case sorts a few hundred numbers by insertion. *)

let rec (insert @ total) (x : int) (xs : int list) : int list =
  match xs with
  | y :: rest when y < x -> y :: insert x rest
  | _ -> x :: xs

let rec (sort @ total) (xs : int list) : int list =
  match xs with
  | [] -> []
  | x :: rest -> insert x (sort rest)

let rec scatter (count : int) (seed : int) : int list =
  if count = 0 then [] else seed :: scatter (count - 1) ((seed * 48271 + 11) land 1048575)

let prop (seed : int) : {n : int | n = 400} = assume_ (List.length (sort (scatter 400 seed)))
