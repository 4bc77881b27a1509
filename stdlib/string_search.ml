(** The two walks behind the searches of [String]. Their laws are in [String_spec]. *)

open struct
  external length : string -> int = "%string_length"
  external get : string -> int -> char = "%string_safe_get"
end

(** The first place, at or after [i], where [p] gives [wanted]. *)
let rec (up @ total) p (wanted : bool) s i
    : {r : int option | match r with None -> true | Some k -> 0 <= i && i <= k && k < length s} =
  if i < 0 || i >= length s then None
  else if p (get s i) = wanted then Some i
  else up p wanted s (i + 1)
[@@decreases length s - i]

(** The last place, at or before [i], where [p] gives [wanted]. *)
let rec (down @ total) p (wanted : bool) s i
    : {r : int option | match r with None -> true | Some k -> 0 <= k && k <= i && i < length s} =
  if i < 0 || i >= length s then None
  else if p (get s i) = wanted then Some i
  else down p wanted s (i - 1)
[@@decreases i]
