(** Truth values. [false] comes first. *)

type t = bool

external not : bool -> bool = "%boolnot"
external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"
external equal : bool -> bool -> bool = "%equal"
external compare : bool -> bool -> int = "%compare"

let logand a b = a && b
let logor a b = a || b
let logxor (a : bool) b = a <> b
let to_int b = if b then 1 else 0
let to_float b = if b then 1.0 else 0.0
let to_string b = string_of_bool b

open struct
  external mix : int -> int -> int -> bool -> int = "%hash"
end

let hash b = mix 10 100 0 b

(** {1 The laws of [compare], which [Set.TotalOrderedType] asks for} *)

let (reflexive @ total) (x : t) : {u : unit | compare x x = 0} = ()

let (antisymmetric @ total) (x : t) (y : t)
    : {u : unit | (compare x y < 0) = (compare y x > 0) && (compare x y = 0) = (compare y x = 0)} = ()

let (transitive @ total) (x : t) (y : t) (z : t)
    : {u : unit | compare x y <= 0 && compare y z <= 0 ==> compare x z <= 0} = ()

let (exact @ total) (x : t) (y : t) : {u : unit | compare x y = 0 ==> x === y} = ()
