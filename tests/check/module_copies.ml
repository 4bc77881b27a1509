(* The copy of a functor's body is not checked again, so it must keep all that its argument says. *)

module type Seed = sig type t val seed : t end

module Store (X : Seed) = struct
  let log = ref []
  let entries () : X.t list = !log
  let first = List.hd [X.seed]
end

module Sizes = Store (struct type t = {n : int | n > 0} let seed = 1 end)

let record_one () = Sizes.log := [1]

(* expect: refuted|unproved *)
let record_zero () = Sizes.log := [0]

module Erased = Store (struct
  type t = unit -> int @ ghost
  let seed () : int @ ghost = ghost_ 5
end)

let discard () = let _kept = Erased.first () in ()

(* expect: mode *)
let show () = print_int (Erased.first ())

module Picky = Store (struct
  type t = (unit -> int) @ total -> int
  let seed (_ @ total) = 1
end)

let calm () = Picky.first (fun () -> 0)

(* expect: mode *)
let noisy () = Picky.first (fun () -> print_newline (); 0)

(* expect: R0282 *)
module Too_early (X : Seed) = struct
  let cell = ref []
  type box = Box of X.t
  let () = cell := [Box X.seed]
end

let issued = ref 0

module Serial (X : sig end) = struct let number = incr issued; !issued end

(* expect: R0320 *)
module Stamped (X : sig end) = struct
  module Own = Serial (X)
  type t = {n : int | n = Own.number}
end

module Stamped_anew (X : sig end) () = struct
  module Own = Serial (X)
  type t = {n : int | n = Own.number}
end
