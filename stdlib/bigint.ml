(** Integers that never wrap. Every operation but [of_string] is total. *)

type t = bigint

let zero = 0Z
let one = 1Z
let minus_one = -1Z

external neg : t -> t = "%bigint_neg"
external add : t -> t -> t = "%bigint_add"
external sub : t -> t -> t = "%bigint_sub"
external mul : t -> t -> t = "%bigint_mul"

(** Euclidean division. [div a 0Z] is [0Z]. *)
external div : t -> t -> t = "%bigint_div"

(** Lies from [0Z] up to the size of the divisor, except that [modulo a 0Z] is [a]. *)
external modulo : t -> t -> t = "%bigint_modulo"

external of_int : int -> t = "%bigint_of_int"

(** Wraps a number that does not fit. *)
external to_int : t -> int = "%bigint_to_int"

(** [None] for a number that does not fit. *)
let to_int_opt n = if of_int min_int <= n && n <= of_int max_int then Some (to_int n) else None

external to_string : t -> string = "%string_of_bigint"

(** Reads decimal digits, with an optional sign. Underscores may follow any digit. *)
external of_string_opt : string -> t option = "%parse_bigint"

let of_string text = match of_string_opt text with Some n -> n | None -> failwith "Bigint.of_string"
[@@raises Failure _ -> of_string_opt text = None]

let abs n = if n >= 0Z then n else neg n
let succ n = add n 1Z
let pred n = sub n 1Z

external equal : t -> t -> bool = "%equal"
external compare : t -> t -> int = "%compare"
external min : t -> t -> t = "%min"
external max : t -> t -> t = "%max"

(** {1 The laws of [compare], which [Set.TotalOrderedType] asks for} *)

let (reflexive @ total) (x : t) : {u : unit | compare x x = 0} = ()

let (antisymmetric @ total) (x : t) (y : t)
    : {u : unit | (compare x y < 0) = (compare y x > 0) && (compare x y = 0) = (compare y x = 0)} = ()

let (transitive @ total) (x : t) (y : t) (z : t)
    : {u : unit | compare x y <= 0 && compare y z <= 0 ==> compare x z <= 0} = ()

let (exact @ total) (x : t) (y : t) : {u : unit | compare x y = 0 ==> x === y} = ()

(** {1 Operators, for [Bigint.( ... )]} *)

(** Open this for a whole file: it leaves [=] and the other comparisons as they are. *)
module Arithmetic = struct
  external ( ~- ) : t -> t = "%bigint_neg"
  external ( + ) : t -> t -> t = "%bigint_add"
  external ( - ) : t -> t -> t = "%bigint_sub"
  external ( * ) : t -> t -> t = "%bigint_mul"
  external ( / ) : t -> t -> t = "%bigint_div"
  external ( mod ) : t -> t -> t = "%bigint_modulo"
end

include Arithmetic

external ( = ) : t -> t -> bool = "%equal"
external ( <> ) : t -> t -> bool = "%notequal"
external ( < ) : t -> t -> bool = "%lessthan"
external ( <= ) : t -> t -> bool = "%lessequal"
external ( > ) : t -> t -> bool = "%greaterthan"
external ( >= ) : t -> t -> bool = "%greaterequal"
