(* Proofs allow 2^60 - 1 elements, so a length between OCaml's limit and that is a lack of memory. *)
open struct
  let[@inline] check_room n = if n > Stdlib.Sys.max_array_length && n < 1 lsl 60 then raise Out_of_memory
end

let[@inline] make n x = check_room n; make n x
let[@inline] init n f = check_room n; init n f

let make_matrix rows columns x =
  if columns < 0 then invalid_arg "Array.make_matrix"
  else if rows < 0 then invalid_arg "Array.make"
  else init rows (fun _ -> make columns x)
