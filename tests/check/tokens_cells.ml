(* Reading and writing through tokens. *)
module P = Ghost_pref
module H = P.Heap

let fresh_beside (p : int P.t) (t : {t : int P.token | H.mem (P.own t) p} @ unique ghost) : {same : bool | not same} =
  Pref.equal p (P.alloc 0 t).value

(* A new cell is only known to lie outside the token that was given. *)
(* expect: unproved *)
let fresh_everywhere (p : int P.t) : {same : bool | not same} = Pref.equal p (P.alloc 0 (P.empty ())).value

let two_new_cells () : {r : int | r = 1} =
  let a = P.alloc 1 (P.empty ()) in
  let b = P.alloc 2 a.state in
  prove_ (not (a.value === b.value));
  P.read a.value (borrow_ b.state)

let keeps (p : int P.t) (q : {q : int P.t | not (q === p)})
    (t : {t : int P.token | H.mem (P.own t) p && H.at (P.own t) q === Some 3} @ unique ghost) : {r : int | r = 3} =
  let t = P.write p 0 t in
  P.read q (borrow_ t)

(* expect: refuted with p = cell0 and q = cell0 *)
let keeps_an_alias (p : int P.t) (q : int P.t)
    (t : {t : int P.token | H.mem (P.own t) p && H.at (P.own t) q === Some 3} @ unique ghost) : {r : int | r = 3} =
  let t = P.write p 0 t in
  P.read q (borrow_ t)

let any_payload (p : 'a P.t) (x : 'a) (t : {t : 'a P.token | H.mem (P.own t) p} @ unique ghost) : {r : 'a | r === x} =
  let t = P.write p x t in
  P.read p (borrow_ t)

let counts (p : int P.t) (n : {n : int | n >= 0}) (t : {t : int P.token | H.at (P.own t) p === Some 0} @ unique ghost)
    : {u : int P.token | P.own u === H.put (P.own t) p n} @ unique ghost =
  let mutable now @ ghost = t in
  for[@invariant P.own now === H.put (P.own t) p (i - 1)] i = 1 to n do
    let old = P.read p (borrow_ now) in
    now <- P.write p (old + 1) now
  done;
  now

let ends (p : int P.t) (t : {t : int P.token | H.mem (P.own t) p} @ unique ghost) : int =
  let t = P.write p 1 t in
  P.read p (borrow_ t)
[@@terminates] [@@raises nothing]

(* expect: mode *)
let (reads @ total) (p : int P.t) (t : {t : int P.token | H.mem (P.own t) p} @ local read ghost) : int = P.read p t

(* expect: mode *)
let stale (p : int P.t) (t : {t : int P.token | H.at (P.own t) p === Some 1} @ unique ghost) : {r : int | r = 1} =
  let _ = P.write p 2 t in
  P.read p (borrow_ t)

(* expect: mode *)
let reads_a_view (p : int P.t) (t : {t : int P.token | H.mem (P.own t) p} @ local immutable ghost) : int = P.read p t
