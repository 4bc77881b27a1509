(* A `val`'s `[@@raises]` is the claim of its definition, and all that clients know of it. *)

module type Table = sig
  type t
  exception Full
  val has : int -> t -> bool @@ total
  val find : (key : int) -> (table : t) -> string [@@raises Not_found -> not (has key table)]
  val grow : t -> t [@@raises Full]
  val head : 'a list -> 'a [@@raises Failure _]
end

module Pairs : Table = struct
  type t = (int * string) list
  exception Full
  let rec has (key : int) (table : t) = match table with [] -> false | (k, _) :: rest -> k = key || has key rest
  let rec find key table =
    match table with [] -> raise Not_found | (k, v) :: rest -> if k = key then v else find key rest
  let grow _ = raise Full
  let head = List.hd
end

let known key (table : {t : Pairs.t | Pairs.has key t}) = Pairs.find key table [@@raises nothing]
let grown table = try Pairs.grow table with Pairs.Full -> table [@@raises nothing]

(* expect: rejected *)
let unknown key (table @ total) = Pairs.find key table [@@raises nothing]

module Careful (T : Table) = struct
  let find_opt key (table @ total) = if T.has key table then Some (T.find key table) else None [@@raises nothing]
  let twice table = T.grow (T.grow table) [@@raises T.Full]
end

module Careless (T : Table) = struct
(* expect: rejected *)
  let twice table = T.grow (T.grow table) [@@raises nothing]

end

module Applied = struct
  include Careful (Pairs)
end

let through_copies table = Applied.twice table [@@raises Pairs.Full]

(* expect: rejected *)
let lost_in_copies table = Applied.twice table [@@raises nothing]

module type Divider = sig val divide : int -> (d : int) -> int [@@raises Division_by_zero -> d <= 0] end

module Narrower = struct let divide n d = n / d [@@raises Division_by_zero -> d = 0] end
module Matched : Divider = Narrower
module Like : module type of Narrower = Narrower

let by_two n = Like.divide n 2 [@@raises nothing]

(* expect: refuted *)
module Inherits : Divider = struct let divide n d = n / (d - 1) end

module Wider = struct let divide n d = n / (d - 1) [@@raises Division_by_zero -> d = 1] end

(* expect: refuted *)
module Mismatched : Divider = Wider

(* expect: rejected *)
(* The first argument alone makes it raise, where no second one exists. *)
module Staged : sig val pick : (n : int) -> {i : int | 0 <= i && i < n} -> int [@@raises nothing] end = struct
  let pick n = if n <= 0 then raise Exit else fun i -> i
end
