(* An alias in a signature is inherited, whatever the other module hides. *)

module Counter : sig
  type t : immutable_data
  val zero : t
  val count : t -> {n : int | n >= 0} @@ total
end = struct
  type t = {n : int | n >= 0}
  let zero = 0
  let count n = n
end

module User : sig
  module C = Counter
  val start : {n : int | n = C.count C.zero}
end = struct
  let start = C.count C.zero
end

let through_the_alias (c : Counter.t) : {n : int | n >= 0} = User.C.count c

(* expect: R0274 *)
module Not_an_alias : sig module C : sig val zero : Counter.t end end = struct end

(* expect: R0274 *)
module Own_alias : sig module C : sig val no : {u : unit | false} end module D = C end = struct end
