open Borrow_iarray

type nonempty = {s : int Slice.t | Slice.length s > 0}

let first_only (s : nonempty @ local unique)
    : {r : int Slice.t | Slice.length r = 1 && (Slice.final s).:(0) = (Slice.final r).:(0)} @ local unique =
  let first, _ = Slice.split s 1 in
  first

let clears_first (s : nonempty @ local unique) : {u : unit | (Slice.final s).:(0) = 0} =
  ignore (Slice.set (first_only s) 0 0)

(* expect: refuted *)
let keeps_first (s : nonempty @ local unique) : {u : unit | (Slice.final s).:(0) = (Slice.current s).:(0)} =
  ignore (Slice.set (first_only s) 0 0)

(* expect: refuted *)
let cuts_past_the_end (s : int Slice.t @ local unique) : unit = ignore (Slice.split s 1)

(* expect: mode *)
let uses_the_whole_again (s : nonempty @ local unique) : int =
  let first, _ = Slice.split s 1 in
  ignore (Slice.set first 0 0);
  Slice.get (borrow_ s) 0

(* expect: mode *)
let lets_a_piece_escape (s : nonempty @ local unique) : int Slice.t @ global unique =
  let first, _ = Slice.split s 1 in
  first

let as_lists (s : {s : int Borrow.Slice.t | Borrow.Slice.current s = [1; 2]} @ local unique)
    : {u : unit | Borrow.Model.take 1Z (Borrow.Slice.final s) = [7]} =
  let first, _ = Borrow.Slice.split s 1 in
  ignore (Borrow.Slice.set first 0 7)

let (swap_keeps_counts @ total) (x : int) a i j : {u : unit | Model.count x (Model.swap a i j) = Model.count x a} = ()

(* expect: refuted *)
let (write_keeps_counts @ total) (x : int) a i : {u : unit | Model.count x (Model.updated a i x) = Model.count x a} = ()

let (part_has_fewer @ total) (x : int) a (k : {k : int | 0 <= k && k <= Model.length a})
    : {u : unit | Model.count x (Model.slice a 0 k) <= Model.count x a} = ()

let (rearranged_stays_positive @ total)
    (a : {a : int iarray | forall_ k -> 0 <= k && k < Model.length a ==> a.:(k) > 0})
    (b : {b : int iarray | Model.length b > 0 && forall_ x -> Model.count x a = Model.count x b})
    : {u : unit | b.:(0) > 0} =
  Model.origin a b 0

(* expect: refuted *)
let (any_stays_positive @ total) (a : {a : int iarray | a = [: 1 :]}) (b : {b : int iarray | Model.length b > 0})
    : {u : unit | b.:(0) > 0} =
  Model.origin a b 0
