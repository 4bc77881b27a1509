let in_range (n : {n : int | 1000 <= n && n < 2000}) = ()
let ordered (a : int) (b : {b : int | a < b}) (c : {c : int | a < c && c < b}) = ()
let fixed_sum (a : {a : int | a >= 0}) (b : {b : int | b >= 0 && a + b = 1000}) = ()
let residue (n : {n : int | n mod 7 = 3}) = ()
let two_residues (n : {n : int | n > 0 && n mod 11 = 3 && n mod 13 = 5}) = ()
let multiple (d : {d : int | d > 1}) (n : {n : int | n <> 0 && n mod d = 0}) = ()
let beyond_int (n : {n : Bigint.t | n > Bigint.of_int max_int}) = ()
let digit (c : {c : char | '0' <= c && c <= '9'}) (rest : int) = ()
let fraction (x : {x : float | 0.0 <= x && x <= 1.0}) (rest : int) = ()

let rec (has_divisor @ total) (n : int) (d : int) : bool =
  d >= 2 && (n mod d = 0 || has_divisor n (d - 1))
[@@decreases d]

let prime (n : {n : int | 2 <= n && n < 300 && not (has_divisor n (n - 1))}) (rest : int) = ()

type span = { first : int; last : {l : int | first + 100 <= l} }

let spans (all : span list) = ()

let local (a : int) =
  let inner (b : {b : int | b mod 1000 = 999}) = () in
  ignore inner

let no_number (n : {n : int | n > 0 && n < 0}) = ()
let no_order (a : int) (b : {b : int | a < b}) (c : {c : int | b < c && c < a}) = ()

let product (a : {a : int | 1 < a && a < 1000}) (b : {b : int | 1 < b && b < 1000 && a * b = 3600}) = ()
let power (n : {n : int | n > 0 && n land (n - 1) = 0}) (rest : int) = ()
let aligned (n : {n : int | n land 63 = 0}) (rest : int) = ()
let root (n : {n : int | n * n = 1524155677489}) = ()
