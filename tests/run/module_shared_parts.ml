(* What applications share runs only where its proofs hold, and with all that its types need. *)
let[@opaque] is_odd (n : int) = n land 1 = 1

module Nothing = struct end

module type Wrong = sig val all_odd : (n : int) -> {u : unit | is_odd n} @@ total [@@auto] end

module Never_applied (Law : Wrong) = struct
  module F (X : sig end) = struct
    let v = 1 / (if is_odd 2 then 1 else 0)
    type t = {n : int | n = v}
  end
  module A = F (Nothing)
end

module Counts (X : sig end) : sig type t = private int val three : t end = struct
  type t = int
  let three = 3
end

type named_first = Counts(Nothing).t

module Counted = Counts (Nothing)

let () = print_int (Counted.three :> int); print_newline ()
