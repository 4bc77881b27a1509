(* Written by `refrain build`: immutable arrays. A conversion from or to an array copies. *)

open Refrain_frozen

type 'a t = 'a Refrain_frozen.t

(* Proofs allow 2^60 - 1 elements, so a length between OCaml's limit and that is a lack of memory. *)
open struct
  module Array = Stdlib.Array

  let check_length name n =
    if n < 0 || n >= 1 lsl 60 then invalid_arg name
    else if n > Stdlib.Sys.max_array_length then raise Out_of_memory
end

let[@inline] length (Frozen a) = Array.length a
let[@inline] get (Frozen a) i = Array.get a i
let make n x = check_length "Iarray.make" n; Frozen (Array.make n x)
let init n f = check_length "Iarray.init" n; Frozen (Array.init n f)
let append (Frozen a) (Frozen b) = Frozen (Array.append a b)

let sub (Frozen a) ~pos ~len =
  if pos < 0 || len < 0 || pos > Array.length a - len then invalid_arg "Iarray.sub";
  Frozen (Array.sub a pos len)

let of_list xs = Frozen (Array.of_list xs)
let to_list (Frozen a) = Array.to_list a
let of_array a = Frozen (Array.copy a)
let to_array (Frozen a) = Array.copy a
let map f (Frozen a) = Frozen (Array.map f a)
let mapi f (Frozen a) = Frozen (Array.mapi f a)
let iter f (Frozen a) = Array.iter f a
let iteri f (Frozen a) = Array.iteri f a
let fold_left f acc (Frozen a) = Array.fold_left f acc a
let fold_right f (Frozen a) acc = Array.fold_right f a acc
let exists p (Frozen a) = Array.exists p a
let for_all p (Frozen a) = Array.for_all p a
