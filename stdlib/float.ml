(** Floats of 64 bits. Proofs know only that each operation is a function of its arguments. *)

type t = float

let zero = 0.0
let one = 1.0
let minus_one = -1.0
let pi = 3.141592653589793
let infinity = infinity
let neg_infinity = neg_infinity
let nan = nan
let max_float = max_float
let min_float = min_float
let epsilon = epsilon_float

(** {1 Arithmetic} *)

external neg : float -> float = "%negfloat"
external abs : float -> float = "%absfloat"
external add : float -> float -> float = "%addfloat"
external sub : float -> float -> float = "%subfloat"
external mul : float -> float -> float = "%mulfloat"
external div : float -> float -> float = "%divfloat"
external rem : float -> float -> float = "%float_rem"
external pow : float -> float -> float = "%float_power"
external hypot : float -> float -> float = "%float_hypot"
external atan2 : float -> float -> float = "%float_atan2"
external copy_sign : float -> float -> float = "%float_copysign"
external next_after : float -> float -> float = "%float_next_after"
external fma : float -> float -> float -> float = "%float_fma"
external ldexp : float -> int -> float = "%float_ldexp"
external frexp : float -> float * int = "%float_frexp"
external sqrt : float -> float = "%float_sqrt"
external cbrt : float -> float = "%float_cbrt"
external exp : float -> float = "%float_exp"
external exp2 : float -> float = "%float_exp2"
external expm1 : float -> float = "%float_expm1"
external log : float -> float = "%float_log"
external log10 : float -> float = "%float_log10"
external log2 : float -> float = "%float_log2"
external log1p : float -> float = "%float_log1p"
external cos : float -> float = "%float_cos"
external sin : float -> float = "%float_sin"
external tan : float -> float = "%float_tan"
external acos : float -> float = "%float_acos"
external asin : float -> float = "%float_asin"
external atan : float -> float = "%float_atan"
external cosh : float -> float = "%float_cosh"
external sinh : float -> float = "%float_sinh"
external tanh : float -> float = "%float_tanh"
external acosh : float -> float = "%float_acosh"
external asinh : float -> float = "%float_asinh"
external atanh : float -> float = "%float_atanh"
external ceil : float -> float = "%float_ceil"
external floor : float -> float = "%float_floor"
external trunc : float -> float = "%float_trunc"

(** A half goes away from zero. *)
external round : float -> float = "%float_round"

let succ x = next_after x infinity
let pred x = next_after x neg_infinity

(** {1 Order and classes} *)

(** A total order, in which [nan] comes first and the two zeros tie. *)
external compare : float -> float -> int = "%float_compare"

let equal x y = compare x y = 0
let is_nan x = equal x nan
let is_infinite x = equal (abs x) infinity
let is_finite x = not (is_nan x || is_infinite x)
let is_integer x = is_finite x && equal (trunc x) x
let sign_bit x = compare (copy_sign 1.0 x) 0.0 < 0

open struct
  let precedes x y = compare x y < 0 || (equal x y && sign_bit x)
end

(** [min] and [max] give [nan] if either argument is one, and put [-0.] before [0.]. *)
let min x y = if is_nan x then x else if is_nan y then y else if precedes x y then x else y

let max x y = if is_nan x then x else if is_nan y then y else if precedes x y then y else x
let min_max x y = min x y, max x y

(** [min_num] and [max_num] pass over a [nan]. *)
let min_num x y = if is_nan x then y else if is_nan y then x else min x y

let max_num x y = if is_nan x then y else if is_nan y then x else max x y
let min_max_num x y = min_num x y, max_num x y

type nonrec fpclass = fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

let classify_float x = classify_float x
let modf x = modf x

(** {1 Conversions} *)

external of_int : int -> float = "%floatofint"
external to_int : float -> int = "%intoffloat"
external to_string : float -> string = "%string_of_float"
external of_string_opt : string -> float option = "%parse_float"

let of_string text = float_of_string text
[@@raises Failure _ -> of_string_opt text = None]

open struct
  external mix : int -> int -> int -> float -> int = "%hash"
end

let hash x = mix 10 100 0 x
