module P = Ghost_pref
module H = P.Heap

(* While the flag is up, the invariant owns the cell. *)
module Shelf = struct
  type payload = int
  type key = { cell : int P.t @@ ghost }
  let (holds @ total) (k : key) (flag : int) (h : int P.heap) = ghost_ (flag = 1 ==> H.mem h k.cell)
end
module A = Verified_atomic.Make (Shelf)

let fetch (a : A.t) (p : {p : int P.t | (A.key a).cell === p}) : int option =
  let r = A.compare_and_set a 1 0 (ghost_ (fun won h -> won ==> H.mem h p)) (P.empty ())
      (ghost_ (fun _ inside outside -> { A.restored = outside; outgoing = inside })) in
  if r.#value then Some (P.read p (borrow_ r.#state)) else None

(* expect: refuted *)
let leaves_the_flag_up (a : A.t) : unit =
  ignore (A.compare_and_set a 0 2 (ghost_ (fun _ _ -> true)) (P.empty ())
    (ghost_ (fun _ inside outside -> { A.restored = outside; outgoing = inside }))).#value

(* expect: mode *)
let copies_the_token (a : A.t) : unit =
  ignore (A.load a (ghost_ (fun _ _ -> true)) (P.empty ())
    (ghost_ (fun _ inside _ -> { A.restored = inside; outgoing = inside }))).#value

let look (a : A.t) : int =
  (A.load a (ghost_ (fun _ _ -> true)) (P.empty ())
    (ghost_ (fun _ inside outside -> { A.restored = inside; outgoing = outside }))).#value

(* expect: unproved *)
let two_loads_agree (a : A.t) : {b : bool | b} = look a = look a

(* expect: mode *)
let loads_in_a_predicate (a : {a : A.t | look a = 0}) = ()

(* An atomic is tied to one invariant. *)
module Other = Verified_atomic.Make (struct
  include Shelf
  let (holds @ total) (_ : key) (_ : int) (_ : int P.heap) = ghost_ true
end)

(* expect: type *)
let changes_its_invariant (a : Other.t) : A.t = a
