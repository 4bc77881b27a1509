(* The integer square root, by adding odd numbers and by bisection. *)
open Bigint

let (by_odd_numbers @ total) (n : {n : t | n >= 0Z}) : {r : t | r >= 0Z && r * r <= n && n < (r + 1Z) * (r + 1Z)} =
  let mutable root = 0Z in
  let mutable next = 1Z in
  while[@invariant root >= 0Z && root * root <= n && next = (root + 1Z) * (root + 1Z)] [@decreases n - root]
    next <= n do
    root <- root + 1Z;
    next <- next + 2Z * root + 1Z
  done;
  root

let (by_bisection @ total) (n : {n : t | n >= 0Z}) : {r : t | r >= 0Z && r * r <= n && n < (r + 1Z) * (r + 1Z)} =
  let mutable low = 0Z in
  let mutable high = n + 1Z in
  while[@invariant 0Z <= low && low < high && low * low <= n && n < high * high] low + 1Z < high do
    let middle = (low + high) / 2Z in
    if middle * middle <= n then low <- middle else high <- middle
  done;
  low
