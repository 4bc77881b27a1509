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

open struct
  external mix : int -> int -> int -> char -> int = "%hash"
end

let hash c = mix 10 100 0 c

(** {1 The laws of [compare], which [Set.TotalOrderedType] asks for} *)

let (reflexive @ total) (x : t) : {u : unit | compare x x = 0} = ()

let (antisymmetric @ total) (x : t) (y : t)
    : {u : unit | (compare x y < 0) = (compare y x > 0) && (compare x y = 0) = (compare y x = 0)} = ()

let (transitive @ total) (x : t) (y : t) (z : t)
    : {u : unit | compare x y <= 0 && compare y z <= 0 ==> compare x z <= 0} = ()

let (exact @ total) (x : t) (y : t) : {u : unit | compare x y = 0 ==> x === y} = ()
