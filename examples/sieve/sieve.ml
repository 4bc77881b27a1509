(* The sieve of Eratosthenes. [[@@raises nothing]] asks for a proof of every index, and so also
   that neither [p * p] nor [multiple + p] wraps around. The loops need no invariant. *)

let primes_up_to (limit : {n : int | 0 <= n && n < Sys.max_array_length}) : int list =
  let is_prime = Array.make (limit + 1) true in
  let p = ref 2 in
  while !p * !p <= limit do
    if is_prime.(!p) then begin
      let multiple = ref (!p * !p) in
      while !multiple <= limit do
        is_prime.(!multiple) <- false;
        multiple := !multiple + !p
      done
    end;
    incr p
  done;
  let primes = ref [] in
  for n = limit downto 2 do
    if is_prime.(n) then primes := n :: !primes
  done;
  !primes
[@@raises nothing]

let () = print_endline (String.concat " " (List.map string_of_int (primes_up_to 50)))
