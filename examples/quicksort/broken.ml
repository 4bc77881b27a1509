(* The same sort, which forgets the right side. The report gives an array that stays out of order. *)

open Borrow
open Vox_int_sequence

let sorts (before : int list) (after : int list) = sorted after && permutation after before

(* The elements before [low] are at most the pivot, and those from there up to [past] at least it. *)
let partitioned (xs : int list) (pivot : int) (low : int) (past : int) =
  ghost_ (forall_ k -> 0Z <= k && k < Bigint.of_int past
          ==> if k < Bigint.of_int low then element xs k <= pivot else element xs k >= pivot)

let rec partition (pivot : int) (last : int) (low : {n : int | 0 <= n}) (i : {i : int | low <= i && i <= last})
    (s : {s : int Slice.t | let xs = Slice.current s in
            Model.length xs = Bigint.add (Bigint.of_int last) 1Z && Model.at xs (Bigint.of_int last) = Some pivot
            && partitioned xs pivot low i} @ local unique)
    : {r : (int, int Slice.t) step | let xs = Slice.current r.state in
         Slice.final r.state === Slice.final s && permutation xs (Slice.current s)
         && 0 <= r.value && r.value <= last && Model.at xs (Bigint.of_int r.value) = Some pivot
         && partitioned xs pivot r.value (last + 1)} @ local unique =
  if i = last then { value = low; state = Slice.swap s low last }
  else if Slice.get (borrow_ s) i < pivot then partition pivot last (low + 1) (i + 1) (Slice.swap s low i)
  else partition pivot last low (i + 1) s

(* expect: refuted *)
let rec sort (s : int Slice.t @ local unique) : {u : unit | sorts (Slice.current s) (Slice.final s)} =
  let n = Slice.length (borrow_ s) in
  if n > 1 then begin
    let pivot = Slice.get (borrow_ s) (n / 2) in
    let { value = k; state = s } = partition pivot (n - 1) 0 0 (Slice.swap s (n / 2) (n - 1)) in
    let xs = ghost_ (Slice.current (borrow_ s)) and at = ghost_ (Bigint.of_int k) in
    let next = ghost_ (Bigint.add at 1Z) in
    let post = ghost_ (fun () l m r -> sorts (Model.take at xs) l && m = Model.sub xs at next && sorts (Model.drop next xs) r) in
    let r = Slice.split3 s k (k + 1) post (fun left _middle _right -> sort left) in
    ghost_ (sorted_sides xs at pivot (Slice.current (borrow_ r.state)));
    ()
  end
