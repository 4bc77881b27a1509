(* A functor is not blamed for what only an argument that breaks its laws makes it do. *)
module type Same = sig
  val same : (n : int) -> {r : int | r = n} @@ total
end

let[@opaque] copy (n : int) = n

module Uses (S : Same) = struct
(* expect: unproved *)
  let keeps (n : int) : {r : int | r = n} = copy (S.same n)
end

(* expect: refuted *)
module Broken = Uses (struct let same n = n + 1 end)
