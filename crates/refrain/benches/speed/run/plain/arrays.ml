(* Arrays and loops: a sieve, and the ways to make change. *)

let count_primes limit =
  let is_prime = Array.make (limit + 1) true in
  let found = ref 0 in
  for p = 2 to limit do
    if is_prime.(p) then begin
      incr found;
      let multiple = ref (2 * p) in
      while !multiple <= limit do
        is_prime.(!multiple) <- false;
        multiple := !multiple + p
      done
    end
  done;
  !found

let change amount largest =
  let ways = Array.make (amount + 1) 0 in
  ways.(0) <- 1;
  for coin = 1 to largest do
    for sum = coin to amount do
      ways.(sum) <- (ways.(sum) + ways.(sum - coin)) land 0xFFFFFF
    done
  done;
  ways.(amount)

let () = Printf.printf "%d %d\n" (count_primes 1_000_000) (change 20_000 300)
