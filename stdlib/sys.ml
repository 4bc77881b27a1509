(** The program's surroundings. *)

external arguments : unit -> string array = "%arguments"

(** The name of the program, and then its arguments. *)
let argv = arguments ()

let word_size = 64
let int_size = 63
