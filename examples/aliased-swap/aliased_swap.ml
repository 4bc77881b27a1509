(* Swaps the contents of two cells, which may be one cell. Every other cell is left alone. *)

module P = Ghost_pref
module H = P.Heap

let swap (p : int P.t) (q : int P.t) (t : {t : int P.token | H.mem (P.own t) p && H.mem (P.own t) q} @ unique ghost)
    : {u : int P.token |
        match H.at (P.own t) p, H.at (P.own t) q with
        | Some x, Some y -> P.own u === H.put (H.put (P.own t) q x) p y
        | _ -> false} @ unique ghost =
  let x = P.read p (borrow_ t) in
  let y = P.read q (borrow_ t) in
  let t = P.write p y t in
  P.write q x t

let () =
  let a = P.alloc 1 (P.empty ()) in
  let b = P.alloc 2 a.state in
  let t = swap a.value b.value b.state in
  let t = swap a.value a.value t in
  let x = P.read a.value (borrow_ t) and y = P.read b.value (borrow_ t) in
  prove_ (x = 2 && y = 1);
  Printf.printf "%d %d\n" x y
