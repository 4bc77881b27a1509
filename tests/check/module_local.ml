(* Modules inside expressions, and errors inside structures. *)

let bounded (limit : {n : int | n > 0}) (x : int) : {r : int | r < limit} =
  let module B = struct
    let clamp (n : int) : {r : int | r < limit} = if n < limit then n else limit - 1
  end in
  B.clamp x

(* expect: refuted with limit = 1 and x = 1 *)
let loosely (limit : {n : int | n > 0}) (x : int) : {r : int | r < limit} =
  let module B = struct
    let clamp (n : int) : {r : int | r < limit} = min n limit
  end in
  B.clamp x

module Scale (K : sig val k : {k : int | k <> 0} end) = struct let down n = n / K.k end

let applied (k : {k : int | k > 0}) = let module S = Scale (struct let k = k end) in S.down 10

(* expect: refuted with k = 0 *)
let applied_to_any (k : int) = let open Scale (struct let k = k end) in down 10

(* Each run of the expression has its own state. *)

(* expect: mode *)
let (stateful @ total) () = let module C = struct let cell = ref 0 end in C.cell

let (stateless @ total) () = let module C = struct type t = A | B let flip = function A -> B | B -> A end in C.flip C.A = C.B

(* expect: unsupported *)
let local_invariant (n : int) = let module T = struct type t = Below of {k : int | k < n} end in 0

module Partly = struct
  let before (n : int) : {r : int | r = n} = n

(* expect: syntax *)
  let unfinished n = (n +

  let after (n : int) : {r : int | r = n} = before n
end
