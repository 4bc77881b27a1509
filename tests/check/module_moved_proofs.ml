(* A proof holds where it was made. A definition that is shared or copied cannot take along a lemma
   or a value that its new place lacks. *)

let[@def] [@opaque] is_odd (n : int) = n land 1 = 1

module Nothing = struct end

module type Wrong = sig val all_odd : (n : int) -> {u : unit | is_odd n} @@ total [@@auto] end

module Keep (X : sig val odd : {n : int | is_odd n} end) = struct let odd = X.odd end

(* Applications to one module share the proof that it meets the parameter. *)

module Two = struct let odd = 2 end

(* expect: refuted|unproved *)
module Never_applied (Law : Wrong) = struct module Kept = Keep (Two) end

module Own_argument (Law : Wrong) = struct
  module Four = struct let odd = 4 end
  module Kept = Keep (Four)
  module Also = Keep (struct include Two end)
end

let low_bit (n : {n : int | n land 1 = 1}) : {u : unit | is_odd n} = is_odd_def n [@@auto]

module Three = struct let odd = 3 end

module With_an_outer_lemma (Law : Wrong) = struct module Kept = Keep (Three) end

(* A path computes only part of a functor's body. *)

module Fails (X : sig end) = struct
  let absurd : {u : unit | false} = failwith "never"
  module type Claim = sig let anything () : {u : unit | false} = absurd end
end

(* expect: unsupported *)
module Claimed : Fails(Nothing).Claim = struct end

module Fails_first (X : sig end) = struct
  let absurd : {u : unit | false} = failwith "never"
  module Inner (Y : sig end) = struct type t = {n : int | absurd; false} end
end

(* expect: unsupported *)
let inner : Fails_first(Nothing).Inner(Nothing).t = 0

module Fails_quietly (X : sig end) = struct
  let absurd : {u : unit | false} = failwith "never"
  let all_odd (n : int) : {u : unit | is_odd n} = absurd [@@auto]
  module type Claim = sig let two () : {u : unit | is_odd 2} = () end
end

(* expect: unsupported *)
module Quiet : Fails_quietly(Nothing).Claim = struct end

(* expect: R0320 *)
module Checks (X : sig end) = struct
  let absurd : {u : unit | false} = print_string "checking"; failwith "never"
  let all_odd (n : int) : {u : unit | is_odd n} = absurd [@@auto]
  type t = {n : int | prove_ (is_odd n); is_odd n}
end

module Helps (X : sig end) = struct
  let counter = ref 0
  let next (n : int) = n + 1
  module type Claim = sig let second () : {n : int | n = 2} = next 1 end
end

module Helped : Helps(Nothing).Claim = struct end

(* So a path's argument cannot be a module that another path has left unfinished. *)

module Trusts (X : sig val all_odd : (n : int) -> {u : unit | is_odd n} @@ total end) = struct
  type t = {n : int | X.all_odd n; is_odd n}
end

module Unfinished (X : sig end) = struct
  let absurd : {u : unit | false} = failwith "never"
  module Law = struct let all_odd (n : int) : {u : unit | is_odd n} = absurd end
end

(* expect: unsupported *)
let trusted : Trusts(Unfinished(Nothing).Law).t = 2

module Above (X : sig val least : int end) = struct type t = {n : int | n > X.least} end

module Finished (X : sig end) = struct module Bound = struct let least = 1 end end

let above : Above(Finished(Nothing).Bound).t = 2

(* `module type of` hides the definitions that the module's own predicates were proved with. *)

(* expect: unproved *)
module type Known = module type of struct
  let one = 1
  type t = {n : int | prove_ (one = 1); one = 1}
end

(* expect: unproved *)
module type Raised = module type of struct
  let one = 1
  exception Odd of {n : int | n / one = n}
end

(* expect: refuted|unproved *)
module type Hidden_lemma = module type of struct
  open struct
    let absurd : {u : unit | false} = failwith "never"
    let all_odd (n : int) : {u : unit | is_odd n} = absurd [@@auto]
  end
  module type Claim = sig let two () : {u : unit | is_odd 2} = () end
end

module type Stated = module type of struct
  let one : {n : int | n = 1} = 1
  type t = {n : int | prove_ (one = 1); n / one = n}
end

(* A signature's lemmas are owed by its module, also to a structure inside the signature. *)

(* expect: refuted|unproved *)
module type Circular = sig
  include Wrong
  open struct let inherited (n : int) : {u : unit | is_odd n} = () end
end

(* expect: refuted|unproved *)
module type Roundabout = sig
  val all_odd : (n : int) -> {u : unit | is_odd n} @@ total
  open struct let again (n : int) : {u : unit | is_odd n} = all_odd n [@@auto] end
  let inherited (n : int) : {u : unit | is_odd n} = ()
end

module type Direct = sig
  include Wrong
  open struct let inherited (n : int) : {u : unit | is_odd n} = all_odd n end
  let five () : {u : unit | is_odd 5} = ()
end

(* A module and its clients each compute what the signature opens. *)

let counter = ref 0

(* expect: R0320 *)
module type Counted = sig
  open struct let serial = incr counter; !counter end
  val same : {n : int | n = serial}
end

module Fresh () = struct let serial = incr counter; !counter end

(* expect: R0320 *)
module type Applied = sig open Fresh () val same : {n : int | n = serial} end

module Fixed : sig
  open struct let serial = 6 * 7 end
  val same : {n : int | n = serial}
end = struct
  let same = 42
end

(* A module type with an alias of a declared module is inherited only after that module. *)

module type Absurd = sig val absurd : {u : unit | false} end

(* expect: type *)
module Too_early : sig module A : Absurd module type Alias = sig module Same = A end end = struct
  module Borrowed : Alias = struct end
  module A = Borrowed.Same
end

(* expect: type *)
module Shadowed : sig module A : Absurd module type Alias = sig module Same = A end module A : sig end end = struct
  module A = Nothing
end

module In_time : sig module A : sig val odd : {n : int | is_odd n} end module type Alias = sig module Same = A end end = struct
  module A = Three
  module Borrowed : Alias = struct end
  let odd : {n : int | is_odd n} = Borrowed.Same.odd
end
