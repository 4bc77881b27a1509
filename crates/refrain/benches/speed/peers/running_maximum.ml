(* Two loops over an array: the place of its maximum, and the maximum of each prefix. *)

let (place_of_maximum @ total) (a : {a : Bigint.t iarray | Iarray.length a > 0})
  : {m : int | 0 <= m && m < Iarray.length a
      && (forall_ (k : int) -> 0 <= k && k < Iarray.length a ==> a.:(k) <= a.:(m))} =
  let mutable best = 0 in
  for[@invariant 0 <= best && best < i && (forall_ (k : int) -> 0 <= k && k < i ==> a.:(k) <= a.:(best))]
    i = 1 to Iarray.length a - 1 do
    if a.:(i) > a.:(best) then best <- i
  done;
  best

let (running_maximum @ total) (a : Bigint.t iarray)
  : {r : Bigint.t iarray | Iarray.length r = Iarray.length a
      && (forall_ (j : int) (k : int) -> 0 <= j && j <= k && k < Iarray.length a ==> a.:(j) <= r.:(k))} =
  let b = Array.make (Iarray.length a) 0Z in
  for[@invariant forall_ (j : int) (k : int) -> 0 <= j && j <= k && k < i ==> a.:(j) <= b.(k)]
    i = 0 to Iarray.length a - 1 do
    b.(i) <- if i > 0 && b.(i - 1) > a.:(i) then b.(i - 1) else a.:(i)
  done;
  Iarray.of_array b
