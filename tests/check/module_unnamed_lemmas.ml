(* A copy rests on the automatic lemmas of its original's proof, though it names none of them. *)

let[@opaque] is_odd (n : int) = n land 1 = 1

module Nothing = struct end

module type Wrong = sig val all_odd : (n : int) -> {u : unit | is_odd n} @@ total [@@auto] end

module type Named = sig val all_odd : (n : int) -> {u : unit | is_odd n} @@ total end

(* So a module inherits it only once those lemmas are defined. *)

module Helps (Law : Wrong) = struct let helper (n : int) : {u : unit | is_odd n} = () end

module type Helped = sig
  module A : Wrong
  open Helps (A)
  let odd (n : int) : {u : unit | is_odd n} = helper n
end

(* expect: R0201 *)
module Circular : Helped = struct module A = struct let all_odd n = odd n end end

module In_order (Law : Wrong) : Helped = struct module A = Law let five () = odd 5 end

module Helps_at_a_remove (Law : Named) = struct
  let again (n : int) : {u : unit | is_odd n} = Law.all_odd n [@@auto]
  let helper (n : int) : {u : unit | is_odd n} = ()
  module type S = sig let odd (n : int) : {u : unit | is_odd n} = helper n end
end

(* expect: R0201 *)
module Roundabout : sig module A : Named include Helps_at_a_remove(A).S end = struct
  module A = struct let all_odd n = odd n end
end

(* The proofs that an argument's functors meet their types are shared too. *)

module Keep (X : sig module F (Y : sig end) : sig val odd : {n : int | is_odd n} end end) = X

module Two = struct module F (Y : sig end) = struct let odd = 2 end end

(* expect: refuted|unproved *)
module Never_applied (Law : Wrong) = struct module Kept = Keep (Two) end

module Own_argument (Law : Wrong) = struct
  module Four = struct module F (Y : sig end) = struct let odd = 4 end end
  module Kept = Keep (Four)
end

(* A local application stays with the local proof of its argument. *)

module Again (Law : Wrong) = struct let again (n : int) : {u : unit | is_odd n} = () [@@auto] end

module Holds (X : sig val odd : {n : int | is_odd n} end) = struct type t = int end

module Even = struct let odd = 2 end

(* expect: refuted|unproved *)
let never (absurd : {u : unit | false}) =
  let module L = Again (struct let all_odd _ = absurd end) in
  (0 : Holds(Even).t)
