(* Equations between heaps are decided. *)
module H = Pref.Heap

type heap = string Pref.heap
type cell = string Pref.t

let absorbs (a : heap) (b : heap) = prove_ (H.union a (H.restrict a b) === a)

(* expect: refuted *)
let absorbs_anything (a : heap) (b : heap) = prove_ (H.union a b === a)

let cancels (a : heap) (b : heap) (c : heap) =
  prove_ (H.disjoint a c && H.disjoint b c && H.union a c === H.union b c ==> a === b)

(* expect: refuted *)
let cancels_an_overlap (a : heap) (b : heap) (c : heap) = prove_ (H.union c a === H.union c b ==> a === b)

let only_empty_is_disjoint_from_itself (a : heap) = prove_ (H.disjoint a a = (a === H.empty ()))

(* expect: refuted *)
let nothing_is_disjoint_from_itself (a : heap) = prove_ (not (H.disjoint a a))

(* No equation compares the two heaps. *)
let in_a_call (f : (heap -> int) @ total) (h : heap) (p : cell) =
  prove_ (f (H.put (H.put h p "a") p "b") = f (H.put h p "b"))

let in_data (h : heap) (x : (heap * int) option) =
  prove_ (x === Some (H.union h h, 1) ==> x === Some (h, 1))

let in_a_heap (h : heap) (all : heap Pref.heap) (p : heap Pref.t) =
  prove_ (H.put all p (H.union h h) === H.put all p h)

(* expect: refuted *)
let in_other_data (h : heap) (p : cell) (x : heap option) = prove_ (x === Some (H.put h p "") ==> x === Some h)

let by_cases (c : bool) (a : heap) (b : heap) (p : cell) =
  prove_ (H.mem a p && H.same_domain a b ==> H.mem (if c then a else b) p)

let under_a_quantifier (a : heap) (b : heap) =
  prove_ ((forall_ (p : cell) -> H.at a p === H.at b p) ==> a === b)

let from_an_equation (a : heap) (b : heap) =
  prove_ (H.disjoint a b ==> forall_ (p : cell) -> not (H.mem a p && H.mem b p))
