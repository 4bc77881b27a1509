(* The same distance, but it forgets that cell [j] stands for letter [j - 1] of the target.
   The report gives two words that crash it. *)

type word = {w : string | String.length w < Sys.max_array_length}

(* expect: refuted *)
let distance (source : string) (target : word) : int =
  let width = String.length target in
  let above = Array.init (width + 1) (fun j -> j) in
  let row = Array.make (width + 1) 0 in
  for i = 1 to String.length source do
    row.(0) <- i;
    for j = 1 to width do
      let replace = if source.[i - 1] = target.[j] then 0 else 1 in
      row.(j) <- min (above.(j - 1) + replace) (1 + min above.(j) row.(j - 1))
    done;
    Array.blit row 0 above 0 (width + 1)
  done;
  above.(width)
[@@raises nothing]
