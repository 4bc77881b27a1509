(* The fewest insertions, deletions and replacements that turn one word into another.
   [[@@raises nothing]] asks for a proof of every index. The loops need no invariant. *)

(* A row has one more cell than the word has letters, and that many must fit in an array. *)
type word = {w : string | String.length w < Sys.max_array_length}

let distance (source : string) (target : word) : int =
  let width = String.length target in
  let above = Array.init (width + 1) (fun j -> j) in
  let row = Array.make (width + 1) 0 in
  for i = 1 to String.length source do
    row.(0) <- i;
    for j = 1 to width do
      let replace = if source.[i - 1] = target.[j - 1] then 0 else 1 in
      row.(j) <- min (above.(j - 1) + replace) (1 + min above.(j) row.(j - 1))
    done;
    Array.blit row 0 above 0 (width + 1)
  done;
  above.(width)
[@@raises nothing]

let () =
  Printf.printf "kitten to sitting: %d\n" (distance "kitten" "sitting");
  Printf.printf "flaw to lawn: %d\n" (distance "flaw" "lawn");
  Printf.printf "nothing to word: %d\n" (distance "" "word")
