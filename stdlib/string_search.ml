(** The two walks behind the searches of [String]. Their laws are in [String_spec]. *)

open struct
  external length : string -> int = "%string_length"
  external get : string -> int -> char = "%string_safe_get"
end

(** The first place, at or after [i], whose character passes. *)
let rec (up @ total) p s i
    : {r : int option | match r with None -> true | Some k -> 0 <= i && i <= k && k < length s} =
  if i < 0 || i >= length s then None else if p (get s i) then Some i else up p s (i + 1)
[@@decreases length s - i]

(** The last place, at or before [i], whose character passes. *)
let rec (down @ total) p s i
    : {r : int option | match r with None -> true | Some k -> 0 <= k && k <= i && i < length s} =
  if i < 0 || i >= length s then None else if p (get s i) then Some i else down p s (i - 1)
[@@decreases i]
