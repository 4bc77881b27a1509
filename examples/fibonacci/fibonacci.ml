open Bigint.Arithmetic
open Number_theory

let by_steps n =
  let rec climb (i : {i : natural | i <= n}) (a : {a : Bigint.t | a = fib i})
      (b : {b : Bigint.t | b = fib (i + 1Z)}) : {r : Bigint.t | r = fib n} =
    if i = n then a else climb (i + 1Z) b (a + b)
  [@@cost n - i]
  in
  climb 0Z 0Z 1Z

let rec (doubling @ total) (n : natural) :
    {u : unit | let a = fib n and b = fib (n + 1Z) in
                fib (2Z * n) = a * (2Z * b - a) && fib (2Z * n + 1Z) = a * a + b * b} =
  if n > 0Z then doubling (n - 1Z)

let rec neighbours (n : natural) : {r : Bigint.t * Bigint.t | r = (fib n, fib (n + 1Z))} =
  if n = 0Z then 0Z, 1Z
  else
    let a, b = neighbours (n / 2Z) in
    ghost_ (doubling (n / 2Z));
    let even = a * (2Z * b - a) and odd = a * a + b * b in
    if n mod 2Z = 0Z then even, odd else odd, even + odd
[@@cost bits n]

let by_doubling n = fst (neighbours n)
