(* The swap by exclusive or. The report gives one cell for both pointers, which ends up as 0. *)

module P = Ghost_pref
module H = P.Heap

(* expect: refuted *)
let swap (p : int P.t) (q : int P.t) (t : {t : int P.token | H.mem (P.own t) p && H.mem (P.own t) q} @ unique ghost)
    : {u : int P.token |
        match H.at (P.own t) p, H.at (P.own t) q with
        | Some x, Some y -> P.own u === H.put (H.put (P.own t) q x) p y
        | _ -> false} @ unique ghost =
  let x = P.read p (borrow_ t) lxor P.read q (borrow_ t) in
  let t = P.write p x t in
  let y = P.read p (borrow_ t) lxor P.read q (borrow_ t) in
  let t = P.write q y t in
  let x = P.read p (borrow_ t) lxor P.read q (borrow_ t) in
  P.write p x t
