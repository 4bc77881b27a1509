(* Proofs allow 2^60 - 1 bytes, so a length between OCaml's limit and that is a lack of memory. *)
open struct
  let[@inline] check_room n = if n > Stdlib.Sys.max_string_length && n < 1 lsl 60 then raise Out_of_memory
end

let[@inline] make n c = check_room n; make n c
let[@inline] init n f = check_room n; init n f
