(* Written by `refrain build`: slices and owned arrays, which are updated in place. *)

open Refrain_frozen

type 'a t = { cells : 'a array; offset : int; length : int }

open struct
  module Array = Stdlib.Array

  let whole cells = { cells; offset = 0; length = Array.length cells }
  let elements s = Array.sub s.cells s.offset s.length
end

let[@inline] length s = s.length
let[@inline] get s i = Array.get s.cells (s.offset + i)
let[@inline] set s i v = Array.set s.cells (s.offset + i) v; s
let snapshot s = Frozen (elements s)
let of_iarray (Frozen a) = whole (Array.copy a)
let into_iarray s = Frozen (if s.length = Array.length s.cells then s.cells else elements s)
let[@inline] split s k = { s with length = k }, { s with offset = s.offset + k; length = s.length - k }
let[@inline] lend s = s, s
let[@inline] resume s = s
let[@inline] finish _ = ()

let append a b =
  if a.cells == b.cells && a.offset + a.length = b.offset then { a with length = a.length + b.length }
  else whole (Array.append (elements a) (elements b))

(* For integers, which need no test for floats and no write barrier.
   The library seals its two copies of [t], so these take a handle at any type. An index that
   has a name is scaled by the load itself. *)
open struct
  external integers : 'handle -> int t = "%identity"
end

module Integers = struct
  let[@inline] get s i = let i = (integers s).offset + i in Array.get (integers s).cells i
  let[@inline] set s i v = let i = (integers s).offset + i in Array.set (integers s).cells i v; s

  let[@inline] swap s i j =
    let { cells; offset; _ } = integers s in
    let i = offset + i and j = offset + j in
    let x = Array.get cells i in
    Array.set cells i (Array.get cells j);
    Array.set cells j x;
    s
end

(* The same for a program that no unverified code calls, so that every index is proved. *)
module Proved = struct
  let[@inline] get s i = let i = (integers s).offset + i in Array.unsafe_get (integers s).cells i
  let[@inline] set s i v = let i = (integers s).offset + i in Array.unsafe_set (integers s).cells i v; s

  let[@inline] swap s i j =
    let { cells; offset; _ } = integers s in
    let i = offset + i and j = offset + j in
    let x = Array.unsafe_get cells i in
    Array.unsafe_set cells i (Array.unsafe_get cells j);
    Array.unsafe_set cells j x;
    s
end
