(* Each rejected program here would update an array twice, or read it under an old snapshot. *)
module P = Pref
module O = Borrow_iarray.Owned_array
module S = Borrow_iarray.Slice

type zero = {a : int O.t | O.contents a === [: 0 :]}
let fresh () : zero @ unique = O.of_iarray [: 0 :]
let spoil (a : zero @ unique) : {n : int | n = 0} =
  let n = O.get (borrow_ a) 0 in
  ignore (O.set a 0 1);
  n

let refilled_first (b : bool) (c : bool) =
  let mutable a = fresh () in
  ignore (spoil a);
  match a <- fresh (); b with true when c -> 0 | _ -> spoil a

(* A guard runs only if its pattern matches. *)
(* expect: R0340 *)
let refilled_by_guard (b : bool) (c : bool) =
  let mutable a = fresh () in
  ignore (spoil a);
  match b with true when a <- fresh (); c -> 0 | _ -> spoil a

type owner = { owned : int S.t }
type viewer = { viewed : int S.t @@ aliased }
let finishes_owned (w : owner @ local unique) : {u : unit | S.final w.owned === S.current w.owned} = ()

(* The field may hold a borrow, whose lender is updated later. *)
(* expect: refuted|unproved *)
let finishes_viewed (w : viewer @ local unique) : {u : unit | S.final w.viewed === S.current w.viewed} = ()

type 'a staged = { start : 'a @ unique -> unit -> int }
let staged () : 'a staged = { start = fun _ -> let a = fresh () in fun () -> spoil a }
let staged_once () = let rest = (staged ()).start 0 in rest ()

(* The partial application is once at every instance, though an int ignores uniqueness. *)
(* expect: R0341 *)
let staged_twice () = let rest = (staged ()).start 0 in rest () + rest ()

type shared = { array : zero @@ global }
type still_shared = shared = { array : zero @@ global }

(* expect: R0276 *)
type no_longer_shared = shared = { array : zero }

module Honest : sig type t = { array : zero @@ global } end = struct type t = { array : zero @@ global } end

(* expect: R0276 *)
module Hiding : sig type t = { array : zero } end = struct type t = { array : zero @@ global } end

let keeps_view (t : int P.token @ unique) =
  let kept = let b = borrow_ t in let pair = (b, 0) in ghost_ pair in
  P.join t (P.empty ())

(* Ghost code could call the closure, and get a token to read through. *)
(* expect: R0342 *)
let keeps_closure (t : int P.token @ unique) =
  let kept = let b = borrow_ t in let pair = (b, fun () -> b) in ghost_ pair in
  P.join t (P.empty ())

let (apart @ total) (make : (unit -> int P.token @ unique) @ total)
    : {u : unit | P.Heap.disjoint (P.own (make ())) (P.own (make ()))} =
  ignore (P.join (make ()) (make ()))

(* An instance could choose a function that gives one token twice. *)
(* expect: R0340 *)
let always_apart (make : (unit -> int P.token @ unique) @ total)
    : {u : unit | P.Heap.disjoint (P.own (make ())) (P.own (make ()))} =
  apart make
[@@auto]

let (joins @ total) (a : int P.token @ unique) (b : int P.token @ unique)
    : {r : bool | r && P.Heap.disjoint (P.own a) (P.own b)} =
  ignore (P.join a b);
  true

let (joins_both @ total) (f : (unit -> int P.token @ unique) @ total once)
    (g : (unit -> int P.token @ unique) @ total once) =
  joins (f ()) (g ())

let observes_once (give : (unit -> int P.token @ unique) @ total once) = prove_ (give () === give ())

(* A predicate may call a once function twice, so it gets nothing unique from one. *)
(* expect: R0340 *)
let joins_once (give : (unit -> int P.token @ unique) @ total once) = prove_ (joins (give ()) (give ()))

(* expect: R0340 *)
let passes_once (give : (unit -> int P.token @ unique) @ total once) = prove_ (joins_both give give)

type giver = { give : unit -> int P.token @ unique }
let gives_fresh () = { give = fun () -> P.empty () }
let gives_with_effect (t : int P.token @ unique) = { give = fun () -> print_newline (); t }

(* expect: R0340 *)
let gives_captured (t : int P.token @ unique) = { give = fun () -> t }
