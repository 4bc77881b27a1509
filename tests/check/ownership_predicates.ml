(* The contract of a function with a unique parameter holds only at calls that the modes allow. *)
module P = Ghost_pref
module H = P.Heap

let apart (a : int P.token @ unique ghost) (b : int P.token @ unique ghost)
    : {u : unit | H.disjoint (P.own a) (P.own b)} =
  let _ = P.join a b in ()

let fresh_in_predicate () : {u : unit | H.disjoint (P.own (P.empty ())) (P.own (P.empty () : int P.token))} = ()

(* expect: R0340 *)
let in_result (a : int P.token @ ghost) : {u : unit | P.own (P.join a a) === P.own a} = ()

(* expect: R0340 *)
let in_prove (a : int P.token @ unique ghost) = prove_ (P.own (P.join a a) === P.own a)

(* expect: R0340 *)
let under_quantifier () = ghost_ (forall_ (a : int P.token) -> P.own (P.join a (P.empty ())) === P.own a)

(* expect: R0340 *)
type joined = {a : int P.token | P.own (P.join a a) === P.own a}

(* expect: R0340 *)
let (automatic @ total) (a : int P.token @ unique ghost) (b : int P.token @ unique ghost)
    : {u : unit | H.disjoint (P.own a) (P.own b)} =
  let _ = P.join a b in ()
[@@auto]

let (merged @ total) (a : int P.token @ ghost) (b : int P.token @ ghost) = P.join a b

(* expect: R0340 *)
let by_unfolding (a : int P.token @ ghost) : {u : unit | P.own (merged a a) === P.own a} = ()

(* expect: R0344 *)
let read_by_ghost_view (p : int P.t) (t : {t : int P.token | H.mem (P.own t) p} @ ghost) = P.read p (ghost_ t)

(* expect: R0344 *)
let write_immutable (p : int P.t) (t : {t : int P.token | H.mem (P.own t) p} @ unique immutable ghost) =
  P.write p 0 t

let erased (x : 'a) = ghost_ x

(* expect: R0342 *)
let stale_by_generic (p : int P.t) (t : {t : int P.token | H.mem (P.own t) p} @ unique ghost) =
  let view = erased (borrow_ t) in
  let _ = P.write p 0 t in
  view

module O = Borrow_iarray.Owned_array

type filled = {a : int O.t | Iarray.length (O.contents a) > 0}

(* status: tested *)
let tested_before (a : filled @ unique) (n : int) =
  let _ = (assume_ n : {n : int | n = O.length a}) in
  O.set a 0 1

(* The test of an [assume_] runs, so it would read through a stale handle. *)
(* expect: R0340 *)
let tested_after (a : filled @ unique) (n : int) =
  let _ = O.set a 0 1 in
  (assume_ n : {n : int | n = O.length a})

let called_for_real (a : filled @ unique) = let write () = O.set a 0 1 in write ()

(* expect: R0340 *)
let called_in_ghost_code (a : filled @ unique) =
  let write () = O.set a 0 1 in
  let _ = ghost_ (write ()) in ()

(* A `once` function could hand its token to a field, each time that a predicate calls it. *)
type sink = { put : int P.token @ unique ghost -> bool @@ total }

module Hidden : sig type t end = struct type t = sink end

(* expect: R0346 *)
let gives (give : (sink -> bool) @ once total) (s : {s : sink | give s}) = ()

(* expect: R0346 *)
let gives_unseen (give : (Hidden.t -> bool) @ once total) (s : {s : Hidden.t | give s}) = ()

module Harmless : sig type t end = struct type t = { put : int -> bool } end

let asks (ask : (Harmless.t -> bool) @ once total) (s : {s : Harmless.t | ask s}) = ()

exception Sink of (int P.token @ unique ghost -> bool)

(* expect: R0346 *)
let gives_to_any (give : (exn -> bool) @ once total) (e : {e : exn | give e}) = ()
