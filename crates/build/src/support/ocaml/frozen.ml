(* Written by `refrain build`. It is private to the library, so no client can reach the array. *)

type 'a t = Frozen of 'a array [@@unboxed]
