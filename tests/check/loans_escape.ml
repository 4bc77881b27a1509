(* No slice outlives its loan, or reaches two threads. *)
open Borrow
type filled = {s : int Slice.t | Model.length (Slice.current s) > 0Z}

let stays (a : int Owned_array.t @ unique) = Owned_array.with_mut a (ghost_ (fun _ _ -> true)) (fun s -> Slice.length s)

let apart (a : filled @ local unique) (b : filled @ local unique) =
  Slice.parallel true a b (ghost_ (fun _ -> true)) (ghost_ (fun _ -> true)) (fun _ -> ()) (fun _ -> ())

(* expect: mode *)
let escapes (a : int Owned_array.t @ unique) = Owned_array.with_mut a (ghost_ (fun _ _ -> true)) (fun s -> s)

let stash : int Slice.t option ref = ref None

(* expect: mode *)
let stored (a : int Owned_array.t @ unique) = Owned_array.with_mut a (ghost_ (fun _ _ -> true)) (fun s -> stash := Some s)

exception Out of int Slice.t

(* expect: mode *)
let thrown (a : int Owned_array.t @ unique) = Owned_array.with_mut a (ghost_ (fun () _ -> true)) (fun s -> raise (Out s))

(* expect: mode *)
let in_closure (a : int Owned_array.t @ unique) = Owned_array.with_mut a (ghost_ (fun _ _ -> true)) (fun s -> fun () -> Slice.length s)

(* expect: mode *)
let racing (a : filled @ local unique) (b : filled @ local unique) =
  let count = ref 0 in
  Slice.parallel true a b (ghost_ (fun _ -> true)) (ghost_ (fun _ -> true)) (fun _ -> incr count) (fun _ -> incr count)

(* expect: mode *)
let same_twice (a : filled @ local unique) =
  Slice.parallel true a a (ghost_ (fun _ -> true)) (ghost_ (fun _ -> true)) (fun _ -> ()) (fun _ -> ())
