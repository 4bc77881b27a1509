(** Characters, which are bytes. *)

type t = char

external code : char -> int = "%char_code"

(** Raises [Invalid_argument] outside 0 to 255. *)
external chr : int -> char = "%char_of_code"

(** The character as it is written between single quotes. *)
external escaped : char -> string = "%char_escaped"

let (lowercase_ascii @ total) c = if code c >= 65 && code c <= 90 then chr (code c + 32) else c
let (uppercase_ascii @ total) c = if code c >= 97 && code c <= 122 then chr (code c - 32) else c

external equal : char -> char -> bool = "%equal"

(** The difference of the codes. *)
let compare a b = code a - code b
