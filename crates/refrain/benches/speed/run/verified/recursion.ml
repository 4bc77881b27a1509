(* Recursion on integers: Takeuchi's function, and Euclid's algorithm. *)

type small = {n : int | -1 <= n && n <= 1000}
type natural = {n : int | n >= 0}

let rec tak (x : small) (y : small) (z : small) : small =
  if x <= y || y < 0 || z < 0 then z
  else tak (tak (x - 1) y z) (tak (y - 1) z x) (tak (z - 1) x y)

let rec (gcd @ total) (a : natural) (b : natural) : {r : natural | r > 0 || a = 0 && b = 0} =
  if b = 0 then a else gcd b (a mod b)
[@@decreases b]

let rec coprimes (n : natural) (k : natural) (found : int) : int =
  if k = 0 then found
  else begin
    prove_ (k - 1 >= 0);
    coprimes n (k - 1) (if gcd n k = 1 then found + 1 else found)
  end

let () = Printf.printf "%d %d\n" (tak 30 20 11) (coprimes 1_000_000 400_000 0)
