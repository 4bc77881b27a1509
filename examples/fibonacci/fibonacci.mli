(** Two fast ways to a Fibonacci number. [bits n] is the number of binary digits of [n]. *)

open Bigint.Arithmetic
open Number_theory

let rec fib (n : natural) = if n < 2Z then n else fib (n - 1Z) + fib (n - 2Z)

val by_steps : (n : natural) -> {r : Bigint.t | r = fib n} @@ total [@@cost n + 1Z]
val by_doubling : (n : natural) -> {r : Bigint.t | r = fib n} @@ total [@@cost bits n + 2Z]
