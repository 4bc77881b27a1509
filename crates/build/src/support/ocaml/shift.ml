(* Written by `refrain build`: shifts whose count is not known to lie in 0 to 63. *)

let bad_count = Invalid_argument "shift count out of range"
let[@inline] left x n = if n land 63 = n then x lsl n else raise bad_count
let[@inline] right_logical x n = if n land 63 = n then x lsr n else raise bad_count
let[@inline] right x n = if n land 63 = n then x asr n else raise bad_count
