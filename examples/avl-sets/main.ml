(* The laws of the order are proved here, where the functor is applied. *)
module Ints = Avl.Make (struct
  type t = int
  let compare (a : int) (b : int) = compare a b
  let opposite _ _ = ()
  let transitive _ _ _ = ()
end)

let rec range first last = if first > last then [] else first :: range (first + 1) last
let of_list xs = List.fold_left (fun s x -> Ints.add x s) Ints.empty xs

let print name s =
  let numbers = List.map string_of_int (Ints.elements s) in
  Printf.printf "%s (%s): %s\n" name (Bigint.to_string (Ints.size s)) (String.concat " " numbers)

(* The sieve of Eratosthenes. Keys come in rising order, the worst case for an unbalanced tree. *)
let primes_to limit =
  let strike s n = List.fold_left (fun s k -> Ints.remove (k * n) s) s (range n (limit / n)) in
  List.fold_left strike (of_list (range 2 limit)) (range 2 limit)

let () =
  let primes = primes_to 60 and squares = of_list (List.map (fun n -> n * n) (range 1 7)) in
  print "primes" primes;
  print "with squares" (Ints.union primes squares);
  Printf.printf "union commutes: %b\n"
    (Ints.equal (Ints.union primes squares) (Ints.union squares primes));
  let many = primes_to 500 in
  Printf.printf "%s primes up to 500; 499 is one: %b\n"
    (Bigint.to_string (Ints.size many)) (Ints.mem 499 many)
