(** Textbook RSA. [power], [bits], [divides], [gcd] and [prime] are the library's. *)

open Bigint.Arithmetic
open Number_theory

val modexp : (a : Bigint.t) -> (e : natural) -> (n : positive) ->
  {r : Bigint.t | r = power a e mod n} @@ total
[@@cost bits e]

type private_key : logical_data

val modulus : private_key -> positive @@ total
val exponent : private_key -> natural @@ total

val private_key : (p : prime) -> (q : {q : prime | q <> p}) -> (d : natural) ->
  {k : private_key | modulus k = p * q && exponent k = d} @@ total

(** The cost does not depend on the exponent, however large that is. *)
val decrypt : (k : private_key) -> (c : Bigint.t) ->
  {m : Bigint.t | m = power c (exponent k) mod modulus k} @@ total
[@@cost 2Z * bits (modulus k) + 3Z]

(** Decryption undoes encryption by [e], even of a message that [p] or [q] divides. *)
let undoes (k : private_key) (e : natural) : bool @ ghost =
  ghost_ (forall_ m -> 0Z <= m && m < modulus k ==> decrypt k (modexp m e (modulus k)) = m)

val round_trip : (p : prime) -> (q : {q : prime | q <> p}) -> (e : positive) ->
  (d : {d : positive | divides (p - 1Z) (e * d - 1Z) && divides (q - 1Z) (e * d - 1Z)}) ->
  {u : unit | undoes (private_key p q d) e} @@ total

(** The private key for the public exponent [e], if there is one. *)
val generate : (p : prime) -> (q : {q : prime | q <> p}) -> (e : positive) ->
  {r : private_key option |
     (r <> None) = (gcd e ((p - 1Z) * (q - 1Z)) = 1Z)
     && match r with None -> true | Some k -> modulus k = p * q && undoes k e} @@ total
[@@cost bits e + 3Z * bits (p * q) + 10Z]
