(* An atomic or a cell keeps to the invariant that it was made with, so two invariants never share a type. *)

let next = let last = ref 0 in fun () -> incr last; !last

module Exactly (N : sig val n : int @@ total end) = struct
  type resource = unit
  type key = { unused : unit @@ ghost }
  let (holds @ total) (_ : key) (x : int) (_ : unit) = ghost_ (x = N.n)
end

module Shifted (N : sig val n : int @@ total end) = struct
  type t = int
  type model = int
  let (snapshot @ total) (x : t @ local immutable) = ghost_ (x + N.n)
end

module Generative () = struct
  module N = struct let n = next () end
  module Atomic = Verified_atomic.Holding (Exactly (N))
  module Cell = Unique_cell.Make (Shifted (N))
end

(* expect: R0320 *)
module Shared_atomic (_ : sig end) = struct
  module N = struct let n = next () end
  module Atomic = Verified_atomic.Holding (Exactly (N))
end

(* expect: R0320 *)
module Shared_cell (_ : sig end) = struct
  module N = struct let n = next () end
  module Cell = Unique_cell.Make (Shifted (N))
end
