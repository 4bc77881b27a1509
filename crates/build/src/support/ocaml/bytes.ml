(* Proofs allow 2^60 - 1 bytes, so a length between OCaml's limit and that is a lack of memory. *)
open struct
  let[@inline] check_room n = if n > Stdlib.Sys.max_string_length && n < 1 lsl 60 then raise Out_of_memory
end

let[@inline] make n c = check_room n; make n c
let[@inline] init n f = check_room n; init n f
let[@inline] create n = make n '\000'

let extend b left right =
  let result = extend b left right in
  let size = length result in
  let front = Stdlib.max 0 (Stdlib.min left size) and back = Stdlib.max 0 (Stdlib.min right size) in
  fill result 0 front '\000';
  fill result (size - back) back '\000';
  result
