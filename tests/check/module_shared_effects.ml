(* Applications to one module share their types, so no type may rest on an effect, however it gets there. *)

module Nothing = struct end

let counter = ref 0

module Second (A : sig val v : int type t = {n : int | n = v} end) (B : sig end) = A

(* expect: R0320 *)
module Counted (X : sig end) = Second (struct let v = incr counter; !counter end)

module Constant (X : sig end) = Second (struct let v = 6 * 7 end)

module Applies (G : functor () -> sig type t val one : t end) = struct
  module F (X : sig end) = G ()
end

(* expect: R0320 *)
module Fresh () = struct let v = incr counter; !counter type t = {n : int | n = v} let one = v end
module With_fresh = Applies (Fresh)

module Plain () = struct type t = int let one = incr counter; !counter end
module With_plain = Applies (Plain)
