(* A tracked variable of an abstract type is as total as all that is written to it. *)

module Bag : sig
  type t
  val size : t -> int @@ total
  val empty : {b : t | size b = 0} @@ total
  val add : int -> (b : t) -> {c : t | size c = size b + 1} @@ total
  val noisy : unit -> t
end = struct
  type t = unit -> int
  let size (b : t) = b ()
  let empty : t = fun () -> 0
  let add _ (b : t) : t = fun () -> b () + 1
  let noisy () : t = fun () -> read_int ()
end

let (filled @ total) (n : {n : int | 0 <= n && n < max_int}) : {r : int | r = n} =
  let bag = ref Bag.empty in
  for[@invariant Bag.size !bag = i] i = 0 to n - 1 do bag := Bag.add i !bag done;
  Bag.size !bag

(* expect: mode *)
let written_later () : unit =
  let bag = ref Bag.empty in
  for[@invariant Bag.size !bag = Bag.size !bag] _ = 0 to 1 do bag := Bag.noisy () done

(* expect: refuted|unproved *)
let read_before_the_write () : unit =
  let bag = ref Bag.empty in
  for _ = 0 to 1 do
    let now = !bag in
    let a = Bag.size now and b = Bag.size now in
    prove_ (a = b);
    bag := Bag.noisy ()
  done

(* expect: refuted|unproved *)
let parameter_written_later (other : Bag.t) : unit =
  let bag = ref Bag.empty in
  for _ = 0 to 1 do
    let a = Bag.size !bag and b = Bag.size !bag in
    prove_ (a = b);
    bag := other
  done

(* expect: mode *)
let parameter_read_out (other : Bag.t) : unit =
  let out = (let bag = ref other in !bag) in
  ghost_ (ignore (Bag.size out))

(* expect: mode *)
let later_parameter_read_out (other : Bag.t) : unit =
  let out = (let bag = ref Bag.empty and seen = ref Bag.empty in
             for _ = 0 to 1 do seen := !bag; bag := other done; !seen) in
  ghost_ (ignore (Bag.size out))
