(* A signature lends no fact from an item that nothing implements. *)

(* expect: R0275 *)
module Through_signature : sig
  val secret : {n : int | false} @@ total
  module type Twin = sig val copy : {k : int | k = secret} end
  val secret : int
end = struct let secret = 1 end

(* expect: R0275 *)
module Through_functor : sig
  val secret : {n : int | false} @@ total
  module Make (X : sig val copy : {k : int | k = secret} end) : sig end
  val secret : int
end = struct
  let secret = 1
  module Make (X : sig end) = struct end
end

(* expect: R0275 *)
module Through_let : sig
  val base : int @@ total
  let next = base + 1
  let next = 2
  val base : int
end = struct let base = 1 end

module Unused : sig
  val base : string
  val base : int @@ total
  module type Twin = sig val copy : {k : int | k = base} end
end = struct let base = 1 end

module type Never_ran = module type of struct
  open struct let absurd : {n : int | false} = assert false end
  type t = {k : int | k = absurd}
end

(* expect: R0275 *)
module Borrower : Never_ran = struct end

(* expect: R0276 *)
module Not_empty : sig type t = | end = struct type t = Here end

module Empty : sig type t = | end = struct type t = | end

module type Offset = sig
  module Origin : sig val at : int @@ total end
  val next : {k : int | k = Origin.at + 1}
end

module Five = struct let at = 5 end

module Six : Offset with module Origin := Five = struct let next = 6 end

(* expect: refuted *)
module Seven : Offset with module Origin := Five = struct let next = 7 end

module Coin : sig type t = private Heads | Tails end = struct type t = Heads | Tails end

module type Holder = sig module Inner : sig type t end end

module Purse : Holder with module Inner = Coin = struct module Inner = struct end end

(* expect: R0283 *)
let minted = Coin.Heads

(* expect: R0276 *)
module Fake : Holder with module Inner = Coin = struct module Inner = struct type t = int end end

module Ticket : sig type t = private int end = struct type t = int end

module Still_private : sig type t = private int end = Ticket

(* expect: R0278 *)
module Otherwise_private : sig type t = private bool end = Ticket

module Seat : sig
  val rows : int @@ total
  type t = private {n : int | n <= rows}
  val last : t
end = struct
  let rows = 30
  let last : t = rows
end

let seated : {n : int | n <= Seat.rows} = (Seat.last :> int)

(* expect: refuted *)
module Standing : sig type t = private {n : int | n > 0} val none : t end = struct let none = 0 end
