let on_entry (n : int) : unit =
  let i = ref 0 in
  while[@invariant !i <= n] !i < n do incr i done

let broken (n : {n : int | n >= 0}) : unit =
  let mutable i = 0 in
  while[@invariant i <= n] i < n do i <- i + 2 done

let not_inductive () : unit =
  let mutable a = 0 in
  let mutable b = 0 in
  for[@invariant a mod 2 = 0] _ = 1 to 9 do a <- a + b; b <- b + 2 done

let too_weak () : {r : int | r = 18} =
  let total = ref 0 in
  for i = 1 to 9 do total := !total + 2 done;
  !total

let in_a_handler (risky : unit -> unit) : {r : int | r mod 2 = 0} =
  let mutable n = 0 in
  try n <- n + 2; risky (); 0 with Exit -> n * 3

let endless (n : int) : unit =
  let i = ref n in
  while[@decreases !i] !i <> 0 do decr i done

let ghost_write () : unit =
  let mutable n = 0 in
  ghost_ (n <- 1)
