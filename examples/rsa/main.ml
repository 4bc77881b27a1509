open Bigint.Arithmetic
open Number_theory

let rec prime_after (n : Bigint.t) : {p : prime | p > n} =
  if is_prime (n + 1Z) then n + 1Z else prime_after (n + 1Z)

let show = Bigint.to_string

let send key (e : natural) (message : Bigint.t) =
  let cipher = Rsa.modexp message e (Rsa.modulus key) in
  Printf.printf "  %s -> %s -> %s\n" (show message) (show cipher) (show (Rsa.decrypt key cipher))

let try_exponent (p : prime) (q : {q : prime | q <> p}) (e : positive) =
  match Rsa.generate p q e with
  | None -> Printf.printf "e = %s has no private key\n" (show e)
  | Some key ->
    Printf.printf "e = %s, d = %s\n" (show e) (show (Rsa.exponent key));
    List.iter (send key e) [42Z; 123_456_789_123_456_789Z; p]

let () =
  let p = prime_after 1_000_000_000Z in
  let q = prime_after (2Z * p) in
  Printf.printf "p = %s, q = %s\n" (show p) (show q);
  try_exponent p q 2Z;
  try_exponent p q 65_537Z
