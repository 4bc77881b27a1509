(* A kind holds at every instance of its variable, however the instance is reached. *)
let keep (x : ('a : immutable_data)) = x

module Written : sig val f : ('a : immutable_data) -> 'a end = struct let f x = keep x end

(* expect: R0258 *)
module Dropped : sig val f : 'a -> 'a end = struct let f x = keep x end

(* expect: R0258 *)
module Weakened : sig val f : ('a : mutable_data) -> 'a end = struct let f x = keep x end

module Client (X : sig val f : 'a -> 'a end) = struct let g () = X.f succ end
module Given_any = Client (struct let f x = x end)

(* expect: R0258 *)
module Given_data = Client (struct let f = keep end)

let local_helper () = let g x = keep x in let h x = g [x] in h 1

(* expect: R0257 *)
let local_helper_on_a_ref () = let g x = keep x in let h x = g [x] in h (ref 1)

let in_a_local_module () = let g x = keep x in let module M = struct let v = g 1 end in M.v

(* expect: R0257 *)
let ref_in_a_local_module () = let g x = keep x in let module M = struct let v = g (ref 1) end in M.v

let weak = Fun.id keep
let weak_too = Fun.id keep
let settled = weak [1]

(* expect: R0257 *)
let settled_as_a_ref = weak_too (ref 1)

type any = { apply : 'a. 'a -> 'a }
let packed = { apply = fun x -> x }

(* expect: R0258 *)
let packed_for_data = { apply = fun x -> keep x }

module Number : sig type ('a : immediate) t : immediate end = struct type ('a : immediate) t = 'a end

(* expect: type *)
module Not_a_number : sig type 'a t : immediate end = struct type 'a t = 'a end

module Shared : sig type t : value mod contended end = struct type t = int -> int end

(* expect: type *)
module Hides_a_ref : sig type t : value mod contended end = struct type t = exn end

type small : value mod aliased global many = Low | High

(* expect: R0257 *)
type large : value mod aliased = int list

(* expect: R0257 *)
type code : value mod many = unit -> unit

module Moved : sig type t : void mod total contended end = struct type t = int Pref.token end

(* expect: type *)
module Laundered : sig type t : immutable_data end = struct type t = int Pref.token end

type +!'a source = Source of 'a
type (-!'a, +!_) sink = Sink of ('a -> unit)

(* expect: R0256 *)
type -!'a not_a_sink = Not_a_sink of 'a
