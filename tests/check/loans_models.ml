(* The laws of both models need no call. *)

module Lists = struct
  open Borrow

  let read_back (s : {s : int Slice.t | Model.length (Slice.current s) > 2Z} @ local unique)
      : {n : int | n = 8} =
    let s = Slice.swap (Slice.set (Slice.set s 0 8) 1 9) 0 2 in
    Slice.get (borrow_ s) 2

  let rejoined (a : {a : int Owned_array.t | Model.length (Owned_array.contents a) > 0Z} @ unique)
      : {b : int Owned_array.t | Owned_array.contents b === Owned_array.contents a} @ unique =
    let left, right = Owned_array.split_at a 1 in
    Owned_array.append left right

(* expect: refuted *)
  let rotated (a : {a : int Owned_array.t | Model.length (Owned_array.contents a) > 0Z} @ unique)
      : {b : int Owned_array.t | Owned_array.contents b === Owned_array.contents a} @ unique =
    let left, right = Owned_array.split_at a 1 in
    Owned_array.append right left

(* expect: refuted *)
  let rare (s : {s : int Slice.t | Model.length (Slice.current s) = 3Z} @ local immutable) : {n : int | n <> 71234} =
    Slice.get s 0 - Slice.get s 2
end

module Arrays = struct
  open Borrow_iarray

  let swapped_twice (i : {i : int | 0 <= i}) (s : {s : int Slice.t | i < Model.length (Slice.current s)} @ local unique)
      : {u : unit | Slice.final s === Slice.current s} =
    Slice.finish (Slice.swap (Slice.swap s 0 i) i 0)

(* expect: refuted *)
  let swapped_once (i : {i : int | 0 <= i}) (s : {s : int Slice.t | i < Model.length (Slice.current s)} @ local unique)
      : {u : unit | Slice.final s === Slice.current s} =
    Slice.finish (Slice.swap s 0 i)

  (* A contract may read a handle that was consumed. *)
  let taken (a : {a : int Owned_array.t | Model.length (Owned_array.contents a) > 0} @ unique)
      : {n : int | n = Owned_array.get a 0} =
    let n = Owned_array.get (borrow_ a) 0 in
    let _cleared = Owned_array.set a 0 0 in
    n
end

(* A loan raises only what its function does. *)
module Claims = struct
  open Borrow

  let quiet (a : int Owned_array.t @ unique) : unit =
    ignore (Owned_array.with_mut a (ghost_ (fun () _ -> true)) (fun s -> Slice.finish s))
  [@@raises nothing] [@@terminates]

(* expect: refuted *)
  let loud (a : int Owned_array.t @ unique) : unit =
    ignore (Owned_array.with_mut a (ghost_ (fun () _ -> true)) (fun _ -> raise Exit))
  [@@raises nothing]
end
