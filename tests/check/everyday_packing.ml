(* Fields that are packed into an integer, as a codec does. *)

let middle (a : char) (b : char) (c : char) : {n : int | n = Char.code b} =
  (((Char.code a lsl 16) lor (Char.code b lsl 8) lor Char.code c) lsr 8) land 255

let across (a : char) (b : char) : {n : int | n = Char.code a mod 4 * 16 + Char.code b / 16} =
  (((Char.code a lsl 8) lor Char.code b) lsr 4) land 63

(* expect: refuted *)
let carried (a : char) (b : char) : {n : int | n = Char.code a / 4} = ((Char.code a lsl 4) + Char.code b) lsr 6

(* expect: refuted *)
let borrowed (a : char) (b : char) : {n : int | n = Char.code a} = ((Char.code a lsl 8) - Char.code b) asr 8

let if_it_fits (a : int) (b : int) : {same : bool | 0 <= b && b < 64 ==> same} = (a lsl 6) lor b = 64 * a + b

(* expect: refuted with a = 1 and b = 64 *)
let overlapping (a : int) (b : int) : {same : bool | 0 <= b && b <= 64 ==> same} = (a lsl 6) lor b = 64 * a + b
