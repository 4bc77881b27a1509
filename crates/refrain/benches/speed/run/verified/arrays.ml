(* Arrays and loops: a sieve, and the ways to make change. Every index is proved in range. *)

type size = {n : int | 0 <= n && n <= 10_000_000}

let count_primes (limit : {n : size | n >= 2}) : {r : int | 0 <= r && r <= limit} =
  let is_prime = Array.make (limit + 1) true in
  let found = ref 0 in
  for[@invariant 0 <= !found && !found <= p - 2] p = 2 to limit do
    if is_prime.(p) then begin
      incr found;
      let multiple = ref (2 * p) in
      while[@invariant !multiple >= 0] !multiple <= limit do
        is_prime.(!multiple) <- false;
        multiple := !multiple + p
      done
    end
  done;
  !found
[@@raises nothing]

let change (amount : size) (largest : size) : int =
  let ways = Array.make (amount + 1) 0 in
  ways.(0) <- 1;
  for coin = 1 to largest do
    for sum = coin to amount do
      prove_ (0 <= sum - coin);
      ways.(sum) <- (ways.(sum) + ways.(sum - coin)) land 0xFFFFFF
    done
  done;
  ways.(amount)
[@@raises nothing]

let () = Printf.printf "%d %d\n" (count_primes 1_000_000) (change 20_000 300)
