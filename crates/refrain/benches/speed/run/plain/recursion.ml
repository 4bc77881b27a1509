(* Recursion on integers: Takeuchi's function, and Euclid's algorithm. *)

let rec tak (x : int) y z =
  if x <= y || y < 0 || z < 0 then z
  else tak (tak (x - 1) y z) (tak (y - 1) z x) (tak (z - 1) x y)

let rec gcd a b = if b = 0 then a else gcd b (a mod b)

let rec coprimes n k found =
  if k = 0 then found else coprimes n (k - 1) (if gcd n k = 1 then found + 1 else found)

let () = Printf.printf "%d %d\n" (tak 30 20 11) (coprimes 1_000_000 400_000 0)
