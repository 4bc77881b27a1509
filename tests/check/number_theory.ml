open Bigint.Arithmetic
open Number_theory

let euclid (p : prime) (a : natural) b :
    {u : unit | divides p (a * b) ==> divides p a || divides p b} =
  prime_is_coprime p a;
  coprime_cancels a p b

let no_even_prime (p : {p : prime | p > 2Z}) : {u : unit | not (divides 2Z p)} = ()

let lowest_terms (a : natural) (b : positive) : {d : natural | divides d a && divides d b} =
  ghost_ (gcd_divides a b);
  let divisor, _, _ = bezout a b in
  divisor

(* expect: refuted with a = 2Z *)
let composite_modulus (a : {a : Bigint.t | a = 2Z}) = fermat a (a * a)

(* expect: refuted *)
let without_coprimality (a : {a : positive | a < 9Z}) = chinese_remainder a a 0Z a
