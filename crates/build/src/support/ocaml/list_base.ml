let length = Stdlib.List.length

(* Recurs for speed, and turns to a loop before the stack runs out. *)
let merge order xs ys =
  let rec loop merged xs ys =
    match xs, ys with
    | [], rest | rest, [] -> Stdlib.List.rev_append merged rest
    | x :: later_xs, y :: later_ys ->
      if order x y <= 0 then loop (x :: merged) later_xs ys else loop (y :: merged) xs later_ys
  in
  let rec recur room xs ys =
    match xs, ys with
    | [], rest | rest, [] -> rest
    | _ when room = 0 -> loop [] xs ys
    | x :: later_xs, y :: later_ys ->
      if order x y <= 0 then x :: recur (room - 1) later_xs ys else y :: recur (room - 1) xs later_ys
  in
  recur 2048 xs ys
