(* An owned array, updated in place: a generator fills it, and insertion sorts it. Every index is proved in range. *)

module O = Borrow_iarray.Owned_array

type size = {n : int | 0 <= n && n <= 10_000_000}

let size (a : int O.t @ local immutable) = ghost_ (Iarray.length (O.contents a))

let rec fill (n : size) (i : {i : int | 0 <= i}) (seed : int) (a : {a : int O.t | size a = n} @ unique)
    : {b : int O.t | size b = n} @ unique =
  if i >= n then a else fill n (i + 1) ((seed * 1103515245 + 12345) land 0xFFFFFFF) (O.set a i seed)

let rec insert (x : int) (i : {i : int | 0 <= i}) (a : {a : int O.t | i < size a} @ unique)
    : {b : int O.t | size b = size a} @ unique =
  if i = 0 then O.set a 0 x
  else
    let y = O.get (borrow_ a) (i - 1) in
    if y > x then insert x (i - 1) (O.set a i y) else O.set a i x

let rec sort (n : size) (i : {i : int | 0 <= i}) (a : {a : int O.t | size a = n} @ unique)
    : {b : int O.t | size b = n} @ unique =
  if i >= n then a
  else
    let x = O.get (borrow_ a) i in
    sort n (i + 1) (insert x i a)

let () =
  let n = 5_000 in
  let a = sort n 1 (fill n 0 1 (O.of_iarray (Iarray.make n 0))) in
  Printf.printf "%d\n" (O.get (borrow_ a) (n / 2))
