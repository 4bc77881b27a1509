open Sparse

(* These follow from the interface alone. *)
let (last_write_wins @ total) (a : 'a t) i x y j
    : {u : unit | lookup (set (set a i x) i y) j === lookup (set a i y) j} = ()

let (writes_commute @ total) (a : 'a t) i x (k : {k : int | k <> i}) y j
    : {u : unit | lookup (set (set a i x) k y) j === lookup (set (set a k y) i x) j} = ()

let print a = print_endline (String.concat " " (List.init (length a) (fun i -> get a i)))

let () =
  let original = empty [: "the"; "quick"; "brown"; "fox" :] in
  let edited = set (set (set original 3 "bear") 1 "slow") 99 "ignored" in
  List.iter print [edited; clear edited 3; original]
