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

(* The coercion of a private type is shared with it. This one's claim holds only once `absurd` has returned. *)

(* expect: R0320 *)
(* warn: R0508 *)
module Stops (X : sig end) : sig
  val absurd : {u : unit | false}
  type t = private {n : int | absurd; false}
end = struct
  let absurd : {u : unit | false} = print_string "stopping"; raise Exit
  type t = int
end

module Goes_on (X : sig end) : sig
  val least : {n : int | n > 0}
  type t = private {n : int | n >= least}
end = struct
  let least = 1
  type t = {n : int | n >= least}
end
