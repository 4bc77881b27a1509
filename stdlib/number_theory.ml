(** Powers, divisors and primes in [Bigint.t], up to Fermat's little theorem. *)

open Bigint.Arithmetic

type natural = {n : Bigint.t | n >= 0Z}
type positive = {n : Bigint.t | n > 0Z}

(** {1 Logarithms and powers} *)

(** The number of binary digits, for bounds on cost. *)
let rec bits (n : Bigint.t) : natural = if n <= 0Z then 0Z else 1Z + bits (n / 2Z)

let rec (bits_grow @ total) m n : {u : unit | m <= n ==> bits m <= bits n} =
  if 0Z < m && m <= n then bits_grow (m / 2Z) (n / 2Z)

(** The exponent must not be negative. *)
let rec power (a : Bigint.t) (e : natural) = if e = 0Z then 1Z else a * power a (e - 1Z)

let rec (power_add @ total) a (i : natural) (j : natural) :
    {u : unit | power a (i + j) = power a i * power a j} =
  if i > 0Z then power_add a (i - 1Z) j

let rec (power_mul @ total) a (i : natural) (j : natural) :
    {u : unit | power a (i * j) = power (power a i) j} =
  if j > 0Z then (power_mul a i (j - 1Z); power_add a i (i * (j - 1Z)))

(** {1 Congruences} *)

let (congruent_sum @ total) a a' b b' n :
    {u : unit | a mod n = a' mod n && b mod n = b' mod n ==> (a + b) mod n = (a' + b') mod n} =
  prove_ ((a + b) mod n = (a mod n + b mod n) mod n);
  prove_ ((a' + b') mod n = (a' mod n + b' mod n) mod n)

let (congruent_product @ total) a a' b b' n :
    {u : unit | a mod n = a' mod n && b mod n = b' mod n ==> a * b mod n = a' * b' mod n} =
  prove_ (a * b mod n = (a mod n) * (b mod n) mod n);
  prove_ (a' * b' mod n = (a' mod n) * (b' mod n) mod n)

let rec (power_of_remainder @ total) a (e : natural) n :
    {u : unit | power (a mod n) e mod n = power a e mod n} =
  if e > 0Z then begin
    power_of_remainder a (e - 1Z) n;
    congruent_product (a mod n) a (power (a mod n) (e - 1Z)) (power a (e - 1Z)) n
  end

(** {1 Divisors} *)

(** Whether the second is a multiple of the first. *)
let divides (d : Bigint.t) (n : Bigint.t) = n mod d = 0Z

let (divides_multiple @ total) d k : {u : unit | divides d (d * k)} = ()

let (divides_combination @ total) d a b x y :
    {u : unit | divides d a && divides d b ==> divides d (a * x + b * y)} =
  if divides d a && divides d b then prove_ ((a * x + b * y) mod d = 0Z)

let (divides_difference @ total) d a b : {u : unit | divides d (a - b) = (a mod d = b mod d)} =
  congruent_sum a b (-b) (-b) d;
  congruent_sum (a - b) 0Z b b d

(** Of two naturals. *)
let rec gcd (a : natural) (b : natural) : natural = if b = 0Z then a else gcd b (a mod b)

let rec (gcd_divides @ total) (a : natural) (b : natural) :
    {u : unit | divides (gcd a b) a && divides (gcd a b) b} =
  if b > 0Z then begin
    gcd_divides b (a mod b);
    divides_combination (gcd a b) b (a mod b) (a / b) 1Z
  end

(** The extended algorithm of Euclid: the greatest common divisor, and its two coefficients. *)
let[@opaque] rec bezout (a : natural) (b : natural) :
    {r : Bigint.t * Bigint.t * Bigint.t | let g, x, y = r in g = gcd a b && g = a * x + b * y} =
  if b = 0Z then a, 1Z, 0Z
  else begin
    ghost_ (bits_grow (a mod b) (a / 2Z));
    let g, x, y = bezout b (a mod b) in
    g, y, x - a / b * y
  end
[@@cost bits a + bits b + (if a < b then 1Z else 0Z)]

let (gcd_is_greatest @ total) d (a : natural) (b : natural) :
    {u : unit | divides d a && divides d b ==> divides d (gcd a b)} =
  let _, x, y = bezout a b in
  divides_combination d a b x y

let (coprime_cancels @ total) (a : natural) (n : natural) b :
    {u : unit | gcd a n = 1Z && divides n (a * b) ==> divides n b} =
  let _, x, y = bezout a n in
  prove_ (b * gcd a n = a * b * x + n * (y * b));
  divides_combination n (a * b) n x (y * b)

(** The Chinese remainder theorem: two remainders fix the one by the product. *)
let (chinese_remainder @ total) (m : positive) (n : {n : positive | gcd m n = 1Z}) a b :
    {u : unit | (a mod m = b mod m && a mod n = b mod n) = (a mod (m * n) = b mod (m * n))} =
  let k = (a - b) / m in
  divides_difference m a b;
  divides_difference n a b;
  divides_difference (m * n) a b;
  if divides (m * n) (a - b) then begin
    divides_multiple m (n * ((a - b) / (m * n)));
    divides_multiple n (m * ((a - b) / (m * n)))
  end
  else if divides m (a - b) && divides n (a - b) then begin
    coprime_cancels m n k;
    prove_ (m * k = m * (k / n * n + k mod n));
    divides_multiple (m * n) (k / n)
  end

(** {1 Primes} *)

(** No number from [2Z] up to, but not including, [bound] divides [n]. *)
let has_no_factor_below bound n : bool @ ghost =
  ghost_ (forall_ d -> 1Z < d && d < bound ==> not (divides d n))

open struct
  let (cofactor @ total) (n : positive) (d : {d : positive | n < d * d}) e :
      {u : unit | d <= e && e < n && divides e n ==> 1Z < n / e && n / e < d && divides (n / e) n} =
    if d <= e && e < n && divides e n then divides_multiple (n / e) e

  let[@opaque] rec trial_division (n : Bigint.t)
      (d : {d : Bigint.t | 1Z < d && d <= n && has_no_factor_below d n}) :
      {r : bool | r = has_no_factor_below n n} =
    if d * d <= n then not (divides d n) && trial_division n (d + 1Z)
    else begin
      prove_ (forall_ e -> cofactor n d e; 1Z < e && e < n ==> not (divides e n));
      true
    end
  [@@decreases n - d]
end

(** Tries the divisors up to the square root. *)
let[@opaque] is_prime (n : Bigint.t) : {r : bool | r = (n > 1Z && has_no_factor_below n n)} =
  n > 1Z && trial_division n 2Z

type prime = {p : Bigint.t | is_prime p}

let (prime_is_coprime @ total) (p : prime) (a : natural) :
    {u : unit | divides p a || gcd a p = 1Z} =
  gcd_divides a p

let (primes_are_coprime @ total) (p : prime) (q : prime) : {u : unit | p = q || gcd p q = 1Z} =
  prime_is_coprime q p

(* Fermat's theorem is by induction on [a]: a prime divides the inner terms of [(a + 1)^p]. *)
open struct
  let rec choose (n : natural) (k : Bigint.t) =
    if n = 0Z then (if k = 0Z then 1Z else 0Z) else choose (n - 1Z) (k - 1Z) + choose (n - 1Z) k

  let rec (choose_edges @ total) (n : natural) k :
      {u : unit | (k < 0Z || k > n ==> choose n k = 0Z) && (k = 0Z || k = n ==> choose n k = 1Z)} =
    if n > 0Z then (choose_edges (n - 1Z) (k - 1Z); choose_edges (n - 1Z) k)

  let rec (choose_absorbs @ total) (n : positive) k :
      {u : unit | k * choose n k = n * choose (n - 1Z) (k - 1Z)} =
    if n > 1Z then (choose_absorbs (n - 1Z) (k - 1Z); choose_absorbs (n - 1Z) k)

  (** The terms of [(a + 1)^n] up to that of [a^k]. *)
  let rec expansion a (n : natural) (k : Bigint.t) =
    if k < 0Z then 0Z else expansion a n (k - 1Z) + choose n k * power a k

  let rec (expansion_step @ total) a (n : positive) k :
      {u : unit | expansion a n k = expansion a (n - 1Z) k + a * expansion a (n - 1Z) (k - 1Z)} =
    if k >= 0Z then (expansion_step a n (k - 1Z); choose_edges (n - 1Z) (k - 1Z))

  let rec (binomial @ total) a (n : natural) : {u : unit | power (a + 1Z) n = expansion a n n} =
    if n > 0Z then (binomial a (n - 1Z); expansion_step a n n; choose_edges (n - 1Z) n)

  let rec (inner_terms_vanish @ total) a (p : prime) (k : {k : natural | k < p}) :
      {u : unit | expansion a p k mod p = 1Z} =
    if k = 0Z then choose_edges p 0Z
    else begin
      inner_terms_vanish a p (k - 1Z);
      choose_absorbs p k;
      prime_is_coprime p k;
      divides_multiple p (choose (p - 1Z) (k - 1Z));
      coprime_cancels k p (choose p k);
      congruent_product (choose p k) 0Z (power a k) (power a k) p;
      congruent_sum (expansion a p (k - 1Z)) 1Z (choose p k * power a k) 0Z p
    end

  let rec (fermat_for_naturals @ total) (a : natural) (p : prime) :
      {u : unit | power a p mod p = a mod p} =
    if a > 0Z then begin
      fermat_for_naturals (a - 1Z) p;
      binomial (a - 1Z) p;
      inner_terms_vanish (a - 1Z) p (p - 1Z);
      choose_edges p p;
      congruent_sum (expansion (a - 1Z) p (p - 1Z)) 1Z (power (a - 1Z) p) (a - 1Z) p
    end
end

(** Fermat's little theorem, in the form that holds for multiples of [p] too. *)
let (fermat @ total) a (p : prime) : {u : unit | power a p mod p = a mod p} =
  fermat_for_naturals (a mod p) p;
  power_of_remainder a p p

(** Modulo a prime, positive exponents repeat with period [p - 1Z], even if [p] divides [a]. *)
let rec (powers_repeat @ total) a (e : positive) (k : natural) (p : prime) :
    {u : unit | power a (e + k * (p - 1Z)) mod p = power a e mod p} =
  if k > 0Z then begin
    let rest = e - 1Z + (k - 1Z) * (p - 1Z) in
    powers_repeat a e (k - 1Z) p;
    power_add a p rest;
    fermat a p;
    congruent_product (power a p) a (power a rest) (power a rest) p
  end
