(* A local module may mention its function's types and values. *)

let unwrapped (type a) (x : a) =
  let module Inner = struct type t = Wrap of a end in
  let module Outer = struct
    type t = Again of Inner.t
    let get (Again (Inner.Wrap y)) = y
  end in
  Outer.get (Outer.Again (Inner.Wrap x))

let one : {n : int | n = 1} = unwrapped 1

(* expect: refuted *)
let two () : {n : int | n = 2} = unwrapped 1

let setter (type a) (cell : a ref) =
  let module M = struct type t = a end in
  fun (x : M.t) : {n : int | n > 0} -> cell := x; 1

let set_one (cell : {n : int | n > 0} ref) = setter cell 1

(* expect: refuted *)
let set_zero (cell : {n : int | n > 0} ref) = setter cell 0

(* expect: R0285 *)
let packed (type a) (x : a) =
  let module M : sig type t val v : t end = struct type t = a let v = x end in
  M.v

(* expect: R0285 *)
let passed (type a) (x : a) take =
  let module M = struct type t = Wrap of a end in
  take (M.Wrap x)

let at_least (n : int) : {r : int | r >= n} =
  let module M : sig val v : {k : int | k >= n} end = struct let v = n end in
  M.v

(* expect: refuted with n = 0 *)
let above (n : int) : int =
  let module M : sig val v : {k : int | k > n} end = struct let v = n end in
  M.v

(* Each use of a local generic function has its own type for a function that it takes. *)
let gathered (x : 'a) (keep : bool) : {n : int | n > 0} =
  let step f seen = f x seen in
  let _ = step (fun y seen -> if keep then [y] else seen) [x] in
  1
