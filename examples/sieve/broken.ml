(* The same sieve, with no cell for [limit] itself. The report gives a limit that crashes it. *)

(* expect: refuted *)
let primes_up_to (limit : {n : int | 0 <= n && n < Sys.max_array_length}) : int list =
  let is_prime = Array.make limit true in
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
