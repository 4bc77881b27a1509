(* A law is proved from the contract that the implementation gives a function, which clients do not see. *)

module Last : sig
  val up_to : int -> int @@ total
  val natural : (n : int) -> {u : unit | up_to n >= 0} @@ total
end = struct
  let up_to (n : int) : {r : int | r >= 0} =
    let last = ref 0 in
    for i = 1 to n do last := i done;
    !last

  let natural _ = ()
end

(* expect: unproved *)
let hidden (n : int) : {r : int | r >= 0} = Last.up_to n

module Too_much : sig
  val up_to : int -> int @@ total
  val positive : (n : int) -> {u : unit | up_to n > 0} @@ total
end = struct
  let up_to (n : int) : {r : int | r >= 0} =
    let last = ref 0 in
    for i = 1 to n do last := i done;
    !last

(* expect: refuted with n = 0 *)
  let positive n = ()
end

(* The contract holds only of arguments that meet its precondition, which the signature leaves out. *)
module Dropped : sig
  val same : int -> int @@ total
  val positive : (n : int) -> {u : unit | same n > 0} @@ total
end = struct
(* expect: refuted *)
  let[@opaque] same (n : {n : int | n > 0}) : {r : int | r > 0} = n

(* status: blocked *)
  let positive n = ()
end
