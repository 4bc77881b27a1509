(* Specifications that are built from the library's predicates and laws. *)

open List_spec

let rec (insert @ total) (x : int) (xs : {l : int list | sorted Int.compare l})
    : {r : int list | sorted Int.compare r} =
  match xs with [] -> [x] | y :: rest -> if x <= y then x :: xs else y :: insert x rest

let rec (count_insert @ total) z x (xs : {l : int list | sorted Int.compare l})
    : {u : unit | count z (insert x xs) = count z (x :: xs)} =
  match xs with [] -> () | _ :: rest -> count_insert z x rest

let add (x : int) (xs : {l : int list | sorted Int.compare l}) : {r : int list | permutation r (x :: xs)} =
  ghost_ (permutation_of_counts (insert x xs) (x :: xs) (fun z -> count_insert z x xs));
  insert x xs

let ordered (xs : int list) : {r : int list | sorted Int.compare r && permutation r xs} =
  ghost_ (sorted_sort Int.compare (fun _ _ -> ()) xs; permutation_sort Int.compare xs);
  List.sort Int.compare xs

let by_name (xs : string list) : {r : string list | sorted String.compare r} =
  ghost_ (sorted_sort String.compare (fun a b -> String.antisymmetric a b) xs);
  List.sort String.compare xs

(* expect: refuted with xs = [0; 0] *)
let unique (xs : int list) : {r : int list | permutation r xs} = List.sort_uniq Int.compare xs

let round_trip (xs : 'a list) : {r : 'a list | r === xs} = ghost_ (rev_rev xs); List.rev (List.rev xs)

(* expect: mode *)
let has (x : int) (xs : int list) : int = if member x xs then 1 else 0

let exchange (xs : int list) i j : {r : int list | Vox_int_sequence.permutation r xs} =
  ghost_ (Vox_int_sequence.permutation_swap xs i j);
  Vox_sequence.swap xs i j

let stored (a : {a : int iarray | Iarray.length a > 0}) (v : int) : {r : int | r = v} =
  Vox_iarray.get (Vox_iarray.updated a 0 v) 0

let (one_step @ total) (x : int) xs : {u : unit | Vox_sequence.length (x :: xs) > 0Z} =
  Vox_sequence.length_def (x :: xs)
