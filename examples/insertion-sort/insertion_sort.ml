(* Insertion sort gives a sorted permutation: each value occurs in it as often as before. *)

(* The specification. *)

let rec sorted (xs : int list) =
  match xs with
  | a :: (b :: _ as rest) -> a <= b && sorted rest
  | _ -> true

let rec count (v : int) (xs : int list) : Bigint.t =
  match xs with
  | [] -> 0Z
  | x :: rest -> if x = v then Bigint.succ (count v rest) else count v rest

(* The code. Its types say that it sorts, and that needs no further proof. *)

let rec insert (x : int) (xs : {l : int list | sorted l}) : {r : int list | sorted r} =
  match xs with
  | [] -> [x]
  | y :: rest -> if x <= y then x :: xs else y :: insert x rest

let rec sort (xs : int list) : {r : int list | sorted r} =
  match xs with
  | [] -> []
  | x :: rest -> insert x (sort rest)

(* The permutation, for any value [v]. The induction, and a lemma about [insert], are found. *)

let (sort_permutes @ total) (v : int) (xs : int list) : {u : unit | count v (sort xs) = count v xs} = ()

let () =
  let numbers = sort [31; 4; 15; 9; 26; 4] in
  print_endline (String.concat " " (List.map string_of_int numbers))
