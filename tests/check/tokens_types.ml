(* What a cell may hold, and what its type says of it. *)
module P = Ghost_pref
module H = P.Heap

type positive = {n : int | n > 0}

let stays_positive (p : positive P.t) (t : {t : positive P.token | H.mem (P.own t) p} @ local read ghost) : positive =
  P.read p t

(* expect: refuted|unproved *)
let stores_zero (p : positive P.t) (t : {t : positive P.token | H.mem (P.own t) p} @ unique ghost) =
  let _ = P.write p 0 t in ()

(* expect: rejected *)
let widens_a_pointer (p : positive P.t) : int P.t = p

(* expect: rejected *)
let widens_a_token (t : positive P.token @ unique) : int P.token @ unique = t

(* expect: rejected *)
let narrows_a_heap (h : int P.heap) : positive P.heap = h

(* expect: rejected *)
let holds_a_function () = (P.alloc (fun x -> x + 1) (P.empty ())).value

(* expect: rejected *)
let holds_a_ref () = (P.alloc (ref 0) (P.empty ())).value

let boxed x = (P.alloc x (P.empty ())).value

(* expect: rejected *)
let holds_a_ref_unseen () = boxed (ref 0)

(* A pointer does not hold its value, so total code may look inside a node. *)
type node = { next : node option P.t }

let (next_of @ total) (n : node) = n.next

let is_a_ring (h : node option P.heap) (n : node) = ghost_ (H.at h n.next === Some (Some n))

let ring () : unit =
  let c = P.alloc None (P.empty ()) in
  let n = { next = c.value } in
  let t = P.write c.value (Some n) c.state in
  prove_ (is_a_ring (P.own t) n)

(* A heap does hold its values. *)
type nested = { inner : nested P.heap }

(* expect: rejected *)
let (inner_of @ total) (n : nested) = n.inner

(* expect: rejected *)
let forged () : int P.t = Pref.input_cell 0

(* expect: unsupported *)
external forge : int -> int P.t = "%pref_numbered"

(* expect: rejected *)
let holds_a_token () = (P.alloc (Pref.empty ()) (P.empty ())).value
