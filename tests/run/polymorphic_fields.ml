type 'r folder = { step : 'a 'b. 'r -> 'a * 'b -> 'r; mutable twice : 'a. ('a -> 'a) -> 'a -> 'a }

let counter = { step = (fun n _ -> n + 1); twice = (fun f x -> f (f x)) }

let () =
  let { step; _ } = counter in
  Printf.printf "%d\n" (step (step 0 (1, "a")) ('c', 2.0));
  Printf.printf "%d %s\n" (counter.twice succ 0) (counter.twice (fun s -> s ^ s) "ab");
  counter.twice <- (fun _ x -> x);
  let copy = { counter with step = (fun s _ -> s ^ "!") } in
  Printf.printf "%d %s\n" (copy.twice succ 0) (copy.step "go" ((), ()))
