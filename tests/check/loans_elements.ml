(* The elements of a slice hold no ghost field, however it is hidden. *)
open Borrow

type marked = { mark : bool @@ ghost }

let pairs (s : (int * string) Slice.t @ local unique) = Slice.finish s

(* expect: R0390 *)
let nested (s : (int * marked list) Slice.t @ local unique) = Slice.finish s

let lend xs = Slice.finish (Slice.of_iarray xs)
let lend_numbers () = lend [: 1 :]

(* expect: R0390 *)
let lend_marks () = lend [: { mark = true } :]

module Generic : sig val lend : ('a : immutable_data) iarray -> unit end = struct let lend = lend end

let sealed_numbers () = Generic.lend [: 1 :]

(* expect: R0390 *)
let sealed_marks () = Generic.lend [: { mark = true } :]

module type Element = sig type t : immutable_data val make : unit -> t end
module Plain : Element = struct type t = int let make () = 0 end
module Marked : Element = struct type t = marked let make () = { mark = true } end

let hidden_number () = lend [: Plain.make () :]

(* expect: R0390 *)
let hidden_mark () = lend [: Marked.make () :]

module Box : sig
  type secret : immutable_data
  type t = Box of secret
  val make : unit -> t
end = struct
  type secret = marked
  type t = Box of secret
  let make () = Box { mark = true }
end

(* expect: R0390 *)
let behind_a_constructor () = match Box.make () with Box secret -> lend [: secret :]

module Lender (E : Element) = struct let run () = lend [: E.make () :] end
module Of_plain = Lender (Plain)

(* expect: R0390 *)
module Other_lender (E : Element) = struct let run () = lend [: E.make () :] end
module Of_marked = Other_lender (Marked)

type anything = { run : ('a : immutable_data). 'a iarray -> unit }

(* expect: rejected *)
let packed = { run = lend }

(* An array that is never lent has no prophecy. *)
let owned () = Owned_array.into_iarray (Owned_array.of_iarray [: { mark = true } :])

(* expect: unsupported *)
external steal : int Slice.t -> int -> int -> int Slice.t = "%slice_set"

(* The key of an atomic is chosen in ghost code, as a ghost field is. *)
(* expect: R0390 *)
let atomics () = let counter, _ = Atomic_counter.create 1 in lend [: counter :]

(* No value of this signature has a type that shows what is behind `t`. *)
module Boxed : sig
  type t : immutable_data
  type plain : immutable_data
  type 'a box
  val marked : t box
  val plain : plain box
end = struct
  type t = { seen : bool @@ ghost }
  type plain = { count : int }
  type 'a box = Box of 'a
  let marked = Box { seen = true }
  let plain = Box { count = 0 }
end

let unmarked (s : Boxed.plain Slice.t @ local unique) = Slice.finish s

(* expect: R0390 *)
let boxed (s : Boxed.t Slice.t @ local unique) = Slice.finish s
