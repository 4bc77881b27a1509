(* The same, cut at the wrong place. The report gives an array that ends up wrong. *)

open Borrow_iarray

let all (v : int) (xs : int iarray) =
  ghost_ (forall_ k -> 0 <= k && k < Iarray.length xs ==> Iarray.get xs k = v)

let rec fill (v : int) (i : {i : int | 0 <= i})
    (s : {s : int Slice.t | i <= Iarray.length (Slice.current s) && all v (Model.slice (Slice.current s) 0 i)} @ local unique)
    : {u : unit | all v (Slice.final s)} =
  if i < Slice.length (borrow_ s) then fill v (i + 1) (Slice.set s i v)

(* Zeros, and from the middle on ones. *)
let is_step (xs : int iarray) =
  let n = Iarray.length xs in
  ghost_ (forall_ k -> 0 <= k && k < n ==> Iarray.get xs k = (if k < n / 2 then 0 else 1))

(* expect: refuted *)
let paint (s : int Slice.t @ local unique) : {u : unit | is_step (Slice.final s)} =
  let middle = Slice.length (borrow_ s) / 3 in
  let _painted =
    Slice.split_at s middle (ghost_ (fun () low high -> all 0 low && all 1 high))
      (fun low high ->
        Slice.parallel true low high (ghost_ (all 0)) (ghost_ (all 1)) (fun s -> fill 0 0 s) (fun s -> fill 1 0 s))
  in
  ()
