let doubled (n : {n : int | 0 <= n && n < 100}) : {r : int | r = 2 * n} =
  let mutable turns @ ghost = 0 in
  let mutable total = 0 in
  for[@invariant turns = i && total = 2 * turns] i = 0 to n - 1 do
    turns <- ghost_ (turns + 1);
    total <- total + 2
  done;
  total

let () = Printf.printf "%d\n" (doubled 21)
