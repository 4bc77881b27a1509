module Alphabetically = Merge_sort.Make (struct
  type t = string
  let price word = Bigint.of_int (String.length word)

  (* Comparing strings is charged the length of the first. *)
  let leq (a : t) (b : t) = if String.length a <= String.length b then a <= b else b >= a
  let connected _ _ = ()
  let transitive _ _ _ = ()
end)

module By_length = Merge_sort.Make (struct
  type t = string
  let price _ = 0Z
  let leq a b = String.length a <= String.length b
  let connected _ _ = ()
  let transitive _ _ _ = ()
end)

let print words = print_endline (String.concat " " words)

(* The second sort is stable, so words of one length stay in the order of the first. *)
let () =
  let words = String.split_on_char ' ' "the quick brown fox jumps over a lazy dog" in
  let alphabetical = Alphabetically.sort words in
  print alphabetical;
  print (By_length.sort alphabetical)
