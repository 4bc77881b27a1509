open Bigint.Arithmetic
open Number_theory

let[@opaque] rec modexp a e n =
  if e = 0Z then 1Z mod n
  else begin
    let root = modexp a (e / 2Z) n in
    ghost_ (power_add a (e / 2Z) (e / 2Z));
    if e mod 2Z = 0Z then root * root mod n else a * root * root mod n
  end

(* The inverse is positive even if [n] is 1, so that it can serve as an exponent. *)
let[@opaque] inverse (a : natural) (n : positive) :
    {r : positive option | match r with
                           | Some x -> gcd a n = 1Z && divides n (a * x - 1Z)
                           | None -> gcd a n <> 1Z} =
  let divisor, x, y = bezout a n in
  ghost_ (divides_multiple n (a * (1Z - x / n) - y));
  if divisor = 1Z then Some (x mod n + n) else None
[@@cost bits a + bits n + 2Z]

(* A positive exponent stays positive: the power 0 of a multiple of [p] is 1, and not 0. *)
let reduce (d : natural) (p : prime) : {r : natural | r < p} =
  if d = 0Z then 0Z else (d - 1Z) mod (p - 1Z) + 1Z

let (reduce_keeps_powers @ total) a (d : natural) (p : prime) :
    {u : unit | power a (reduce d p) mod p = power a d mod p} =
  if d > 0Z then powers_repeat a (reduce d p) ((d - 1Z) / (p - 1Z)) p

type private_key = {
  p : prime;
  q : {q : prime | q <> p};
  d : natural;
  d_p : {e : natural | e = reduce d p};
  d_q : {e : natural | e = reduce d q};
  q_inverse : {x : Bigint.t | divides p (q * x - 1Z)};
}

let modulus k = k.p * k.q
let exponent k = k.d

let private_key p q d =
  ghost_ (primes_are_coprime q p);
  { p; q; d; d_p = reduce d p; d_q = reduce d q; q_inverse = Option.get (inverse q p) }

(* Garner's formula for the number that has two given remainders. *)
let[@opaque] combine k (m_p : Bigint.t) (m_q : {m : natural | m < k.q}) :
    {m : natural | m < modulus k && m mod k.p = m_p mod k.p && m mod k.q = m_q} =
  let scaled = k.q_inverse * (m_p - m_q) in
  let m = m_q + scaled mod k.p * k.q in
  ghost_ (
    divides_combination k.p (k.q * k.q_inverse - 1Z) k.p (m_p - m_q) (-k.q * (scaled / k.p));
    divides_difference k.p m m_p);
  m

let[@opaque] decrypt k c =
  ghost_ (bits_grow k.d_p (modulus k); bits_grow k.d_q (modulus k));
  let m = combine k (modexp c k.d_p k.p) (modexp c k.d_q k.q) in
  ghost_ (
    reduce_keeps_powers c k.d k.p;
    reduce_keeps_powers c k.d k.q;
    primes_are_coprime k.p k.q;
    chinese_remainder k.p k.q m (power c k.d));
  m

let (power_returns @ total) m (n : positive) (p : {p : prime | divides (p - 1Z) (n - 1Z)}) :
    {u : unit | power m n mod p = m mod p} =
  powers_repeat m 1Z ((n - 1Z) / (p - 1Z)) p

let round_trip p q e d =
  prove_ (forall_ m ->
    power_returns m (e * d) p;
    power_returns m (e * d) q;
    primes_are_coprime p q;
    chinese_remainder p q (power m (e * d)) m;
    power_mul m e d;
    power_of_remainder (power m e) d (p * q);
    power (power m e mod (p * q)) d mod (p * q) = m mod (p * q))

let generate p q e =
  let totient = (p - 1Z) * (q - 1Z) in
  ghost_ (bits_grow totient (p * q); bits_grow p (p * q); bits_grow q (p * q));
  match inverse e totient with
  | None -> None
  | Some d ->
    ghost_ (
      divides_multiple (p - 1Z) ((q - 1Z) * ((e * d - 1Z) / totient));
      divides_multiple (q - 1Z) ((p - 1Z) * ((e * d - 1Z) / totient));
      round_trip p q e d);
    Some (private_key p q d)
