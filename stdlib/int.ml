(** Integers of 63 bits, which wrap. *)

type t = int

let zero = 0
let one = 1
let minus_one = -1
let max_int = max_int
let min_int = min_int
let succ n = succ n
let pred n = pred n
let abs n = abs n
let lognot n = lnot n

external neg : int -> int = "%negint"
external add : int -> int -> int = "%addint"
external sub : int -> int -> int = "%subint"
external mul : int -> int -> int = "%mulint"
external div : int -> int -> int = "%divint"
external rem : int -> int -> int = "%modint"
external logand : int -> int -> int = "%andint"
external logor : int -> int -> int = "%orint"
external logxor : int -> int -> int = "%xorint"
external shift_left : int -> int -> int = "%lslint"
external shift_right : int -> int -> int = "%asrint"
external shift_right_logical : int -> int -> int = "%lsrint"
external equal : int -> int -> bool = "%equal"
external compare : int -> int -> int = "%compare"
external min : int -> int -> int = "%min"
external max : int -> int -> int = "%max"
external to_float : int -> float = "%floatofint"
external of_float : float -> int = "%intoffloat"
external to_string : int -> string = "%string_of_int"

open struct
  external mix : int -> int -> int -> int -> int = "%hash"
end

let hash n = mix 10 100 0 n

(** {1 The laws of [compare], which [Set.TotalOrderedType] asks for} *)

let (reflexive @ total) (x : t) : {u : unit | compare x x = 0} = ()

let (antisymmetric @ total) (x : t) (y : t)
    : {u : unit | (compare x y < 0) = (compare y x > 0) && (compare x y = 0) = (compare y x = 0)} = ()

let (transitive @ total) (x : t) (y : t) (z : t)
    : {u : unit | compare x y <= 0 && compare y z <= 0 ==> compare x z <= 0} = ()

let (exact @ total) (x : t) (y : t) : {u : unit | compare x y = 0 ==> x === y} = ()

(** {1 Refined operations} *)

(** Total operations, whose last argument must be shown to be in range. *)
module Refined = struct
  external div : int -> {d : int | d <> 0} -> int @@ total = "%divint"
  external rem : int -> {d : int | d <> 0} -> int @@ total = "%modint"
  external shift_left : int -> {n : int | 0 <= n && n <= 63} -> int @@ total = "%lslint"
  external shift_right : int -> {n : int | 0 <= n && n <= 63} -> int @@ total = "%asrint"
  external shift_right_logical : int -> {n : int | 0 <= n && n <= 63} -> int @@ total = "%lsrint"
  external ( / ) : int -> {d : int | d <> 0} -> int @@ total = "%divint"
  external ( mod ) : int -> {d : int | d <> 0} -> int @@ total = "%modint"
  external ( lsl ) : int -> {n : int | 0 <= n && n <= 63} -> int @@ total = "%lslint"
  external ( asr ) : int -> {n : int | 0 <= n && n <= 63} -> int @@ total = "%asrint"
  external ( lsr ) : int -> {n : int | 0 <= n && n <= 63} -> int @@ total = "%lsrint"
end
