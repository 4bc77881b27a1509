(** Base64 with padding, as in RFC 4648. *)

(** The longest string whose encoding fits in a string. *)
let max_length = Sys.max_string_length / 4 * 3

val encode : {s : string | String.length s <= max_length} -> string @@ total
[@@raises nothing]

(** [None] for a stray character, wrong padding, or spare bits that are not zero. *)
val decode : string -> string option @@ total
[@@raises nothing]

val decode_exn : (text : string) -> string
[@@raises Invalid_argument _ -> decode text = None]

val round_trip :
  (s : {s : string | String.length s <= max_length}) -> {u : unit | decode (encode s) = Some s} @@ total
